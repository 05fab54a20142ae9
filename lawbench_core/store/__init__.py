"""The database: where it is, its tables and migrations, backups and snapshots."""
