"""Look-ups in the statute book, in a study that allows it."""

from dataclasses import dataclass

from sqlalchemy import func, insert, select

from lawbench_core.errors import InputError, Withheld
from lawbench_core.store import clock, database, tables
from lawbench_core.studies import lookup, participation, seats
from lawbench_core.studies.seats import Seat

MAX_LOOKUPS = 2_000
MAX_QUERY_LENGTH = 1_000


@dataclass(frozen=True)
class Consultation:
    participant: int
    item: int | None  # the one that was before them; None before the start and after the last
    query: str
    seconds: float  # since their start


def consult(study_id: str, token: str, query: str) -> Seat:
    """The seat of someone who may open the book. While they can answer, the look-up is recorded first."""
    seat = participation.find(study_id, token)
    if not seat.study.definition.open_book:
        raise Withheld("studies.closed_book")
    if len(query := query.strip()) > MAX_QUERY_LENGTH:
        raise InputError("studies.query_too_long", limit=MAX_QUERY_LENGTH)
    if query and seat.may_answer:
        with database.writing() as connection:
            seat = seats.by_token(connection, seat.study, token)
            person, now = seat.participant, clock.now()
            last = select(func.max(tables.consultations.c.number)).filter_by(**seat.key)
            if (made := connection.scalar(last) or 0) >= MAX_LOOKUPS:
                raise Withheld("studies.too_many_lookups", limit=MAX_LOOKUPS)
            item = person.hand[seat.cursor] if seat.cursor < len(person.hand) else None
            seconds = (now - (person.started_at or now)).total_seconds()
            row = {"number": made + 1, "item": item, "query": query, "seconds": seconds}
            connection.execute(insert(tables.consultations), seat.key | row)
    return seat


def consultations(study_id: str, participant: int | None = None) -> list[Consultation]:
    """Everyone's or one person's, in the order in which each made them."""
    made = tables.consultations.c
    query = (
        select(made.participant, made.item, made.query, made.seconds)
        .join_from(tables.consultations, tables.participants)
        .where(made.study == study_id, lookup.PRESENT)
    )
    if participant is not None:
        query = query.where(made.participant == participant)
    with database.reading() as connection:
        return [
            Consultation(*row) for row in connection.execute(query.order_by(made.participant, made.number))
        ]
