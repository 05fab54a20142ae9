"""A board or a comparison as a table to export or print. Scores are in points, from 0 to 100.

A table names its split and reading: in its title, in a spreadsheet's last columns, and below a printed one.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from lawbench_core import catalog
from lawbench_core.data.exports import Best, Sheet
from lawbench_core.leaderboard.board import Board
from lawbench_core.leaderboard.rows import OVERALL, Cell, Lenient, Row
from lawbench_core.schema import Language, Message
from lawbench_core.wording import message, points, say, signed

if TYPE_CHECKING:
    from lawbench_core.leaderboard.comparison import Comparison
    from lawbench_core.statistics.resampling import Difference

_FOR_SPREADSHEETS = ("csv", "xlsx")
_LEAD = ("rank", "model", "remarks")

_Column = tuple[str, Sequence[object]]  # its title and its cells


def with_twins(rows: Sequence[Row]) -> Iterator[Row]:
    return (each for row in rows for each in (row, row.twin) if each)


def means_shown(board: Board) -> list[str]:
    """The levels, unless one has all the tasks."""
    levels = list(catalog.levels(board.suite.id))
    return levels if len(levels) > 1 and not board.tasks else []


def column_keys(board: Board) -> list[str]:
    """What a user calls each column, in the order of a printed table."""
    beside = [board.suite.lenient_reading or "", "gap"] if board.has_lenient else []
    scores = [*means_shown(board), *(task.id for task in board.suite.tasks if board.counts(task.id))]
    return [*_LEAD, OVERALL, "interval", *beside, "abstained", *scores, *board.rules.measures]


def board_sheet(board: Board, kind: str, language: Language = "en", *, by_task: bool = True) -> Sheet:
    """Spreadsheets get numbers, with every interval and abstention rate; the rest get text to read."""
    suite, split, keys = board.suite, catalog.split_name(board.split), column_keys(board)
    if board.columns:
        keys = [*board.columns] if "model" in board.columns else ["model", *board.columns]
        keys.sort(key=lambda key: key != "rank")
    elif not by_task:
        keys = [key for key in keys if all(key != task.id for task in suite.tasks)]
    rows = list(with_twins(board.rows) if board.shows("remarks") else board.rows)
    columns = [*(_numbers if kind in _FOR_SPREADSHEETS else _printed)(board, rows, keys, kind, language)]
    notes = [message("board.scale", suite=suite.name, split=split, reading=board.reading), *board.footnotes]
    cells = [list(row) for row in zip(*(own for _, own in columns), strict=True)]
    return Sheet(
        [title for title, _ in columns], cells, f"{split}-{board.reading}", [say(n, language) for n in notes]
    )


def _title(board: Board, key: str, kind: str, language: Language) -> str:
    suite = board.suite
    if key in board.names:
        return board.names[key]
    if task := next((task for task in suite.tasks if task.id == key), None):
        # A spreadsheet would take a bare 1-2 for a date.
        return f"{task.id} {say(task.name, language)}" if kind in _FOR_SPREADSHEETS else task.short_id
    names = {
        OVERALL: "board.overall",
        **{level: f"{suite.id}.level.{level}" for level in means_shown(board)},
        **{name: f"{suite.id}.measure.{name}" for name in board.rules.measures},
    }
    name = board.rules.reading_name(key) if key == suite.lenient_reading else names.get(key)
    return say(name or f"board.column.{key}", language)


def _printed(
    board: Board, rows: Sequence[Row], keys: Sequence[str], kind: str, language: Language
) -> Iterator[_Column]:
    def text(row: Row, key: str) -> object:
        cell, overall = row.cells.get(key), row.cells.get(OVERALL)
        if key in _LEAD:
            return _lead(board, row, key, language)
        if key == "interval":
            return "–".join(map(points, overall.interval)) if overall and overall.interval else "–"
        if key == "abstained":
            return points(overall.abstention_rate if overall else None)
        if key in (board.suite.lenient_reading, "gap"):
            return lenient_texts(row.lenient)[key == "gap"]
        if cell is None:
            return points(row.measures.get(key))
        figure = points(cell.score) + cell.differs
        return (f"*{figure}" if kind == "text" else Best(figure)) if _is_best(board, row, key) else figure

    return ((_title(board, key, kind, language), [text(row, key) for row in rows]) for key in keys)


def _numbers(
    board: Board, rows: Sequence[Row], keys: Sequence[str], kind: str, language: Language
) -> Iterator[_Column]:
    """What a printed table gives for the overall score alone, a spreadsheet gives for every score."""
    lenient, measures = board.suite.lenient_reading or "", board.rules.measures
    titles = {key: _title(board, key, kind, language) for key in keys}
    scores = [key for key in keys if key not in (*_LEAD, "interval", "abstained", lenient, "gap", *measures)]

    def of_cells(title: str, key: str, figure: Callable[[Cell], float | None]) -> _Column:
        return title, [_in_points(figure(row.cells[key])) if key in row.cells else None for row in rows]

    def further(*figures: tuple[str, str, Callable[[Cell], float | None]]) -> Iterator[_Column]:
        for key, (needs, name, figure) in product(scores, figures):
            if needs in keys:
                yield of_cells(f"{titles[key]}: {_title(board, name, kind, language)}", key, figure)

    yield from ((titles[k], [_lead(board, row, k, language) for row in rows]) for k in keys if k in _LEAD)
    yield from (of_cells(titles[key], key, lambda cell: cell.score) for key in scores)
    yield from further(
        ("interval", "low", lambda cell: cell.interval[0] if cell.interval else None),
        ("interval", "high", lambda cell: cell.interval[1] if cell.interval else None),
        ("abstained", "abstained", lambda cell: cell.abstention_rate),
    )
    yield from ((titles[k], [_in_points(row.measures.get(k)) for row in rows]) for k in keys if k in measures)
    yield from further(
        (lenient, lenient, lambda cell: cell.lenient.score if cell.lenient else None),
        ("gap", "gap", lambda cell: cell.lenient.gap if cell.lenient else None),
    )
    for key in scores if board.against else ():
        yield f"{titles[key]}: ↑↓", [row.cells[key].differs if key in row.cells else "" for row in rows]
    yield _title(board, "split", kind, language), [catalog.split_name(board.split)] * len(rows)
    yield _title(board, "reading", kind, language), [row.reading for row in rows]


def lenient_columns(board: Board, language: Language) -> list[str]:
    lenient = board.suite.lenient_reading
    if not lenient or not board.has_lenient:
        return []
    return [say(board.rules.reading_name(lenient), language), *_columns(language, "gap")]


def lenient_texts(lenient: Lenient | None) -> list[str]:
    return [points(lenient.score) + "†" * lenient.partial, signed(lenient.gap)] if lenient else ["–", "–"]


def comparison_sheet(compared: "Comparison", a: str, b: str, kind: str, language: Language = "en") -> Sheet:
    split = "+".join(compared.splits)
    scale = [split, compared.reading] if kind in _FOR_SPREADSHEETS else []

    def row(name: str, result: "Difference", p: float) -> list[object]:
        if kind == "xlsx":  # which would keep a figure that is written out as text
            fractions = result.a, result.b, result.difference, *(result.interval or (None, None))
            return [name, result.n, *map(_in_points, fractions), p, *scale]
        low, high = map(signed, result.interval) if result.interval else ("–", "–")
        sides = points(result.a), points(result.b)
        return [name, result.n, *sides, signed(result.difference), low, high, p_text(p), *scale]

    rows = [
        row(f"{own.task} {say(catalog.get_task(own.task).name, language)}", own.result, own.p)
        for own in compared.tasks
    ]
    if compared.averaged > 1:
        mean = say("board.compare.mean", language, count=compared.averaged)
        rows.append(row(mean, compared.overall, compared.overall.p))
    columns = [
        *_columns(language, "task", "items"),
        a,
        b,
        *_columns(language, "difference", "low", "high", "p"),
    ]
    columns += _columns(language, "split", "reading") if scale else []
    suite = catalog.suite_of(compared.tasks[0].task).name
    named = say("board.scale", language, suite=suite, split=split, reading=compared.reading)
    notes = [
        named,
        " ".join(say(own, language) for own in compared.asides),
        say("board.compare.method", language),
    ]
    return Sheet(columns, rows, f"{split}-{compared.reading}", [note for note in notes if note])


def remarks(board: Board, row: Row) -> list[Message]:
    """All that a reader has to know beside the row's figures."""
    if row.has_all_tasks:
        found = [*row.flaws, *row.labels]
    else:
        found = [row.standing, *row.labels] if row.rank else row.marks
    found += [row.provenance] if row.provenance else []
    differs = row.reading != board.reading or row.reading == board.suite.lenient_reading
    return [*found, board.rules.reading_name(row.reading)] if differs else found


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _in_points(fraction: float | None) -> float | None:
    return None if fraction is None else round(100 * fraction, 4)


def _columns(language: Language, *names: str) -> list[str]:
    return [say(f"board.column.{name}", language) for name in names]


def _lead(board: Board, row: Row, key: str, language: Language) -> object:
    if key == "rank":  # a row with fewer tasks has one only where no row shown has more
        has_most = board.marks_best and all(
            row.counted_scores.keys() >= own.counted_scores.keys() for own in board.rows
        )
        return row.rank if row.has_all_tasks or has_most else None
    if key == "model":
        return board.names.get(row.key) or say(row.name, language)
    kind = [] if row.kind in ("published", "sample") else [message(f"board.kind.{row.kind}")]
    return "; ".join(say(remark, language) for remark in kind + remarks(board, row))


def _is_best(board: Board, row: Row, column: str) -> bool:
    """As printed, so that rows which look equal are marked alike."""

    def figure(own: Row) -> float | None:
        cell = own.cells.get(column)
        whole = cell and (own.has_all_tasks or not cell.partial)
        return round(100 * cell.score, 2) if cell and whole and own.rank else None

    if not board.marks_best or (ours := figure(row)) is None:
        return False
    return all(theirs is None or theirs <= ours for theirs in map(figure, board.rows))
