"""Every stored answer has a record of what it earned. This fills in those that lack a verdict."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, bindparam, select, type_coerce, update

from lawbench_core.store import tables
from lawbench_core.studies import assessing, change_log, grading, lookup, upgrading
from lawbench_core.studies.records import Response, Study
from lawbench_core.studies.seats import Seat
from lawbench_core.version import __version__

_settling = threading.Lock()  # when a whole class comes back at once, one of them does the work


def settled(
    study_id: str, read: Callable[[Connection, Study], list[Response]]
) -> tuple[Study, list[Response]]:
    """The responses that `read` gives, once their marks are stored."""
    for again in (False, True):
        with lookup.reading(study_id) as (connection, study):
            responses = read(connection, study)
        if again or all(assessing.is_complete(study.items[r.item], r) for r in responses):
            break
        settle(study_id)
    return study, [grading.by_todays_key_points(study.items[r.item], r) for r in responses]


def of_person(seat: Seat) -> dict[int, Response]:
    """By item, the last attempt."""

    def read(connection: Connection, study: Study) -> list[Response]:
        return list(lookup.responses_of(connection, study.id, seat.participant.number).values())

    return {response.item: response for response in settled(seat.study.id, read)[1]}


def settle(study_id: str) -> None:
    """For after a change of gold, and for answers that an earlier release stored."""
    today, earlier = assessing.Assessor(), upgrading.EarlierAssessor()

    def lacking(connection: Connection, study: Study) -> Iterator[tuple[Response, Any]]:
        # Only these can lack a verdict, and a large class has many others.
        mended = tables.responses.c.item.in_(map(int, lookup.corrections(connection, study.id)))
        for response in all_of(connection, study, mended | unrecorded_or_with('"golds": {}')):
            if not assessing.is_complete(item := study.items[response.item], response):
                record = (today if response.record else earlier).completed(item, response)
                if record != response.record:
                    yield response, record

    with _settling:
        # The scoring is done first, so that nobody's answer waits for it.
        with lookup.reading(study_id) as (connection, study):
            if not list(lacking(connection, study)):
                return
        with lookup.writing(study_id) as (connection, study):
            found = list(lacking(connection, study))
            write(connection, study, found)
            carried = [replace(response, record=record) for response, record in found if not response.record]
            if count := len(doubtful(study, carried)):
                new = {"scorer": __version__, "count": count}
                change_log.record(connection, study, ("upgrade", None, None, None, new))


def doubtful(study: Study, responses: Iterable[Response]) -> list[Response]:
    """Those whose mark may not be the one that an earlier release showed."""
    grades = ((r, grading.earned(study.items[r.item], r)) for r in responses)
    return [] if study.definition.simulated else [r for r, grade in grades if grade and grade.doubtful]


def unrecorded_or_with(text: str) -> ColumnElement[bool]:
    """Answers that have no record yet, or whose record has this text in its JSON."""
    record = type_coerce(tables.responses.c.record, Text)
    return record.is_(None) | record.contains(text)


def all_of(connection: Connection, study: Study, *conditions: ColumnElement[bool]) -> list[Response]:
    """Every attempt, those of removed people too."""
    query = select(*lookup.RESPONSE_COLUMNS).filter_by(study=study.id).where(*conditions)
    return [Response(*row) for row in connection.execute(query.order_by("participant", "item", "attempt"))]


def write(connection: Connection, study: Study, records: Iterable[tuple[Response, Any]]) -> None:
    own = tables.responses.c
    rows = [{"p": r.participant, "i": r.item, "a": r.attempt, "record": record} for r, record in records]
    where = own.participant == bindparam("p"), own.item == bindparam("i"), own.attempt == bindparam("a")
    if rows:
        connection.execute(update(tables.responses).where(own.study == study.id, *where), rows)
