"""A leaderboard or a comparison as a table to export or print. Scores are in points, from 0 to 100."""

from typing import TYPE_CHECKING

from lawbench_core import catalog
from lawbench_core.data.exports import Sheet
from lawbench_core.leaderboard.ranking import LEVELS, OVERALL, TASKS, Board, BoardRow, Cell
from lawbench_core.schema import Language, Message
from lawbench_core.wording import message, say

if TYPE_CHECKING:
    from lawbench_core.leaderboard.comparison import Comparison
    from lawbench_core.statistics.resampling import Difference

_FOR_SPREADSHEETS = ("csv", "xlsx")


def board_sheet(board: Board, kind: str, language: Language = "en", *, by_task: bool = True) -> Sheet:
    """Spreadsheets get numbers, with every interval and abstention rate; the rest get text to read."""
    titles = {OVERALL: say("board.overall", language)}
    titles |= {level: say(f"lawbench.level.{level}", language) for level in LEVELS}
    titles |= {task.id: task.id for task in TASKS if by_task}
    lead = [say(f"board.column.{column}", language) for column in ("rank", "model", "remarks")]
    abstained = say("board.column.abstained", language)
    if kind in _FOR_SPREADSHEETS:
        # A spreadsheet would take a bare 1-2 for a date.
        titles |= {task.id: f"{task.id} {say(task.name, language)}" for task in TASKS if by_task}
        extras = [say("board.column.low", language), say("board.column.high", language), abstained]
        columns = [*lead, *titles.values(), *(f"{t}: {extra}" for t in titles.values() for extra in extras)]
        rows = [
            _lead(row, language) + _numbers([row.cells.get(name) for name in titles]) for row in board.rows
        ]
    else:
        overall, *others = titles.values()
        columns = [*lead, overall, say("board.column.interval", language), abstained, *others]
        rows = [_lead(row, language) + _texts([row.cells.get(name) for name in titles]) for row in board.rows]
    return Sheet(columns, rows, board.split, [say(note, language) for note in footnotes(board)])


def footnotes(board: Board) -> list[Message]:
    published = [row for row in board.rows if row.kind == "published" and row.reading == "official"]
    applying = {
        "best_five": board.only_best_five,
        "citation": bool(published),
        "intervals": any(cell.interval for row in board.rows for cell in row.cells.values()),
        "unseen": any(row.cells[OVERALL].interval for row in published),
        "baselines": any(row.kind == "baseline" for row in board.rows),
        "samples": any(row.kind == "sample" for row in board.rows),
        "marks": any(row.marks for row in board.rows),
    }
    return [message(f"board.note.{note}") for note, applies in applying.items() if applies]


def comparison_sheet(comparison: "Comparison", a: str, b: str, language: Language = "en") -> Sheet:
    def row(name: str, result: "Difference", p: float) -> list[object]:
        low, high = map(signed, result.interval) if result.interval else ("–", "–")
        return [
            name,
            result.n,
            points(result.a),
            points(result.b),
            signed(result.difference),
            low,
            high,
            p_text(p),
        ]

    rows = [
        row(f"{own.task} {say(catalog.get_task(own.task).name, language)}", own.result, own.p)
        for own in comparison.tasks
    ]
    if len(rows) > 1:
        mean = say("board.compare.mean", language, count=len(rows))
        rows.append(row(mean, comparison.overall, comparison.overall.p))
    task, items, *rest = (
        say(f"board.column.{c}", language) for c in ("task", "items", "difference", "low", "high", "p")
    )
    return Sheet([task, items, a, b, *rest], rows, notes=[say("board.compare.method", language)])


def points(fraction: float | None) -> str:
    return "–" if fraction is None else f"{100 * fraction:.2f}"


def signed(fraction: float) -> str:
    return f"{100 * fraction:+z.2f}"


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _lead(row: BoardRow, language: Language) -> list[object]:
    kind = [message(f"board.kind.{row.kind}")] if row.kind in ("run", "upload", "baseline") else []
    return [row.rank, say(row.name, language), "; ".join(say(label, language) for label in kind + row.labels)]


def _numbers(cells: list[Cell | None]) -> list[object]:
    fractions: list[float | None] = [cell.score if cell else None for cell in cells]
    for cell in cells:
        fractions += [*(cell.interval or (None, None)), cell.abstention_rate] if cell else [None] * 3
    return [None if fraction is None else round(100 * fraction, 4) for fraction in fractions]


def _texts(cells: list[Cell | None]) -> list[object]:
    overall, *others = cells
    assert overall
    interval = "–".join(map(points, overall.interval)) if overall.interval else "–"
    scores = [points(cell.score if cell else None) for cell in others]
    return [points(overall.score), interval, points(overall.abstention_rate), *scores]
