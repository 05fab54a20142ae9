"""What a teacher can change and undo, codes on a roster, look-ups in the book, and packs in a backup."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _of_participant() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["study", "participant"], ["participants.study", "participants.number"], ondelete="CASCADE"
    )


def upgrade() -> None:
    op.add_column("studies", sa.Column("corrections", sa.Text))
    op.add_column("studies", sa.Column("by_code", sa.Boolean))
    op.add_column("studies", sa.Column("spares", sa.Text))
    op.add_column("roster", sa.Column("code", sa.Text))
    op.add_column("participants", sa.Column("removed_at", sa.Double))
    op.add_column("responses", sa.Column("typed", sa.Text))
    op.create_table(
        "changes",
        sa.Column("study", sa.Text, sa.ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("participant", sa.Integer),
        sa.Column("item", sa.Integer),
        sa.Column("old", sa.Text),
        sa.Column("new", sa.Text),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Column("undone_at", sa.Double),
        _of_participant(),
    )
    op.create_table(
        "consultations",
        sa.Column("study", sa.Text, primary_key=True),
        sa.Column("participant", sa.Integer, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("item", sa.Integer),
        sa.Column("query", sa.Text, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        _of_participant(),
    )
    op.create_table(
        "pack_files",
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
