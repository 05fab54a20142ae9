"""What a response earned, and whom the exclusion rules leave out. Scores are never stored."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import median
from typing import Literal

from lawbench_core import catalog, scoring
from lawbench_core.schema import Score
from lawbench_core.studies.records import Item, Participant, Response, Study
from lawbench_core.studies.selection import reading_for
from lawbench_core.wording import message

Reason = Literal["failed_checks", "too_fast", "too_few", "outside_help"]


def grade(
    item: Item, response: Response, reading: str | None = None, *, explain: bool = False
) -> Score | None:
    """None for a skip, which costs nothing. "Don't know" earns 0. A mark replaces the value only."""
    if response.kind == "skip" and response.mark is None:
        return None
    reading = reading_for(item.example.task, reading) if reading else item.reading
    score = scoring.score_example(item.example, response.answer, reading, explain=explain)
    if response.mark is not None:
        if by_hand(item) and response.mark_detail is not None:
            suite = catalog.suite_of(item.example.task)
            score = suite.score_marks(item.example, response.answer, response.mark_detail, explain)
        return replace(score, status="scored", value=response.mark, summary=message("studies.marked"))
    if response.kind == "dont_know":
        return replace(score, status="abstained", value=0.0, summary=None, evidence=(), notes=())
    return (
        replace(score, summary=message("studies.unmarked"))
        if by_hand(item) and score.value is None
        else score
    )


def by_hand(item: Item) -> bool:
    """Whether the organiser must mark it."""
    return catalog.suite_of(item.example.task).by_hand


def exclusions(study: Study, participant: Participant, responses: Iterable[Response]) -> list[Reason]:
    """The rules that this person breaks, given their last attempts."""
    rules, failed, seconds = study.definition.exclusion, 0, []
    for response in responses:
        item = study.items[response.item]
        if item.number in study.dropped:
            continue
        if item.role == "check":
            score = grade(item, response)
            failed += score is None or score.reward < 1
        elif item.role == "main" and response.kind != "skip":
            seconds.append(response.seconds)
    broken: dict[Reason, bool] = {
        "failed_checks": rules.max_failed_checks is not None and failed > rules.max_failed_checks,
        "too_fast": bool(seconds) and median(seconds) < (rules.min_median_seconds or 0),
        "too_few": len(seconds) < (rules.min_answered or 0),
        "outside_help": rules.outside_help and bool(participant.outside_help),
    }
    return [reason for reason, holds in broken.items() if holds]
