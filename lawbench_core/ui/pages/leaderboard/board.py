"""The heat map of models and tasks, and its exports."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from lawbench_core.leaderboard import ranking, sheets
from lawbench_core.leaderboard.live_board import LiveBoards, Making
from lawbench_core.leaderboard.ranking import Board
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages.leaderboard import radar
from lawbench_core.ui.pages.leaderboard.frame import View, Viewing, download, render_board

PATIENCE_SECONDS = 1.5  # before the page is shown with what there is
EXPORT_PATIENCE_SECONDS = 60

router = APIRouter()
_boards = LiveBoards()


@router.get("/leaderboard")
def show(
    view: Viewing,
    sort: str = ranking.OVERALL,
    chart: Annotated[list[str] | None, Query()] = None,
    intervals: bool = False,
) -> Response:
    making = _making(view)
    finished = making.finished.wait(PATIENCE_SECONDS)
    board = _with_upload(view, making.board)
    return render_board(
        view.request,
        "leaderboard/board.html",
        "/leaderboard",
        view=view,
        board=_sorted(board, sort),
        sort=sort,
        intervals=intervals,
        making=None if finished else making,
        levels=ranking.LEVELS,
        browsable={c.key: c.tasks for c in view.field if c.kind != "published" or not board.only_best_five},
        radar=radar.draw(board.rows, chart or ()),
        radar_rows=radar.MAX_ROWS,
    )


@router.get("/leaderboard/progress")
def progress(view: Viewing) -> dict[str, object]:
    making = _boards.latest(view.split, _reading(view)) or _making(view)
    return {"done": making.done, "total": making.total, "finished": making.finished.is_set()}


@router.get("/leaderboard/export")
def export(view: Viewing, kind: Annotated[str, Query(alias="format")] = "csv") -> Response:
    making = _making(view)
    making.finished.wait(EXPORT_PATIENCE_SECONDS)
    sheet = sheets.board_sheet(_with_upload(view, making.board), kind, language_of(view.request))
    return download(sheet, f"leaderboard-{view.split}", kind)


def _reading(view: View) -> str:
    return view.reading_for(ranking.TASKS[0].id)


def _making(view: View) -> Making:
    ranking.check_board(view.split, None)
    return _boards.current(view.split, _reading(view), view.runs)


def _with_upload(view: View, board: Board) -> Board:
    return board.with_rows(view.uploaded.board_rows(board.split, board.reading)) if view.uploaded else board


def _sorted(board: Board, column: str) -> Board:
    """Marked rows stay below the others, whatever the column."""
    rows = sorted(
        board.rows, key=lambda r: (bool(r.marks), -r.cells[column].score if column in r.cells else 1)
    )
    return replace(board, rows=tuple(rows))
