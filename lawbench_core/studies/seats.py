"""A participant's place in a study, read and changed inside a transaction."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from lawbench_core.store import clock, tables
from lawbench_core.studies import lookup
from lawbench_core.studies.records import Item, Participant, Study

_people = tables.participants.c
_PRESENT = select(tables.participants).where(lookup.PRESENT)
_BY_TOKEN = _PRESENT.filter_by(study=bindparam("study"), token=bindparam("token"))
_LOCKED_BY_TOKEN = _BY_TOKEN.with_for_update()
_UPDATE = update(tables.participants).where(_people.token == bindparam("whose"))


@dataclass(frozen=True)
class Seat:
    study: Study
    participant: Participant
    token: str  # in the participant's own link; whoever holds it is that participant
    code: str
    released: frozenset[int]  # items of the hand for which this person does not count
    shown_at: datetime | None  # when the current item was first shown
    seen_at: datetime | None

    @property
    def key(self) -> dict[str, Any]:
        """What names this person's rows in the tables of answers and look-ups."""
        return {"study": self.study.id, "participant": self.participant.number}

    @property
    def cursor(self) -> int:
        """The position of the current item: the end of the hand if none is left."""
        hand, position = self.participant.hand, self.participant.position
        return next((n for n in range(position, len(hand)) if hand[n] not in self.study.dropped), len(hand))

    def item(self, position: int) -> Item:
        if not 0 <= position < len(self.participant.hand):
            raise lookup.NotFound("studies.not_reached")
        return self.study.items[self.participant.hand[position]]

    def place(self, position: int) -> tuple[int, int]:
        """As in "3 of 20". Practice items come first, and are counted apart."""
        practice = self._practice_count
        if position < practice:
            return position + 1, practice
        return position - practice + 1, len(self.participant.hand) - practice

    @cached_property
    def _practice_count(self) -> int:
        return sum(self.study.items[number].role == "practice" for number in self.participant.hand)

    @property
    def limit_at(self) -> datetime | None:
        minutes, started = self.study.definition.time_limit_minutes, self.participant.started_at
        return started + timedelta(minutes=minutes) if minutes and started else None

    @property
    def time_up(self) -> bool:
        return self.limit_at is not None and clock.now() >= self.limit_at

    @property
    def may_answer(self) -> bool:
        return self.study.accepting and not self.time_up

    @property
    def seconds_left(self) -> float | None:
        ends = [end for end in (self.limit_at, self.study.deadline) if end]
        return max(0.0, (min(ends) - clock.now()).total_seconds()) if ends else None


def by_token(connection: Connection, study: Study, token: str, *, lock: bool = True) -> Seat:
    query = _LOCKED_BY_TOKEN if lock else _BY_TOKEN
    return from_row(study, connection.execute(query, {"study": study.id, "token": token}).first())


def by_number(connection: Connection, study: Study, number: int, *, lock: bool = True) -> Seat:
    query = _PRESENT.filter_by(study=study.id, number=lookup.storable(number))
    return from_row(study, connection.execute(query.with_for_update() if lock else query).first())


def from_row(study: Study, row: Row[Any] | None) -> Seat:
    if row is None:
        raise lookup.NotFound("studies.unknown_participant")
    person = lookup.participant(row)
    return Seat(study, person, row.token, row.code, frozenset(row.released), row.shown_at, row.seen_at)


def save(connection: Connection, seat: Seat, **values: object) -> None:
    connection.execute(_UPDATE, {"whose": seat.token, **values})


def release(connection: Connection, seat: Seat, released: frozenset[int]) -> Counter[int]:
    """Set the items for which this person does not count. The result is for `count_takers`."""
    if released != seat.released:
        save(connection, seat, released=sorted(released))
    changes = Counter(seat.released - released)
    changes.subtract(released - seat.released)
    return changes


def count_takers(connection: Connection, study: Study, changes: Mapping[int, int]) -> None:
    """Call this once in a transaction: rows are locked in one order, so two servers cannot deadlock."""
    steps = [{"which": item, "step": step} for item, step in sorted(changes.items()) if step]
    if steps and study.definition.shares_items:
        items = tables.items.c
        query = update(tables.items).where(items.study == study.id, items.number == bindparam("which"))
        connection.execute(query.values(takers=items.takers + bindparam("step")), steps)


def give_back(connection: Connection, seat: Seat, released: Iterable[int]) -> None:
    """`release`, where a transaction changes no other seat."""
    count_takers(connection, seat.study, release(connection, seat, frozenset(released)))


def erase(connection: Connection, seat: Seat) -> None:
    give_back(connection, seat, seat.participant.hand)
    connection.execute(delete(tables.participants).filter_by(token=seat.token))
