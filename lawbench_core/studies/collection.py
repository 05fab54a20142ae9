"""A study's answers in bulk: counted while it runs, read for analysis, or put in by a simulation."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, func, insert, select

from lawbench_core.errors import InputError
from lawbench_core.store import clock, tables
from lawbench_core.studies import assessing, codes, lookup, mark_records
from lawbench_core.studies.records import Participant, Response, Study


@dataclass(frozen=True)
class Collected:
    study: Study
    participants: tuple[Participant, ...]
    responses: tuple[Response, ...]  # each person's last attempt at each item, which is the one that counts
    earlier_attempts: tuple[Response, ...]


@dataclass(frozen=True)
class Tally:
    study: Study
    participants: tuple[Participant, ...]  # each is at `position` of `len(hand)`
    by_item: Mapping[int, int]  # people who responded, skips included

    @property
    def started(self) -> int:
        return sum(participant.started_at is not None for participant in self.participants)

    @property
    def finished(self) -> int:
        return sum(participant.finished_at is not None for participant in self.participants)


def collect(study_id: str, *items: int, participant: int | None = None) -> Collected:
    """Everything as of one moment, dropped items included; or only that of some items, or of one person."""
    people: list[Participant] = []
    own = [] if participant is None else [tables.participants.c.number == lookup.storable(participant)]
    chosen = [tables.responses.c.item.in_(items)] if items else []

    def read(connection: Connection, study: Study) -> list[Response]:
        people[:] = _participants(connection, _present(study, *own))
        return mark_records.all_of(connection, study, _given_by(_present(study, *own)), *chosen)

    study, responses = mark_records.settled(study_id, read)
    last = {(response.participant, response.item): response for response in responses}
    earlier = (own for own in responses if last[own.participant, own.item] is not own)
    return Collected(study, tuple(people), tuple(last.values()), tuple(earlier))


def count_doubtful(study_id: str) -> int:
    """The marks that were given on upgrading, and that the organiser has yet to settle."""
    flagged = mark_records.unrecorded_or_with('"doubtful": true')
    with lookup.reading(study_id) as (connection, study):  # most have none, and need not be read whole
        if not connection.scalar(select(exists().where(tables.responses.c.study == study.id, flagged))):
            return 0
    found = collect(study_id)
    return len(mark_records.doubtful(found.study, found.responses))


def tally(study_id: str) -> Tally:
    with lookup.reading(study_id) as (connection, study):
        query = select(tables.responses.c.item, func.count()).filter_by(study=study.id, attempt=1)
        by_item = dict(connection.execute(query.where(_given_by(_present(study))).group_by("item")).all())
        return Tally(study, _participants(connection, _present(study)), by_item)


def add_simulated(study_id: str, participants: Sequence[Participant], responses: Iterable[Response]) -> None:
    """Only for a study defined as simulated, so made-up answers never stand among real ones.

    Number the participants from 1; they are placed after any who are there. Times left out are now.
    """
    now, names = clock.now(), [field.name for field in fields(Response)]
    assessor = assessing.Assessor()
    with lookup.writing(study_id) as (connection, study):
        if not study.definition.simulated:
            raise InputError("studies.not_simulated")
        before = connection.execute(select(tables.studies.c.joined).filter_by(id=study.id)).scalar_one()
        people: list[dict[str, object]] = [
            asdict(person)
            | {name: getattr(person, name) or now for name in ("joined_at", "started_at", "finished_at")}
            | {"study": study.id, "number": before + person.number, "position": len(person.hand)}
            | {"token": secrets.token_hex(16), "code": codes.personal_code(before + person.number)}
            | {"released": []}
            for person in participants
        ]
        answers = [
            {name: getattr(response, name) for name in names}
            | {"study": study.id, "participant": before + response.participant}
            | {"submitted_at": response.submitted_at or now}
            | {"record": assessor.completed(study.items[response.item], response)}
            for response in responses
        ]
        for table, rows in ((tables.participants, people), (tables.responses, answers)):
            if rows:
                connection.execute(insert(table), rows)
        joined = before + max((person.number for person in participants), default=0)
        lookup.save(connection, study.id, joined=joined)


def _present(study: Study, *conditions: ColumnElement[bool]) -> Select[Any]:
    return select(tables.participants).filter_by(study=study.id).where(lookup.PRESENT, *conditions)


def _given_by(present: Select[Any]) -> ColumnElement[bool]:
    return tables.responses.c.participant.in_(present.with_only_columns(tables.participants.c.number))


def _participants(connection: Connection, present: Select[Any]) -> tuple[Participant, ...]:
    return tuple(map(lookup.participant, connection.execute(present.order_by("number"))))
