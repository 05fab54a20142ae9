"""What a response earned, and whom the exclusion rules leave out. Scores are never stored."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import fsum
from statistics import median
from typing import Literal

from lawbench_core import catalog, scoring
from lawbench_core.schema import Example, Score
from lawbench_core.studies.codes import comparable
from lawbench_core.studies.records import Item, Participant, Response, Study
from lawbench_core.studies.selection import reading_for
from lawbench_core.wording import message

Reason = Literal["failed_checks", "too_fast", "too_few", "outside_help"]

# Answers of these shapes are the same if the same was read from them, however they were worded.
CLOSED_SHAPES = frozenset({"option", "label", "labels", "articles", "term", "amount", "verdict"})
_WITH_UNIT = {"term": "{}个月", "amount": "{}元", "articles": "第{}条"}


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
    counted = {item.number: item for item in study.counted_items}
    given = {r.item: value for r, value in values if r.item in counted and not is_bare_skip(r)}
    waiting = {number for number, value in given.items() if value is None}
    return Total(
        earned=round(fsum(points(counted[n], value) for n, value in given.items() if value is not None), 3),
        possible=round(fsum(counted[n].example.points for n in (counted.keys() & hand) - waiting), 3),
        waiting=len(waiting),
    )


def points(item: Item, value: float) -> float:
    return item.example.points * min(1.0, max(0.0, value))


def is_bare_skip(response: Response) -> bool:
    return response.kind == "skip" and response.mark is None


def grade(
    item: Item, response: Response, reading: str | None = None, *, explain: bool = False
) -> Score | None:
    """None for a skip, which costs nothing. "Don't know" earns 0. A mark replaces the value only."""
    if is_bare_skip(response):
        return None
    reading = reading_for(item.example.task, reading) if reading else item.reading
    score = scoring.score_example(item.example, response.answer, reading, explain=explain)
    if response.mark is not None:
        if by_hand(item) and response.mark_detail is not None:
            suite = catalog.suite_of(item.example.task)
            score = suite.score_marks(item.example, response.answer, response.mark_detail, explain)
        return replace(score, status="scored", value=response.mark, summary=message("studies.marked"))
    if (accepted := given_mark(item, response)) is not None:
        summary = message("studies.accepted")
        return replace(score, status="scored", value=accepted, summary=summary, evidence=(), notes=())
    if response.kind == "dont_know":
        return replace(score, status="abstained", value=0.0, summary=None, evidence=(), notes=())
    return (
        replace(score, summary=message("studies.unmarked"))
        if by_hand(item) and score.value is None
        else score
    )


def given_mark(item: Item, response: Response) -> float | None:
    """The organiser's mark for this very answer, or else for all that say the same."""
    if response.mark is not None or response.kind != "answer":
        return response.mark
    return next((mark for text, mark in item.accepted if say_the_same(item, text, response.answer)), None)


def say_the_same(item: Item, one: str, other: str) -> bool:
    return _meaning(item.example, item.reading, one) == _meaning(item.example, item.reading, other)


@lru_cache(maxsize=256)
def _meaning(example: Example, reading: str, answer: str) -> tuple[bool, str]:
    """What was read from a closed answer; else the text, whatever its spaces and letter case."""
    if is_closed(example):
        score = scoring.score_example(example, answer, reading, explain=False)
        if not score.candidates and (read := choice(example, score)):
            return True, read
    return False, comparable(answer)


def is_closed(example: Example) -> bool:
    return catalog.get_task(example.task).shape in CLOSED_SHAPES


def choice(example: Example, score: Score) -> str:
    read, shape = score.read, catalog.get_task(example.task).shape
    if shape not in CLOSED_SHAPES or read is None:
        return ""
    if isinstance(read, dict):  # a verdict, with the citations that correct it
        verdicts: dict[object, str] = {True: "Yes", False: "No"}
        return ", ".join(filter(None, [verdicts.get(read.get("confirms")), *read.get("citations", ())]))
    values = read if isinstance(read, list | tuple) else [read]
    texts = {str(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in values}
    return "、".join(_WITH_UNIT.get(shape, "{}").format(text) for text in sorted(texts))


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
