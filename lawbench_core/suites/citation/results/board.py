"""Rank results. The overall depends on who else is on the board, so it is never stored."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum

from lawbench_core.suites.citation.results.result_file import Result
from lawbench_core.suites.citation.tasks import CATEGORIES


@dataclass(frozen=True)
class Standing:
    result: Result
    overall: float | None  # from 0 to 1; None unless all five categories are there
    rank: int | None  # equal for a tie


@dataclass(frozen=True)
class Board:
    split: str
    reading: str
    rows: tuple[Standing, ...]  # best first


def boards(results: Sequence[Result]) -> list[Board]:
    """One for each split and scorer, the judge's first: offline scores are never ranked with its."""
    by_scale: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        by_scale[result.scale].append(result)
    scales = sorted(by_scale, key=lambda scale: (scale[1], scale[0] != "test", scale[0]))
    return [Board(*scale, _standings(by_scale[scale])) for scale in scales]


def _standings(results: Sequence[Result]) -> tuple[Standing, ...]:
    best = {task: max(result.figures[task] or 0.0 for result in results) for task in CATEGORIES}
    overalls = [_overall(result, best) for result in results]
    rows = [
        Standing(result, own, None if own is None else 1 + sum(own < (other or 0.0) for other in overalls))
        for result, own in zip(results, overalls, strict=True)
    ]
    return tuple(sorted(rows, key=lambda row: (row.rank or len(rows) + 1, row.result.model)))


def _overall(result: Result, best: dict[str, float]) -> float | None:
    figures = {task: figure for task in CATEGORIES if (figure := result.figures[task]) is not None}
    if len(figures) < len(CATEGORIES):
        return None
    # Rounded, so that a tie is not broken by the last bit.
    return round(fsum(figure / best[task] for task, figure in figures.items() if best[task]) / len(best), 12)
