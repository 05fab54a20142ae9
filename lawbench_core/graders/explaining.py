"""Pieces of evidence that many metrics share."""

from collections.abc import Iterable, Sequence
from itertools import islice, repeat

from lawbench_core.metrics.sets import Overlap
from lawbench_core.schema import Formula, Mark, Message, Row, Span, Table
from lawbench_core.wording import message

MAX_ROWS = 200
MAX_CELL_LENGTH = 300


def figure(number: float) -> str:
    return f"{number:.3f}".rstrip("0").rstrip(".")


def overlap_parts(overlap: Overlap) -> dict[str, float]:
    return {"precision": overlap.precision, "recall": overlap.recall, "f1": overlap.f1}


def overlap_formula(overlap: Overlap) -> Formula:
    shared = figure(overlap.shared)
    return Formula(
        message("grading.formula"),
        f"P = {shared} / {overlap.answered} = {figure(overlap.precision)}\n"
        f"R = {shared} / {overlap.expected} = {figure(overlap.recall)}\n"
        f"F = 2PR / (P + R) = {figure(overlap.f1)}",
    )


def table(title: Message, columns: Sequence[str], rows: Iterable[Row]) -> Table:
    """A table of bounded size, however long the answer. Columns are keys of assets/text."""
    remaining = iter(rows)
    shown = list(map(_shortened, islice(remaining, MAX_ROWS)))
    if more := sum(1 for _ in remaining):
        shown.append(Row((message("grading.more_rows", count=more), *[""] * (len(columns) - 1))))
    return Table(title, tuple(map(message, columns)), tuple(shown))


def joined_spans(ranges: Iterable[tuple[int, int]], mark: Mark) -> tuple[Span, ...]:
    """Ranges in order, with neighbours made one."""
    starts: list[int] = []
    ends: list[int] = []
    for start, end in ranges:
        if ends and ends[-1] == start:
            ends[-1] = end
        elif start < end:
            starts.append(start)
            ends.append(end)
    return tuple(map(Span, starts, ends, repeat(mark)))


def _shortened(row: Row) -> Row:
    for place, cell in enumerate(row.cells):
        if isinstance(cell, str) and len(cell) > MAX_CELL_LENGTH:
            row = Row((*row.cells[:place], cell[:MAX_CELL_LENGTH] + "…", *row.cells[place + 1 :]), row.mark)
    return row
