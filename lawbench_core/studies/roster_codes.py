"""Personal codes that a roster hands out beforehand, so that nobody can join under a classmate's id."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select, update

from lawbench_core.errors import InputError
from lawbench_core.store import tables
from lawbench_core.studies import codes, lookup
from lawbench_core.studies.definition import RosterEntry
from lawbench_core.studies.records import Study

PREFIX = "R"  # before the line's number, which tells such a code from a participant's


def hand_out(study_id: str) -> None:
    """From now on joining takes a code. Lines that are added later get one too."""
    with lookup.writing(study_id) as (connection, study):
        if study.definition.join != "roster":
            raise InputError("studies.definition.roster_unused")
        require_codes(connection, study)


def require_codes(connection: Connection, study: Study) -> None:
    lookup.save(connection, study.id, by_code=True)
    fill(connection, study, by_identity(connection, study))


def renew(study_id: str, roster_id: str) -> None:
    """For a code that got into the wrong hands."""
    with lookup.writing(study_id) as (connection, study):
        if study.by_code:
            kept = by_identity(connection, study)
            kept.pop(codes.comparable(roster_id), None)
            fill(connection, study, kept)


def sheet(study_id: str) -> list[tuple[RosterEntry, str]]:
    with lookup.reading(study_id) as (connection, study):
        coded = (line for line in lines(connection, study) if line.code)
        return [(RosterEntry(id=line.id, name=line.name), line.code) for line in coded]


def lines(connection: Connection, study: Study) -> Sequence[Row[Any]]:
    return connection.execute(select(tables.roster).filter_by(study=study.id).order_by("position")).all()


def by_identity(connection: Connection, study: Study) -> dict[str, str]:
    return {line.identity: line.code for line in lines(connection, study) if line.code}


def fill(connection: Connection, study: Study, kept: Mapping[str, str]) -> None:
    """Each line gets its `kept` code, or a new one whose number no other code has."""
    seated = connection.scalars(select(tables.participants.c.code).filter_by(study=study.id))
    taken = {code.partition("-")[0] for code in (*kept.values(), *seated)}
    fresh = (PREFIX + codes.personal_code(n) for n in count(1) if f"{PREFIX}{n}" not in taken)
    identities = [line.identity for line in lines(connection, study)]
    if rows := [{"whose": own, "code": kept.get(own) or next(fresh)} for own in identities]:
        connection.execute(update(tables.roster).filter_by(study=study.id, identity=bindparam("whose")), rows)
