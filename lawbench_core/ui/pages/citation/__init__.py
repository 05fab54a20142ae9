"""The leaderboard's tab for the citation suite."""

from fastapi import APIRouter, HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response

from lawbench_core.answers.answer_sets import Part
from lawbench_core.answers.stored import sample_label
from lawbench_core.data import spreadsheets
from lawbench_core.errors import InputError, excerpt
from lawbench_core.leaderboard import uploads as limits
from lawbench_core.schema import Message
from lawbench_core.suites.citation import SUITE
from lawbench_core.suites.citation.files import SPLIT
from lawbench_core.suites.citation.results import board, entries, floors, published, result_file
from lawbench_core.suites.citation.tasks import CATEGORIES
from lawbench_core.ui.pages.citation import shared_rows
from lawbench_core.ui.pages.citation.visit import Visit, Visiting, previews
from lawbench_core.ui.pages.leaderboard.frame import View, render_board, uploads
from lawbench_core.ui.pages.leaderboard.upload import PATIENCE_SECONDS, posted
from lawbench_core.ui.shell import NavEntry, redirect
from lawbench_core.wording import message

BOARD = NavEntry("/leaderboard/citation", "citation.name", 20)
BODY_LIMITS = {BOARD.path: limits.MAX_BYTES}

router = APIRouter()


@router.get(BOARD.path)
def show(request: Request, visit: Visiting) -> Response:
    return _page(request, visit)


@router.post(BOARD.path)
async def receive(request: Request) -> Response:
    parts, fields = await posted(request)
    try:
        token = await run_in_threadpool(_take, parts, fields)
    except InputError as error:
        return await run_in_threadpool(_page, request, Visit(), error.message)
    return redirect(request, BOARD.path, upload=token)


@router.get(f"{BOARD.path}/result.json")
def download(visit: Visiting, number: int = 0) -> Response:
    if not 0 <= number < len(visit.results):
        raise HTTPException(404, message("board.upload.gone"))
    headers = {"Content-Disposition": 'attachment; filename="result.json"', "Cache-Control": "no-store"}
    return JSONResponse(result_file.dump(visit.results[number]), headers=headers)


def _take(parts: list[Part], fields: dict[str, str]) -> str:
    if entries.are_results(parts):
        return previews.add(parts)
    task = fields.get("task") if fields.get("task") in CATEGORIES else None
    return uploads.start(parts, excerpt(fields.get("model", "")), task, SPLIT, "").token


def _page(request: Request, visit: Visit, error: Message | None = None) -> Response:
    scoring = visit.answers is not None and not visit.answers.finished.wait(PATIENCE_SECONDS)
    own = [] if scoring else visit.results
    replaced = {shared_rows.row_id(result) for result in own}
    shared = [result for row, result in shared_rows.rows().items() if row not in replaced]
    page = render_board(
        request,
        "citation/board.html",
        BOARD.path,
        visit=visit,
        scoring=scoring,
        own=own,
        error=error,
        boards=board.boards([*shared, *entries.scored_here(), *own]),
        tasks=SUITE.tasks,
        floors=floors.by_the_ladders(),
        published=published.published(),
        split_name=View.split_name,
        sample_label=sample_label,
        limits=limits,
        suffixes=spreadsheets.SUFFIXES,
    )
    page.status_code = 400 if error else 200
    return page
