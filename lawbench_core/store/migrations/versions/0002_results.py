"""A table for the results of every suite. The citation board's rows move into it."""

import hashlib
import json
import re
import time
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    results = op.create_table(
        "results",
        *(
            sa.Column(name, sa.Text, primary_key=True)
            for name in ("owner", "suite", "split", "model", "task", "reading")
        ),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("kept_at", sa.Double, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    values = sa.table("server_values", sa.column("key", sa.Text), sa.column("value", sa.Text))
    is_row = values.c.key.startswith("citation_result:", autoescape=True)
    connection = op.get_bind()
    for text in connection.scalars(sa.select(values.c.value).where(is_row)).all():
        result = json.loads(text)["result"]
        signed = re.search(
            r"\bcitation\|([\w-]{1,64})\|(?:data:\w+\|)?reading:(offline|judge)\b", result.get("notes", "")
        )
        split, reading = signed.groups() if signed else ("test", "judge")
        content = zlib.compress(text.encode())
        connection.execute(
            results.insert().values(
                owner="shared",
                suite="citation",
                split=split,
                model=result["model"],
                task="",
                reading=reading,
                digest=hashlib.sha256(content).hexdigest(),
                size=len(content),
                kept_at=time.time(),
                content=content,
            )
        )
    connection.execute(values.delete().where(is_row))
