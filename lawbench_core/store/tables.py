"""The tables as they are today. Every change to them needs a migration in migrations/versions."""

import json
import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

_UNSTORABLE = re.compile("[\x00\x1b\ud800-\udfff]")
_ESCAPED = re.compile("\x1b([0-9a-f]{4})")


def _escape(text: str) -> str:
    return _UNSTORABLE.sub(lambda found: f"\x1b{ord(found[0]):04x}", text)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text) if "\x1b" in text else text


class AnyText(TypeDecorator[str]):
    """PostgreSQL refuses NUL, and both drivers a lone surrogate: each is kept as ESC and its hex code."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _escape(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _unescape(value)


class Json(TypeDecorator[Any]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else _escape(json.dumps(value, ensure_ascii=False))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else json.loads(_unescape(value))


class SharedJson(Json):
    """For values that many rows have in common. Each is parsed once, so no reader may change it."""

    cache_ok = True
    _parsed = staticmethod(lru_cache(maxsize=4096)(json.loads))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._parsed(_unescape(value))


class Moment(TypeDecorator[datetime]):
    """Seconds since 1970, which mean the same in every database and time zone."""

    impl = Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


def _study() -> Column[str]:
    return Column("study", AnyText, ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)


def _of_participant() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["study", "participant"], ["participants.study", "participants.number"], ondelete="CASCADE"
    )


metadata = MetaData()

studies = Table(
    "studies",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("definition", Json, nullable=False),
    Column("status", Text, nullable=False),
    Column("withholds", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("opened_at", Moment),
    Column("closed_at", Moment),
    Column("deadline", Moment),
    Column("dropped", Json, nullable=False),
    Column("joined", Integer, nullable=False),  # never falls, so no participant's number is used twice
    Column("withdrawn", Integer, nullable=False),
    Column("corrections", Json),  # by item: a corrected gold, and further answers with their marks
    Column("by_code", Boolean),  # whether joining takes the code of a roster line
    Column("spares", Json),  # studies whose people keep their feedback while this one withholds its items
)

items = Table(
    "items",
    metadata,
    _study(),
    Column("number", Integer, primary_key=True),
    Column("role", Text, nullable=False),
    Column("example", Json, nullable=False),
    Column("case_key", AnyText, nullable=False),
    Column("reading", Text, nullable=False),
    Column("data_version", Text, nullable=False),
    Column("takers", Integer, nullable=False),  # people who answered it or are still expected to
)

documents = Table(
    "documents",
    metadata,
    _study(),
    Column("file", AnyText, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

roster = Table(
    "roster",
    metadata,
    _study(),
    Column("identity", AnyText, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("id", AnyText, nullable=False),
    Column("name", AnyText, nullable=False),
    Column("code", Text),
)

participants = Table(
    "participants",
    metadata,
    _study(),
    Column("number", Integer, primary_key=True),
    Column("token", AnyText, nullable=False, unique=True),
    Column("code", Text, nullable=False),
    Column("identity", AnyText),
    Column("name", AnyText, nullable=False),
    Column("external_id", AnyText, nullable=False),
    Column("background", Json),
    Column("outside_help", Boolean),
    Column("hand", Json, nullable=False),
    Column("position", Integer, nullable=False),
    Column("released", Json, nullable=False),  # the items of the hand that went back to be dealt again
    Column("joined_at", Moment, nullable=False),
    Column("started_at", Moment),
    Column("shown_at", Moment),
    Column("seen_at", Moment),  # empty again once they count as having dropped out
    Column("finished_at", Moment),
    Column("removed_at", Moment),  # then `identity` is empty, and so free for another
    UniqueConstraint("study", "identity"),
)

responses = Table(
    "responses",
    metadata,
    Column("study", AnyText, primary_key=True),
    Column("participant", Integer, primary_key=True),
    Column("item", Integer, primary_key=True),
    Column("attempt", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("answer", AnyText, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("submitted_at", Moment, nullable=False),
    Column("final", Boolean, nullable=False),
    Column("mark", Double),
    Column("mark_detail", Json),
    Column("typed", AnyText),
    Column("record", SharedJson),  # what the scorer gave it; empty if release 0.1.0 stored the answer
    _of_participant(),
)

# What the organiser changed, with all that it takes to undo it.
changes = Table(
    "changes",
    metadata,
    _study(),
    Column("number", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("participant", Integer),
    Column("item", Integer),
    Column("old", Json),
    Column("new", Json),
    Column("made_at", Moment, nullable=False),
    Column("undone_at", Moment),
    _of_participant(),
)

# Look-ups in the statute book.
consultations = Table(
    "consultations",
    metadata,
    Column("study", AnyText, primary_key=True),
    Column("participant", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("item", Integer),
    Column("query", AnyText, nullable=False),
    Column("seconds", Double, nullable=False),
    _of_participant(),
)

# Filled only in a backup: a running server has its packs in the home folder.
pack_files = Table(
    "pack_files",
    metadata,
    Column("path", AnyText, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

server_values = Table(
    "server_values",
    metadata,
    Column("key", AnyText, primary_key=True),
    Column("value", Json),
    Column("tally", Integer, nullable=False),
    Column("expires_at", Moment, index=True),
)

# A row holds a model's answers to a task; or, with a reading in place of the task, figures that it reported.
results = Table(
    "results",
    metadata,
    *(
        Column(name, AnyText, primary_key=True)
        for name in ("owner", "suite", "split", "model", "task", "reading")
    ),
    Column("digest", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("kept_at", Moment, nullable=False),
    Column("content", LargeBinary, nullable=False),  # JSON, compressed
)
