"""The record of changes to a study's marks, golds, attempts and people."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, func, insert, select

from lawbench_core.store import clock, database, tables
from lawbench_core.studies import lookup
from lawbench_core.studies.records import Participant, Study

Kind = Literal["mark", "key", "attempt", "person", "regrade", "upgrade"]
Entry = tuple[Kind, int | None, int | None, Any, Any]  # with the participant, the item, the old and the new


@dataclass(frozen=True)
class Change:
    number: int
    kind: Kind
    who: Participant | None
    item: int | None
    old: Any
    new: Any
    made_at: datetime
    undone_at: datetime | None


def history(study_id: str, *, item: int | None = None, participant: int | None = None) -> list[Change]:
    """The latest first."""
    wanted = {name: n for name, n in (("item", item), ("participant", participant)) if n is not None}
    with database.reading() as connection:
        query = select(tables.changes).filter_by(study=study_id, **wanted)
        rows = connection.execute(query.order_by(tables.changes.c.number.desc())).all()
        named = tables.participants.c.number.in_(query.with_only_columns(tables.changes.c.participant))
        people = connection.execute(select(tables.participants).filter_by(study=study_id).where(named))
        who = {row.number: lookup.participant(row) for row in people}
    return [
        Change(r.number, r.kind, who.get(r.participant), r.item, r.old, r.new, r.made_at, r.undone_at)
        for r in rows
    ]


def record(connection: Connection, study: Study, *entries: Entry) -> None:
    """The caller holds the study's lock. Entries of one act share their time."""
    last = connection.scalar(select(func.max(tables.changes.c.number)).filter_by(study=study.id)) or 0
    shared, names = {"study": study.id, "made_at": clock.now()}, ("kind", "participant", "item", "old", "new")
    real = (dict(zip(names, entry, strict=True)) for entry in entries if entry[3] != entry[4])
    if rows := [shared | row | {"number": number} for number, row in enumerate(real, last + 1)]:
        connection.execute(insert(tables.changes), rows)
