"""The geometry of the radar chart: one spoke a task."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lawbench_core.leaderboard.board import Board
from lawbench_core.leaderboard.rows import Row
from lawbench_core.schema import Task

SIZE, RADIUS = 440, 176
MAX_ROWS = 4
FEWEST_TASKS = 6  # fewer are read more easily in the table

Point = tuple[float, float]


@dataclass(frozen=True)
class Shape:
    row: Row
    path: str  # broken where a task has no score
    points: list[tuple[Task, Point]]


@dataclass(frozen=True)
class Radar:
    shapes: list[Shape]
    spokes: list[tuple[Task, Point, Point]]  # with the spoke's end and the label's place
    rings: list[tuple[int, float]]  # the score, and its radius
    size: int = SIZE
    lines: int = MAX_ROWS


def draw(board: Board, chosen: Sequence[str]) -> Radar | None:
    """Unless rows are chosen: the visitor's own, the best two and the best baseline."""
    rows, tasks = board.rows, board.suite.tasks
    if len(tasks) < FEWEST_TASKS:
        return None
    shown = [
        row for key in dict.fromkeys(chosen) for row in rows if key in (row.key, f"{row.key}:{row.reading}")
    ]
    if not shown:
        shown = [row for row in rows if row.kind == "upload"][:1]
        shown += [row for row in rows if row.kind not in ("upload", "baseline")][:2]
        shown += [row for row in rows if row.kind == "baseline"][:1]
    return Radar(
        [_shape(row) for row in shown[:MAX_ROWS]],
        [(task, _point(at / len(tasks), 1), _point(at / len(tasks), 1.13)) for at, task in enumerate(tasks)],
        [(score, RADIUS * score / 100) for score in (25, 50, 75, 100)],
    )


def _shape(row: Row) -> Shape:
    tasks, scores = row.suite.tasks, row.scores
    points = [_point(at / len(tasks), scores[t.id]) if t.id in scores else None for at, t in enumerate(tasks)]
    steps = [
        f"{'L' if at and points[at - 1] else 'M'}{point[0]} {point[1]}"
        for at, point in enumerate([*points, points[0]])
        if point
    ]
    return Shape(row, "".join(steps), [(t, point) for t, point in zip(tasks, points, strict=True) if point])


def _point(turn: float, share: float) -> Point:
    angle, length = math.tau * turn, RADIUS * max(0.0, share)
    return round(SIZE / 2 + length * math.sin(angle), 1), round(SIZE / 2 - length * math.cos(angle), 1)
