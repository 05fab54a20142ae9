"""What a response earned, by its record and the organiser's marks, and whom the exclusion rules leave out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import fsum, isclose
from statistics import median
from typing import Literal

from lawbench_core import catalog, scoring
from lawbench_core.catalog.hooks import Marking
from lawbench_core.errors import InputError
from lawbench_core.schema import Score
from lawbench_core.studies import assessing
from lawbench_core.studies.records import Grade, Item, Participant, Response, Study
from lawbench_core.wording import message

Reason = Literal["failed_checks", "too_fast", "too_few", "outside_help"]
FULL_MARKS = 1 - 1e-6  # ROUGE never quite reaches 1


@dataclass(frozen=True)
class Total:
    earned: float
    possible: float  # without the answers that wait for a mark
    waiting: int

    @property
    def percent(self) -> float | None:
        return round(100 * self.earned / self.possible, 1) if self.possible else None


def total(study: Study, hand: Iterable[int], values: Iterable[tuple[Response, float | None]]) -> Total:
    """A person's points, for them and for the grade book. A skipped or unreached item earns none."""
    items, counted = study.items, study.counted
    given = {r.item: value for r, value in values if r.item in counted and not is_bare_skip(r)}
    waiting = {number for number, value in given.items() if value is None}
    return Total(
        earned=round(fsum(points(items[n], value) for n, value in given.items() if value is not None), 3),
        possible=round(fsum(items[n].example.points for n in counted.intersection(hand) - waiting), 3),
        waiting=len(waiting),
    )


def points(item: Item, value: float) -> float:
    return item.example.points * min(1.0, max(0.0, value))


def is_bare_skip(response: Response) -> bool:
    return response.kind == "skip" and response.mark is None


def earned(item: Item, response: Response, rescored: Grade | None = None) -> Grade | None:
    """None for a skip, which costs nothing. "Don't know" earns 0. A mark replaces the value only.

    `rescored` stands in for the stored grade.
    """
    if is_bare_skip(response):
        return None
    own = rescored or assessing.stored_grade(item, response)
    own = own or assessing.Assessor().grade(item, response.answer)
    mark = given_mark(item, response)
    if mark is None and response.kind != "dont_know":
        return own
    return own._replace(
        status="abstained" if mark is None else "scored",
        value=mark or 0.0,
        earned=(mark or 0.0) * own.weight,
        possible=own.weight,
        doubtful=own.doubtful and response.mark is None,
    )


def value_of(item: Item, response: Response) -> float | None:
    """None for a skip, and for an answer that waits for a mark."""
    grade = earned(item, response)
    return grade.value if grade else None


def explained(item: Item, response: Response) -> Score | None:
    """What `earned` gives, with today's evidence if that still leads to it."""
    if (own := earned(item, response)) is None:
        return None
    example = item.example
    bare = Score(own.status, own.value, catalog.get_task(example.task).metric, item.reading)
    if response.mark is None and given_mark(item, response) is not None:
        return replace(bare, summary=message("studies.accepted"))
    if response.mark is None and response.kind == "dont_know":
        return bare
    try:
        if by_hand(item) and response.mark_detail is not None:
            score = catalog.suite_of(example.task).score_marks(
                example, response.answer, response.mark_detail, True
            )
        else:
            score = scoring.score_example(example, response.answer, item.reading)
    except InputError:
        score = bare
    if response.mark is not None:
        return replace(score, status=own.status, value=own.value, summary=message("studies.marked"))
    if own.value is None:
        return replace(bare, summary=message("studies.unmarked"))
    if not is_same_value(own.value, score.value):
        score = replace(bare, summary=message("studies.stands", scorer=own.scorer))
    return replace(score, notes=(*score.notes, message("studies.doubtful"))) if own.doubtful else score


def by_todays_key_points(item: Item, response: Response) -> Response:
    """A mark that was ticked before the key points were mended follows them. The stored ticks stay."""
    if not isinstance(detail := response.mark_detail, dict):
        return response
    if (gold := detail.get("gold") or item.first_gold or item.example.gold) == item.example.gold:
        return response
    then = item.with_gold(gold)
    carried = marking_of(item).carried_over(then.example, item.example, detail)
    if is_overridden(then, response):
        return replace(response, mark_detail=carried)
    return replace(response, mark=by_ticks(item, response.answer, carried), mark_detail=carried)


def by_ticks(item: Item, answer: str, detail: object) -> float | None:
    return catalog.suite_of(item.example.task).score_marks(item.example, answer, detail, False).value


def is_overridden(item: Item, response: Response) -> bool:
    """Whether the organiser gave the total itself, whatever is ticked."""
    if response.mark is None or response.mark_detail is None:
        return response.mark is not None
    return not is_same_value(response.mark, by_ticks(item, response.answer, response.mark_detail))


def is_same_value(one: float | None, other: float | None) -> bool:
    return one == other if one is None or other is None else isclose(one, other, abs_tol=1e-6)


def given_mark(item: Item, response: Response) -> float | None:
    """The organiser's mark for this very answer, or else for all that say the same."""
    if response.mark is not None or response.kind != "answer":
        return response.mark
    return next((mark for text, mark in item.accepted if assessing.is_accepted(item, response, text)), None)


def by_hand(item: Item) -> bool:
    """Whether the organiser must mark it."""
    return catalog.suite_of(item.example.task).by_hand


def marking_of(item: Item) -> Marking:
    """For an item that has criteria."""
    marking = catalog.marking_of(item.example.task)
    assert marking is not None
    return marking


def has_key_points(item: Item) -> bool:
    """Whether it is marked by criteria that the organiser can mend."""
    marking = catalog.marking_of(item.example.task)
    return marking is not None and marking.can_mend(item.example)


def exclusions(study: Study, participant: Participant, responses: Iterable[Response]) -> list[Reason]:
    """The rules that this person breaks, given their last attempts."""
    rules, failed, seconds = study.definition.exclusion, 0, []
    for response in responses:
        item = study.items[response.item]
        if item.number in study.dropped:
            continue
        if item.role == "check":
            failed += (value_of(item, response) or 0.0) < 1
        elif item.role == "main" and response.kind != "skip":
            seconds.append(response.seconds)
    broken: dict[Reason, bool] = {
        "failed_checks": rules.max_failed_checks is not None and failed > rules.max_failed_checks,
        "too_fast": bool(seconds) and median(seconds) < (rules.min_median_seconds or 0),
        "too_few": len(seconds) < (rules.min_answered or 0),
        "outside_help": rules.outside_help and bool(participant.outside_help),
    }
    return [reason for reason, holds in broken.items() if holds]
