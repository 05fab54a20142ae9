"""`lawbench leaderboard`: the published models, your runs and the trivial baselines."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lawbench_core.cli import terminal
from lawbench_core.cli.score import ReadingOption, report
from lawbench_core.errors import InputError
from lawbench_core.wording import say

if TYPE_CHECKING:
    from lawbench_core.leaderboard.ranking import BoardRow

OutOption = Annotated[
    Path | None, typer.Option("-o", "--out", help="Also write the table to a .csv, .xlsx, .md or .tex file.")
]


def register(app: typer.Typer) -> None:
    app.command()(leaderboard)


def leaderboard(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Further answer files or folders to add.")
    ] = None,
    split: Annotated[str, typer.Option(help="zero_shot, one_shot, starter or a pack.")] = "zero_shot",
    reading: ReadingOption = None,
    by_task: Annotated[bool, typer.Option("--by-task", help="Print a column for each task.")] = False,
    kind: Annotated[
        str | None, typer.Option("--format", help="Print csv, markdown or latex instead of a table.")
    ] = None,
    out: OutOption = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Rank the published models and your own runs on LawBench."""
    from lawbench_core.answers.batch import score_files
    from lawbench_core.answers.score_cache import score_cached
    from lawbench_core.data import exports
    from lawbench_core.leaderboard import entrants, sheets
    from lawbench_core.leaderboard.ranking import check_board, gather

    reading = check_board(split, reading)
    kind = kind and exports.kind_named(kind)
    if kind == "xlsx" or (kind and as_json):
        raise InputError("board.not_printable")
    out_kind = exports.kind_named(out.suffix) if out else ""
    own = entrants.runs(paths or (), split)
    with terminal.progress_bar() as progress:
        board = gather(
            split,
            reading,
            own.files,
            lambda files, read: score_files(files, read, progress, score_cached),
            progress,
        )
    failures = [*own.failures, *board.failures]
    report([*own.notes, *board.notes], failures)
    if as_json:
        notes = [*map(say, sheets.footnotes(board))]
        terminal.print_json({"split": split, "rows": [*map(_as_json, board.rows)], "notes": notes})
    elif kind:
        sys.stdout.buffer.write(exports.render(sheets.board_sheet(board, kind), kind))
    else:
        sheet = sheets.board_sheet(board, "text", by_task=by_task)
        terminal.print_table(
            sheet.columns, [["" if c is None else c for c in row] for row in sheet.rows], split
        )
        print(*sheet.notes, sep="\n")
    if out:
        exports.write(sheets.board_sheet(board, out_kind), out)
    if failures:
        raise typer.Exit(1)


def _as_json(row: "BoardRow") -> dict[str, object]:
    from lawbench_core.leaderboard.ranking import LEVELS, OVERALL

    tasks = {task.id: row.cells[task.id] for task in row.tasks}
    return {
        "model": say(row.name),
        "overall": row.overall,
        "scores": {task: cell.score for task, cell in tasks.items()},
        "levels": {level: row.cells[level].score for level in LEVELS if level in row.cells},
        "abstention_rate": row.cells[OVERALL].abstention_rate,
        "abstention_rates": {task: cell.abstention_rate for task, cell in tasks.items()},
        "intervals": {name: cell.interval for name, cell in row.cells.items() if cell.interval},
        "rank": row.rank,
        "kind": row.kind,
        "reading": row.reading,
        "marks": row.marks,
        "signatures": row.signatures,
    }
