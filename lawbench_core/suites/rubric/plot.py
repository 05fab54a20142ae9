"""The plot of source score against answer score, in the picture's own coordinates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lawbench_core.suites.rubric.breakdown import ItemScores, Means, Report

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
    worst = min([0, *(item.answer_score or 0 for report in reports for item in report.items)])
    step = 25 * math.ceil((1 - worst) / 2)
    lowest = step * math.floor(100 * worst / step)

    def across(percent: float) -> float:
        return round(LEFT + (percent - lowest) / (100 - lowest) * (RIGHT - LEFT), 1)

    def down(percent: float) -> float:
        return round(BOTTOM - percent / 100 * (BOTTOM - TOP), 1)

    def dots(series: int, name: str, scores: ItemScores | Means) -> list[Dot]:
        answer, source = scores.answer_score, scores.source_score
        if answer is None or source is None:
            return []
        return [Dot(across(100 * answer), down(100 * source), series, name, answer, source)]

    tasks, means = [], []
    for series, report in enumerate(reports, 1):
        means += dots(series, report.model, report.overall)
        for item in report.items:
            tasks += dots(series, item.title or item.id, item)
    x_ticks = [(across(tick), tick) for tick in range(lowest, 101, step)]
    y_ticks = [(down(tick), tick) for tick in range(0, 101, 25)]
    return Scatter(tasks, means, x_ticks, y_ticks) if tasks else None
