"""Add an uploaded citation result to the board for everyone, or take one off."""

from fastapi import APIRouter, HTTPException, Request, Response

from lawbench_core.ui.pages.citation import BOARD, shared_rows
from lawbench_core.ui.pages.citation.visit import Visiting
from lawbench_core.ui.pages.organiser.frame import show
from lawbench_core.ui.shell import redirect
from lawbench_core.wording import message

router = APIRouter()


@router.get("/organiser/citation")
def rows(request: Request, visit: Visiting) -> Response:
    shared = shared_rows.rows()
    offered = [(result, shared_rows.row_id(result) in shared) for result in visit.results]
    return show(request, "citation/organiser.html", visit=visit, offered=offered, shared=shared)


@router.post("/organiser/citation/add")
def add(request: Request, visit: Visiting, number: int = 0) -> Response:
    if not 0 <= number < len(visit.results):
        raise HTTPException(404, message("board.upload.gone"))
    shared_rows.add(visit.results[number])
    return redirect(request, BOARD.path)


@router.post("/organiser/citation/remove")
def remove(request: Request, row: str = "") -> Response:
    shared_rows.remove(row)
    return redirect(request, "/organiser/citation")
