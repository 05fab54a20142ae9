"""Regrade: the organiser sees which stored marks would change, and then decides.

The new marks are today's scorer's, or those of a grade book that an earlier release exported.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from lawbench_core.data.spreadsheets import TableRow, read_table
from lawbench_core.errors import InputError, excerpt
from lawbench_core.studies import assessing, change_log, collection, grading, lookup, mark_records
from lawbench_core.studies.codes import comparable
from lawbench_core.studies.records import Grade, Item, Participant, Response, Study
from lawbench_core.studies.upgrading import EARLIER_SCORER
from lawbench_core.wording import LANGUAGES, say

_ROUNDING = 0.0006  # a grade book has three decimals


@dataclass(frozen=True)
class Difference:
    who: Participant
    item: Item
    response: Response
    old: float | None
    new: float | None
    scorers: tuple[str, str]


@dataclass(frozen=True)
class Plan:
    study: Study
    differences: tuple[Difference, ...]
    doubtful: tuple[tuple[Participant, Response, float | None], ...]  # those that it would settle
    records: tuple[tuple[Response, Any], ...]  # all that it would write
    carried: bool  # whether an earlier release stored any of the answers

    @property
    def seal(self) -> str:
        """Equal for plans that change the same marks."""
        return assessing.digest(
            ascii([(d.who.number, d.item.number, d.old, d.new) for d in self.differences])
        )


def by_todays_scorer(study_id: str) -> Plan:
    assessor = assessing.Assessor()

    def rescored(who: Participant, item: Item, response: Response) -> Any:
        fresh = assessor.completed(item, replace(response, record=None))
        return response.record | fresh if fresh["golds"] else None

    return _plan(collection.collect(study_id), rescored)


def by_grade_book(study_id: str, content: bytes, file: str) -> Plan:
    """Only answers that the earlier release stored take its marks."""
    collected = collection.collect(study_id)
    rows = _rows_by_student(collected, content, file)

    def as_exported(who: Participant, item: Item, response: Response) -> Any:
        row, grade = rows.get(_student(who)), assessing.stored_grade(item, response)
        if not (row and grade and response.record.get("carried")) or response.mark is not None:
            return None
        if (points := _points(row, item)) is None or response.kind != "answer":
            return None
        value = grading.value_of(item, response)
        if value is not None and abs(grading.points(item, value) - points) < _ROUNDING:
            return assessing.with_grade(item, response.record, grade._replace(doubtful=False))
        value = points / item.example.points
        status = grade.status if not value and grade.value is not None else "scored"
        weight = grade.weight
        grade = Grade(status, value, value * weight, weight, weight, grade.choice, EARLIER_SCORER)
        unaccepted = dict.fromkeys(response.record["accepted"], False)
        return assessing.with_grade(item, response.record, grade) | {"accepted": unaccepted}

    return _plan(collected, as_exported)


def apply(plan: Plan, seal: str | None = None) -> None:
    """`seal` is that of the plan which the organiser saw. Each changed mark goes on record."""
    with lookup.writing(plan.study.id) as (connection, study):
        stored = {
            grading.by_todays_key_points(study.items[r.item], r)
            for r in mark_records.all_of(connection, study)
        }
        untouched = study.items == plan.study.items and all(old in stored for old, _ in plan.records)
        if not untouched or seal not in (None, plan.seal):
            raise InputError("studies.regrade.outdated")
        mark_records.write(connection, study, plan.records)
        records = dict(plan.records)
        entries = (_entry(own, records[own.response]) for own in plan.differences)
        change_log.record(connection, study, *entries)


def _entry(own: Difference, record: Any) -> change_log.Entry:
    old = {"value": own.old, "scorer": own.scorers[0], "record": own.response.record}
    new = {"value": own.new, "scorer": own.scorers[1], "record": record, "given": own.response.given}
    return "regrade", own.who.number, own.item.number, old, new


def _plan(collected: collection.Collected, record_for: Callable[[Participant, Item, Response], Any]) -> Plan:
    study, people = collected.study, {person.number: person for person in collected.participants}
    differences, settled, records = [], [], []
    doubtful = set(mark_records.doubtful(study, collected.responses))
    for response in sorted(collected.responses, key=lambda own: (own.item, own.participant)):
        who, item = people[response.participant], study.items[response.item]
        if (record := record_for(who, item, response)) is None:
            continue
        old, new = (grading.earned(item, own) for own in (response, replace(response, record=record)))
        if old and new and not grading.is_same_value(old.value, new.value):
            differences.append(
                Difference(who, item, response, old.value, new.value, (old.scorer, new.scorer))
            )
        if response in doubtful:
            settled.append((who, response, grading.value_of(item, response)))
        if record != response.record and response.mark is None:  # no preview shows what lies under a mark
            records.append((response, record))
    carried = any(response.record.get("carried") for response in collected.responses)
    return Plan(study, tuple(differences), tuple(settled), tuple(records), carried)


def _student(who: Participant) -> str:
    """As the grade book names them."""
    return comparable(who.external_id or who.name or f"#{who.number}")


def _rows_by_student(collected: collection.Collected, content: bytes, file: str) -> dict[str, TableRow]:
    def titles(column: str, **values: object) -> list[str]:
        return [say(f"reports.grades.column.{column}", language, **values) for language in LANGUAGES]

    study = collected.study
    columns = {name: titles(name) for name in ("id", "name", "reading")}
    columns |= {f"item {item.number + 1}": titles("item", number=item.number + 1) for item in study.items}
    table = read_table(content, columns, required=["id", "name"], name=file)
    # A CSV export guards a cell that could be a formula with an apostrophe.
    rows = {comparable(row.text("id") or row.text("name")).removeprefix("'"): row for row in table.rows}
    known = {name for who in collected.participants if (name := _student(who)) in rows}
    if not known or not any(column.startswith("item") for column in table.columns):
        raise InputError("studies.regrade.other_class", file=excerpt(file))
    readings = {own for name in known for own in rows[name].text("reading").split("+") if own}
    if readings - {"marks", "open_book", *(item.reading for item in study.items)}:
        raise InputError("studies.regrade.other_reading", file=excerpt(file))
    return rows


def _points(row: TableRow, item: Item) -> float | None:
    """None for a cell that is blank, or says that the item was skipped or not marked."""
    try:
        points = float(row.text(f"item {item.number + 1}"))
    except ValueError:
        return None
    if not (math.isfinite(points) and 0 <= points <= item.example.points + _ROUNDING):
        raise InputError(
            "studies.regrade.bad_points", place=row.place, item=item.number + 1, most=item.example.points
        )
    return min(points, item.example.points)
