"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _study() -> sa.Column[str]:
    return sa.Column("study", sa.Text, sa.ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("definition", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("withholds", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("opened_at", sa.Double),
        sa.Column("closed_at", sa.Double),
        sa.Column("deadline", sa.Double),
        sa.Column("dropped", sa.Text, nullable=False),
        sa.Column("joined", sa.Integer, nullable=False),
        sa.Column("withdrawn", sa.Integer, nullable=False),
    )
    op.create_table(
        "items",
        _study(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("example", sa.Text, nullable=False),
        sa.Column("case_key", sa.Text, nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
        sa.Column("data_version", sa.Text, nullable=False),
        sa.Column("takers", sa.Integer, nullable=False),
    )
    op.create_table(
        "documents",
        _study(),
        sa.Column("file", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "roster",
        _study(),
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_table(
        "participants",
        _study(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("token", sa.Text, nullable=False, unique=True),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("identity", sa.Text),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("external_id", sa.Text, nullable=False),
        sa.Column("background", sa.Text),
        sa.Column("outside_help", sa.Boolean),
        sa.Column("hand", sa.Text, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("released", sa.Text, nullable=False),
        sa.Column("joined_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("shown_at", sa.Double),
        sa.Column("seen_at", sa.Double),
        sa.Column("finished_at", sa.Double),
        sa.UniqueConstraint("study", "identity"),
    )
    op.create_table(
        "responses",
        sa.Column("study", sa.Text, primary_key=True),
        sa.Column("participant", sa.Integer, primary_key=True),
        sa.Column("item", sa.Integer, primary_key=True),
        sa.Column("attempt", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("submitted_at", sa.Double, nullable=False),
        sa.Column("final", sa.Boolean, nullable=False),
        sa.Column("mark", sa.Double),
        sa.Column("mark_detail", sa.Text),
        sa.ForeignKeyConstraint(
            ["study", "participant"], ["participants.study", "participants.number"], ondelete="CASCADE"
        ),
    )
    op.create_table(
        "server_values",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.Text),
        sa.Column("tally", sa.Integer, nullable=False),
        sa.Column("expires_at", sa.Double, index=True),
    )
