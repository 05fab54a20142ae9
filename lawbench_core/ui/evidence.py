"""Turns a score's evidence into what templates draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log1p

from lawbench_core.schema import Curve, Evidence, Mark, Message, Passage, Score, Table

SIGNS: dict[Mark, str] = {"hit": "✓", "near": "≈", "miss": "−", "extra": "+", "read": "›"}

WIDTH, HEIGHT = 360, 190
LEFT, RIGHT, TOP, BOTTOM = 34, 346, 22, 150


@dataclass(frozen=True)
class Plot:
    """A curve in the picture's own coordinates."""

    line: str
    gold: tuple[float, float]
    answer: tuple[float, float] | None
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def kind(piece: Evidence) -> str:
    return type(piece).__name__.lower()


def is_message(cell: object) -> bool:
    return isinstance(cell, Message)


def number(value: float | None) -> str:
    """At most three decimals, and no zeros at the end."""
    return "–" if value is None else _trimmed(value, 3)


def points(value: float | None) -> str:
    """A fraction out of 100. Only a full score shows as 100."""
    if value is None:
        return "–"
    return _trimmed(min(value, 0.999) * 100 if value < 1 - 1e-6 else value * 100, 1)


def outcome(score: Score) -> str:
    """`full`, `part`, `none`, or the status where nothing was scored."""
    if score.status != "scored" and not score.reward:
        return score.status
    return "full" if score.reward > 1 - 1e-6 else "part" if score.reward > 1e-6 else "none"


def stretches(passage: Passage) -> Iterator[tuple[str, Mark | None]]:
    position = 0
    for span in passage.spans:
        if span.start > position:
            yield passage.text[position : span.start], None
        yield passage.text[span.start : span.end], span.mark
        position = span.end
    if position < len(passage.text):
        yield passage.text[position:], None


def marks_in(piece: Passage | Table) -> list[Mark]:
    used = {part.mark for part in (piece.spans if isinstance(piece, Passage) else piece.rows)}
    return [mark for mark in SIGNS if mark in used]


def plot(curve: Curve) -> Plot:
    """The x axis is logarithmic. An answer beyond the curve is drawn at its edge."""
    known = [*curve.points, curve.gold]
    last = max(max(x for x, _ in known), 1)
    lowest = min(0.0, *(y for _, y in known))

    def place(x: float, y: float) -> tuple[float, float]:
        across = log1p(min(max(x, 0), last)) / log1p(last)
        down = (1 - min(max(y, lowest), 1)) / (1 - lowest)
        return round(LEFT + across * (RIGHT - LEFT), 1), round(TOP + down * (BOTTOM - TOP), 1)

    return Plot(
        line=" ".join("{},{}".format(*place(*point)) for point in sorted(known)),
        gold=place(*curve.gold),
        answer=place(*curve.answer) if curve.answer else None,
        x_ticks=[(place(x, 0)[0], str(x)) for x in (0, 1, 3, 6, 12, 24, 60, 120, 300, 1200) if x <= last],
        y_ticks=[(place(0, y)[1], number(y)) for y in (0, 0.5, 1)],
    )


def _trimmed(value: float, places: int) -> str:
    if abs(value) >= 1e15:
        return f"{value:.3g}" if isinstance(value, float) else str(value)[:15] + "…"
    text = f"{value:.{places}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text.replace("-", "−")
