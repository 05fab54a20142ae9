"""The cases that open studies keep secret. Where there is no store, SQLAlchemy is never imported."""

import hashlib
import logging
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from lawbench_core import catalog
from lawbench_core.schema import Example
from lawbench_core.store import clock, location

if TYPE_CHECKING:
    from lawbench_core.studies.records import Study

FRESH_SECONDS = 1.0  # the longest that a change made by another process goes unseen

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Secret:
    marks: frozenset[str]
    until: datetime | None
    spares: frozenset[str]


_Secrets = dict[tuple[str, datetime], _Secret]  # by a study's id and time of creation


@dataclass(frozen=True)
class _Knowledge:
    source: tuple[object, ...] = ()
    expires: float = 0.0
    secrets: _Secrets | None = field(default_factory=dict)  # None: unreadable


_known = _Knowledge()
_asking = threading.Lock()


def withholds(example: Example, from_study: str = "") -> bool:
    """From everyone, or from the people of one study. If the store cannot be read, everything is withheld."""
    secrets = _secrets()
    if not secrets:
        return secrets is None
    marks, now = _marks(example, catalog.case_of(example)), clock.now()
    return any(
        not secret.marks.isdisjoint(marks) and (secret.until is None or now < secret.until)
        for secret in secrets.values()
        if from_study not in secret.spares
    )


def marks_of(study: "Study") -> frozenset[str]:
    return frozenset(
        mark for item in study.items if item.role == "main" for mark in _marks(item.example, item.case)
    )


def _marks(example: Example, case: str) -> tuple[str, ...]:
    """The question's own text counts too: a copy in another pack may name its case differently."""
    text = "".join(example.question.split()).encode("utf-8", "surrogatepass")
    return case, hashlib.blake2b(text, digest_size=12).hexdigest()


def _secrets() -> _Secrets | None:
    global _known
    source = (location.url(), location.revision())
    if _known.source != source or _known.expires < time.monotonic():
        with _asking:
            if _known.source != source or _known.expires < time.monotonic():
                secrets = _ask_store(_known.secrets)
                _known = _Knowledge(source, time.monotonic() + FRESH_SECONDS, secrets)
    return _known.secrets


def _ask_store(before: _Secrets | None) -> _Secrets | None:
    try:
        return _read(before or {}) if location.exists() else {}
    except Exception as error:  # whatever the cause, not knowing must not open anything
        if before is not None:
            _log.error("All answers and scores are withheld until the studies can be read: %s", error)
        return None


def _read(before: _Secrets) -> _Secrets:
    from sqlalchemy import select

    from lawbench_core.store import database, tables
    from lawbench_core.studies import lookup

    studies, found = tables.studies.c, {}
    query = select(studies.id, studies.created_at, studies.deadline, studies.spares).filter_by(
        status="open", withholds=True
    )
    with database.reading() as connection:
        for study_id, created_at, deadline, spares in connection.execute(query).all():
            if known := before.get((study_id, created_at)):
                marks = known.marks
            else:
                marks = marks_of(lookup.study(connection, study_id))
            found[study_id, created_at] = _Secret(marks, deadline, frozenset(spares or ()))
    return found
