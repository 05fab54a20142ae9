"""The plot of source score against answer score, in the picture's own coordinates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lawbench_core.suites.rubric.breakdown import Report

WIDTH, HEIGHT = 400, 300
LEFT, RIGHT, TOP, BOTTOM = 48, 384, 16, 256


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    series: int  # the model's place in the table, from 1
    name: str
    answer_score: float
    source_score: float


@dataclass(frozen=True)
class Scatter:
    tasks: list[Dot]
    means: list[Dot]
    x_ticks: list[tuple[float, int]]
    y_ticks: list[tuple[float, int]]


def scatter(reports: Sequence[Report]) -> Scatter | None:
    """None if no task has both scores. The answer score's axis reaches as far below zero as any task."""
    items = [(n, item) for n, report in enumerate(reports, 1) for item in report.items]
    scores = [item.answer_score for _, item in items if item.answer_score is not None]
    step = 25 * math.ceil((1 - min([0, *scores])) / 2)
    lowest = step * math.floor(100 * min([0, *scores]) / step)

    def across(percent: float) -> float:
        return round(LEFT + (percent - lowest) / (100 - lowest) * (RIGHT - LEFT), 1)

    def down(percent: float) -> float:
        return round(BOTTOM - percent / 100 * (BOTTOM - TOP), 1)

    def dots(series: int, name: str, answer: float | None, source: float | None) -> list[Dot]:
        if answer is None or source is None:
            return []
        return [Dot(across(100 * answer), down(100 * source), series, name, answer, source)]

    tasks = [
        dot
        for n, item in items
        for dot in dots(n, item.title or item.id, item.answer_score, item.source_score)
    ]
    means = [
        dot
        for n, report in enumerate(reports, 1)
        for dot in dots(n, report.model, report.overall.answer_score, report.overall.source_score)
    ]
    x_ticks = [(across(tick), tick) for tick in range(lowest, 101, step)]
    return (
        Scatter(tasks, means, x_ticks, [(down(tick), tick) for tick in range(0, 101, 25)]) if tasks else None
    )
