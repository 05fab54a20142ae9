"""The grade book: a row for each student, with those on the roster who never came."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from lawbench_core.data.exports import Sheet
from lawbench_core.schema import Language
from lawbench_core.studies import codes, grading, organising
from lawbench_core.studies.analysis.outcomes import Graded, Outcome, basis
from lawbench_core.studies.grading import Total
from lawbench_core.studies.records import Item, Participant
from lawbench_core.wording import say

MAX_ITEM_COLUMNS = 300  # more are shared out among people, and would leave the table nearly empty
_FIRST_COLUMNS = "id name status dealt graded skipped ungraded points of_dealt of_graded"
_LAST_COLUMNS = "possible notes split reading"


@dataclass(frozen=True)
class Totals:
    """The grade book's percentages, over the students who have one."""

    students: int
    mean: float
    lowest: float
    highest: float


def totals(graded: Graded) -> Totals | None:
    percents = (_total(graded, person).percent for person in graded.collected.participants)
    found = [percent for percent in percents if percent is not None]
    return Totals(len(found), round(fmean(found), 1), min(found), max(found)) if found else None


def sheet(graded: Graded, language: Language) -> Sheet:
    def said(name: str, **values: object) -> str:
        return say(f"reports.grades.{name}", language, **values)

    study, rows, named = graded.study, [], basis(graded.study, graded.reading)
    shown = study.counted_items if len(study.counted) <= MAX_ITEM_COLUMNS else []
    for own_id, name, person in _students(graded):
        notes = ["simulated"] * study.definition.simulated
        outcomes = {r.item: o for r, o in graded.by_person[person.number]} if person else {}
        status = "absent" if not person else "finished" if person.finished_at else "unfinished"
        notes += graded.excluded.get(person.number, []) if person else []
        notes += ["doubtful"] * any(outcome.doubtful for outcome in outcomes.values())
        notes += ["rescored"] * bool(person and graded.reading != study.definition.reading)
        *figures, possible = _figures(graded, person) if person else (None,) * 8
        cells = [_cell(item, outcomes.get(item.number), language) for item in shown]
        remarks = "; ".join(said(f"notes.{note}") for note in notes)
        rows.append([own_id, name, said(status), *figures, *cells, possible, remarks, *named])
    columns = [said(f"column.{name}") for name in _FIRST_COLUMNS.split()]
    columns += [said("column.item", number=item.number + 1) for item in shown]
    columns += [said(f"column.{name}") for name in _LAST_COLUMNS.split()]
    return Sheet(columns, rows, said("title"))


def _total(graded: Graded, person: Participant) -> Total:
    answers = graded.by_person[person.number]
    return grading.total(graded.study, _dealt(graded, person), ((r, o.value) for r, o in answers))


def _dealt(graded: Graded, person: Participant) -> frozenset[int]:
    answered = {response.item for response, _ in graded.by_person[person.number]}
    return graded.study.counted.intersection(person.hand) | answered


def _students(graded: Graded) -> Iterator[tuple[str, str, Participant | None]]:
    """In the roster's order, then the others in the order of joining."""
    people = {person.number: person for person in graded.collected.participants}
    numbers = {codes.comparable(p.external_id): p.number for p in people.values() if p.external_id}
    for entry in organising.roster(graded.study.id):
        person = people.pop(numbers.get(codes.comparable(entry.id), 0), None)
        yield entry.id, entry.name or (person.name if person else ""), person
    for person in people.values():
        yield person.external_id, person.name or f"#{person.number}", person


def _figures(graded: Graded, person: Participant) -> tuple[float | None, ...]:
    """The second percentage is the total as if only the graded items had been dealt."""
    answers, total = graded.by_person[person.number], _total(graded, person)
    scored = {r.item: (r, o.value) for r, o in answers if o.value is not None}
    skipped = sum(outcome.status == "skipped" for _, outcome in answers)
    counts = len(_dealt(graded, person)), len(scored), skipped, total.waiting
    of_graded = grading.total(graded.study, scored, scored.values()).percent
    return *counts, total.earned, total.percent, of_graded, total.possible


def _cell(item: Item, outcome: Outcome | None, language: Language) -> float | str | None:
    if outcome is None:
        return None
    if outcome.value is None:
        return say(f"reports.grades.column.{outcome.status}", language)
    return round(grading.points(item, outcome.value), 3)
