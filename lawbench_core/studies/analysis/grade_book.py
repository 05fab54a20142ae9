"""The grade book: a row for each student, with those on the roster who never came."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from lawbench_core.data.exports import Sheet
from lawbench_core.schema import Language
from lawbench_core.studies import codes, organising
from lawbench_core.studies.analysis.outcomes import Graded, Outcome, basis
from lawbench_core.studies.records import Participant
from lawbench_core.wording import say

MAX_ITEM_COLUMNS = 300  # more are shared out among people, and would leave the table nearly empty
_COLUMNS = (
    "id",
    "name",
    "status",
    "dealt",
    "graded",
    "skipped",
    "ungraded",
    "points",
    "of_dealt",
    "of_graded",
)


def sheet(graded: Graded, language: Language) -> Sheet:
    study, counted = graded.study, {item.number for item in graded.study.counted_items}
    shown = sorted(counted) if len(counted) <= MAX_ITEM_COLUMNS else []
    by_person: dict[int, dict[int, Outcome]] = defaultdict(dict)
    for response, outcome in graded.outcomes:
        if response.item in counted:
            by_person[response.participant][response.item] = outcome
    rows, named = [], basis(study, graded.reading)
    for own_id, name, person in _students(graded):
        outcomes = by_person[person.number] if person else {}
        status = "absent" if not person else "finished" if person.finished_at else "unfinished"
        notes = ["simulated"] * study.definition.simulated
        notes += graded.excluded.get(person.number, []) if person else []
        rows.append(
            [
                *(own_id, name, say(f"reports.grades.{status}", language)),
                *(_totals(outcomes, counted.intersection(person.hand)) if person else (None,) * 7),
                *(_cell(outcomes.get(number), language) for number in shown),
                "; ".join(say(f"reports.grades.notes.{note}", language) for note in notes),
                *named,
            ]
        )
    columns = [say(f"reports.grades.column.{name}", language) for name in _COLUMNS]
    columns += [say("reports.grades.column.item", language, number=number + 1) for number in shown]
    columns += [say(f"reports.grades.column.{name}", language) for name in ("notes", "split", "reading")]
    return Sheet(columns, rows, say("reports.grades.title", language))


def _students(graded: Graded) -> Iterator[tuple[str, str, Participant | None]]:
    """In the roster's order, then the others in the order of joining."""
    people = {person.number: person for person in graded.collected.participants}
    numbers = {codes.comparable(p.external_id): p.number for p in people.values() if p.external_id}
    for entry in organising.roster(graded.study.id):
        person = people.pop(numbers.get(codes.comparable(entry.id), 0), None)
        yield entry.id, entry.name or (person.name if person else ""), person
    for person in people.values():
        yield person.external_id, person.name or f"#{person.number}", person


def _totals(outcomes: Mapping[int, Outcome], hand: set[int]) -> tuple[float | None, ...]:
    values = [_points(outcome.value) for outcome in outcomes.values() if outcome.value is not None]
    statuses, dealt = [outcome.status for outcome in outcomes.values()], len(hand | outcomes.keys())
    ungraded = statuses.count("ungraded")
    shares = [
        round(100 * sum(values) / out_of, 1) if out_of else None for out_of in (dealt - ungraded, len(values))
    ]
    return dealt, len(values), statuses.count("skipped"), ungraded, round(sum(values), 3), *shares


def _cell(outcome: Outcome | None, language: Language) -> float | str | None:
    if outcome is None:
        return None
    if outcome.value is None:
        return say(f"reports.grades.column.{outcome.status}", language)
    return round(_points(outcome.value), 3)


def _points(value: float) -> float:
    return min(1.0, max(0.0, value))
