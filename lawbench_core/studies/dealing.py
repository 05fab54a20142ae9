"""Deal items to people: seeded and balanced. Where items are shared out, nobody gets two of one case."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from math import ceil
from typing import Any

from sqlalchemy import Connection, Select, select

from lawbench_core.schema import Example
from lawbench_core.store import clock, tables
from lawbench_core.studies import seats
from lawbench_core.studies.records import Item, Study
from lawbench_core.studies.selection import lot


def hand(study: Study, participant: int, takers: Mapping[int, int]) -> list[int]:
    """Practice items, then the main items that have the fewest takers, with the checks spread among them.

    Empty if every item has all its people.
    """
    definition = study.definition
    main = _neediest(study, participant, takers)
    if not main:
        return []
    if definition.shuffle:
        first: dict[str, int] = {}  # a case's sub-questions move as one
        heads = {number: first.setdefault(study.items[number].case, number) for number in sorted(main)}
        order = sorted(main, key=lambda n: (lot(definition.seed, "order", participant, heads[n]), n))
    else:
        order = sorted(main)
    others = [item for item in study.items if item.role != "main" and item.number not in study.dropped]
    checks = [item.number for item in others if item.role == "check"]
    for nth, check in enumerate(checks):
        order.insert(nth + ceil(len(main) * (nth + 1) / (len(checks) + 1)), check)
    return [item.number for item in others if item.role == "practice"] + order


@dataclass(frozen=True)
class Case:
    """What may be shown before any of its questions is answered: no gold."""

    facts: Example
    parts: Mapping[int, Example]  # by position in the hand, without the facts


def case_at(study: Study, dealt: Sequence[int], position: int) -> Case | None:
    """None unless the hand has several questions on the case of this one."""
    own = study.items[dealt[position]]
    examples = {
        at: study.items[n].without_gold
        for at, n in enumerate(dealt)
        if own.example.part and study.items[n].case == own.case and n not in study.dropped
    }
    if len(examples) < 2:
        return None
    facts = examples[position].question.rpartition("\n\n")[0]
    while facts and not all(one.question.startswith(f"{facts}\n\n") for one in examples.values()):
        facts = facts.rpartition("\n\n")[0]
    return Case(
        replace(examples[position], question=facts, documents=()),
        {
            at: replace(one, question=one.question.removeprefix(facts).lstrip())
            for at, one in examples.items()
        },
    )


def _neediest(study: Study, participant: int, takers: Mapping[int, int]) -> list[int]:
    definition = study.definition
    if not definition.shares_items:
        # A dropped item keeps its place and is passed over, so that items have one number for everyone.
        return [item.number for item in study.items if item.role == "main"]
    quota = definition.people_per_item
    wanting = [item for item in study.counted_items if not quota or takers.get(item.number, 0) < quota]
    # A case with many items needs many different people, so it must not be left for the last ones.
    owed: Counter[str] = Counter()
    for item in wanting:
        owed[item.case] += quota - takers.get(item.number, 0) if quota else 0

    def urgency(item: Item) -> tuple[int, int, bytes]:
        draw = lot(definition.seed, "deal", participant, item.number)
        return -owed[item.case], takers.get(item.number, 0), draw

    by_case: dict[str, int] = {}
    for item in sorted(wanting, key=urgency):
        by_case.setdefault(item.case, item.number)
    return list(by_case.values())[: definition.items_per_person]


def deal(connection: Connection, study: Study, participant: int) -> list[int]:
    """The caller holds the study's lock, and stores the hand."""
    if not study.definition.shares_items:
        return hand(study, participant, {})
    changes: Counter[int] = Counter()
    # The unanswered items of those who have gone quiet go back. One who returns may still answer them.
    for row in connection.execute(_gone_quiet(study).with_for_update(skip_locked=True)).all():
        seat = seats.from_row(study, row)
        changes.update(seats.release(connection, seat, seat.released | set(row.hand[row.position :])))
        seats.save(connection, seat, seen_at=None)
    dealt = hand(study, participant, _takers(connection, study) + changes)
    changes.update(dealt)
    seats.count_takers(connection, study, changes)
    return dealt


def is_full(connection: Connection, study: Study) -> bool:
    """Whether every item has its people, and none of them has gone quiet before answering it."""
    if not (quota := study.definition.people_per_item):
        return False
    takers = _takers(connection, study)
    for row in connection.execute(_gone_quiet(study)):
        takers.subtract(set(row.hand[row.position :]) - set(row.released))
    return all(takers[number] >= quota for number in study.counted)


def _takers(connection: Connection, study: Study) -> Counter[int]:
    query = select(tables.items.c.number, tables.items.c.takers).filter_by(study=study.id)
    return Counter(dict(connection.execute(query).all()))


def _gone_quiet(study: Study) -> Select[Any]:
    since = clock.now() - timedelta(minutes=study.definition.dropout_minutes)
    unfinished = select(tables.participants).filter_by(study=study.id, finished_at=None)
    return unfinished.where(tables.participants.c.seen_at < since)
