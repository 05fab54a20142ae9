"""A paper's table: some rows of a board, under names of one's own, tested against one of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lawbench_core import catalog
from lawbench_core.errors import InputError, excerpt, some
from lawbench_core.leaderboard import comparison, entrants, sheets
from lawbench_core.leaderboard.board import Board
from lawbench_core.leaderboard.rows import OVERALL, Row
from lawbench_core.results import submissions
from lawbench_core.results.answer_sets import TaskResult
from lawbench_core.results.batch import score_files
from lawbench_core.results.file_scoring import with_options
from lawbench_core.results.score_cache import score_cached
from lawbench_core.schema import Message, Progress
from lawbench_core.wording import message, say


def only(board: Board, names: Sequence[str], paths: Sequence[Path]) -> Board:
    """With just the rows that have these names or folders, and those from these paths."""

    def is_under(row: Row, place: Path) -> bool:
        if row.kind != "run":
            return row.origin == f"{submissions.SHARED}:{place}"
        folder = Path(row.origin).resolve()
        return folder == place.parent.resolve() if place.is_file() else folder.is_relative_to(place.resolve())

    named = {row.key for name in names for row in _called(board, name)}
    return board.among(
        [row for row in board.rows if row.key in named or any(is_under(row, p) for p in paths)]
    )


def with_columns(board: Board, names: Sequence[str]) -> Board:
    known, columns = sheets.column_keys(board), [catalog.task_id(name, board.suite.id) for name in names]
    if unknown := [column for column in columns if column not in known]:
        raise InputError("board.no_such_column", name=excerpt(unknown[0]), known=", ".join(known))
    return replace(board, columns=tuple(dict.fromkeys(columns)))


def renamed(board: Board, pairs: Sequence[str]) -> Board:
    """Each pair is OLD=NEW, where OLD is a column or a row."""
    names = {}
    for pair in pairs:
        old, _, new = map(str.strip, pair.partition("="))
        if not new:
            raise InputError("board.bad_rename", given=excerpt(pair))
        column = catalog.task_id(old, board.suite.id)
        names[column if column in sheets.column_keys(board) else _one(board, old).key] = new
    return replace(board, names=names)


def tested(board: Board, name: str, paths: Sequence[Path], progress: Progress, *, vote: bool) -> Board:
    """Each other row's cells say whether they differ from the named row's, as `compare` would find."""
    against, notes = _one(board, name), list[Message]()
    files = with_options(
        entrants.runs([path for path in paths if _has_run(board, path)], board.split, board.suite.id).files,
        vote=vote,
    )
    everyone = entrants.everyone(board.suite, board.split, (), submissions.listed(submissions.PUBLIC))

    def results(row: Row) -> list[TaskResult]:
        runs = [file for file in files if file.origin == row.origin and board.counts(file.task)]
        stored = [
            (one, task) for one in everyone if one.key == row.key for task in one.tasks if task in row.cells
        ]
        outcome = score_files(runs, board.reading, progress, score_cached)
        outcome.add(entrants.results_of(stored, board.reading, progress))
        notes.extend(outcome.failures)
        return [
            r
            for r in outcome.results
            if (r.model, r.split) == (row.model, board.split) and r.task in row.cells
        ]

    def marked(row: Row) -> Row:
        try:
            compared = comparison.compare(results(row), theirs)
        except InputError as error:
            notes.append(message("results.at", place=row.name, cause=error.message))
            return row
        notes.extend(compared.notes)
        tests = {one.task: (one.result.difference, one.p) for one in compared.tasks}
        if board.rules.overall_is_mean:
            tests[OVERALL] = compared.overall.difference, compared.overall.p
        for level in filter(board.shows, sheets.means_shown(board)):
            if mean := compared.levels.get(level):
                tests[level] = mean.difference, mean.p
        arrows = {
            key: "↑" if gap > 0 else "↓" for key, (gap, p) in tests.items() if p < comparison.SIGNIFICANCE
        }
        return replace(
            row, cells={k: replace(cell, differs=arrows.get(k, "")) for k, cell in row.cells.items()}
        )

    theirs = results(against)
    rows = tuple(row if row is against else marked(row) for row in board.rows)
    return replace(board, rows=rows, against=against, notes=(*board.notes, *notes))


def _has_run(board: Board, path: Path) -> bool:
    """False for a file of figures, which has no answers to test."""
    return all(row.origin != f"{submissions.SHARED}:{path}" for row in board.rows)


def _called(board: Board, name: str) -> list[Row]:
    def is_called(row: Row) -> bool:
        in_folder = row.kind == "run" and Path(row.origin).resolve() == Path(name).resolve()
        return in_folder or name.casefold() in (row.model.casefold(), say(row.name).casefold())

    if not (found := list(filter(is_called, board.rows))):
        known = some([row.model for row in board.rows], 60)
        raise InputError("board.no_such_row", name=excerpt(name), split=board.split, known=known)
    return found


def _one(board: Board, name: str) -> Row:
    first, *others = _called(board, name)
    if others:
        raise InputError("board.several_rows", name=excerpt(name))
    return first
