"""Bring a database to this release's schema, however many servers try at once."""

import secrets
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from lawbench_core.errors import excerpt
from lawbench_core.store.location import StoreUnavailable

_SCRIPTS = Path(__file__).with_name("migrations")
_ADVISORY_LOCK = 0x4C61774265  # any number that all our servers agree on

# A script's name starts with its revision, so an up-to-date database is opened without importing Alembic.
REVISIONS = tuple(sorted(path.name.partition("_")[0] for path in (_SCRIPTS / "versions").glob("[0-9]*.py")))


def revision_of(connection: Connection) -> str | None:
    """None for an empty database. One from a later release is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found is not None and found not in REVISIONS:
        raise StoreUnavailable("studies.store.newer", found=excerpt(found), known=REVISIONS[-1])
    return found


def upgrade(connection: Connection) -> None:
    """Takes a writing transaction, which on SQLite already shuts out every other server."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ADVISORY_LOCK})
    elif revision_of(connection) is None:
        # Copies inherit this, which tells a store's own snapshot from another's.
        connection.exec_driver_sql(f"PRAGMA application_id = {1 + secrets.randbelow(2**31 - 1)}")
    if revision_of(connection) != REVISIONS[-1]:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
        command.upgrade(config, "head")
