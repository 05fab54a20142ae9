"""Item analysis: difficulty, discrimination, time and the common wrong answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

import numpy as np

from lawbench_core.studies import grading
from lawbench_core.studies.analysis.outcomes import Graded, Outcome
from lawbench_core.studies.grading import FULL_MARKS
from lawbench_core.studies.records import Item, Response

WRONG_ANSWERS = 3


@dataclass(frozen=True)
class ItemFigures:
    item: Item
    graded: int
    dont_know: int
    skipped: int
    ungraded: int
    mean_score: float | None  # what item analysis calls difficulty
    discrimination: float | None
    median_seconds: float | None
    wrong_answers: tuple[tuple[str, int], ...]


def analyse(graded: Graded) -> list[ItemFigures]:
    by_item, by_person = defaultdict(list), defaultdict(list)
    for response, outcome in graded.counted:
        by_item[response.item].append((response, outcome))
        if outcome.value is not None:
            by_person[response.participant].append(outcome.value)
    totals = {person: (sum(values), len(values)) for person, values in by_person.items()}
    return [_figures(item, by_item[item.number], totals) for item in graded.study.counted_items]


def wording(text: str, outcome: Outcome) -> str:
    """Equal for answers that say the same."""
    return outcome.choice or " ".join(text.split())


def median_seconds(answers: Iterable[tuple[Response, Outcome]]) -> float | None:
    seconds = [response.seconds for response, _ in answers if response.kind != "skip"]
    return median(seconds) if seconds else None


def _figures(
    item: Item, answers: Sequence[tuple[Response, Outcome]], totals: dict[int, tuple[float, int]]
) -> ItemFigures:
    values = {r.participant: o.value for r, o in answers if o.value is not None}
    statuses = Counter(outcome.status for _, outcome in answers)
    return ItemFigures(
        item=item,
        graded=len(values),
        dont_know=statuses["dont_know"],
        skipped=statuses["skipped"],
        ungraded=statuses["ungraded"],
        mean_score=fmean(values.values()) if values else None,
        discrimination=_discrimination(values, totals),
        median_seconds=median_seconds(answers),
        wrong_answers=() if grading.by_hand(item) else _wrong_answers(answers),
    )


def _discrimination(values: dict[int, float], totals: dict[int, tuple[float, int]]) -> float | None:
    """The correlation of the item's score with the same person's mean on their other items."""
    pairs = np.array(
        [
            (value, (totals[p][0] - value) / (totals[p][1] - 1))
            for p, value in values.items()
            if totals[p][1] > 1
        ]
    )
    if len(pairs) < 3 or pairs.std(axis=0).min() < 1e-6:
        return None
    return float(np.corrcoef(pairs.T)[0, 1])


def _wrong_answers(answers: Sequence[tuple[Response, Outcome]]) -> tuple[tuple[str, int], ...]:
    """Free text that only one person wrote is not common, and could say who they are."""
    wrong = [
        (r, o) for r, o in answers if r.kind == "answer" and o.value is not None and o.value < FULL_MARKS
    ]
    counts, choices = Counter(wording(r.answer, o) for r, o in wrong), {o.choice for _, o in wrong}
    common = [(text, count) for text, count in counts.items() if text and (count > 1 or text in choices)]
    return tuple(sorted(common, key=lambda entry: (-entry[1], entry[0]))[:WRONG_ANSWERS])
