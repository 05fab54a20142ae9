"""Upload answer files, and see what they scored."""

from fastapi import APIRouter, HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.responses import Response

from lawbench_core import catalog
from lawbench_core.answers.answer_sets import Part
from lawbench_core.data import spreadsheets
from lawbench_core.errors import InputError, excerpt
from lawbench_core.leaderboard import ranking
from lawbench_core.leaderboard import uploads as limits
from lawbench_core.leaderboard.uploads import Upload
from lawbench_core.ui.pages.leaderboard.frame import View, Viewing, render_board, uploads
from lawbench_core.ui.shell import redirect
from lawbench_core.wording import message

PATIENCE_SECONDS = 1.0

router = APIRouter()


@router.get("/leaderboard/upload")
def show(view: Viewing) -> Response:
    upload = view.uploaded
    finished = upload is not None and upload.finished.wait(PATIENCE_SECONDS)
    return render_board(
        view.request,
        "leaderboard/upload.html",
        "/leaderboard",
        view=view,
        finished=finished,
        limits=limits,
        tasks=ranking.TASKS,
        suffixes=spreadsheets.SUFFIXES,
    )


@router.post("/leaderboard/upload")
async def receive(request: Request) -> Response:
    parts, fields = await posted(request)
    upload = await run_in_threadpool(_start, request, parts, fields)
    query = {"split": upload.split, "reading": upload.reading or None, "upload": upload.token}
    return redirect(request, "/leaderboard/upload", **query)


@router.get("/leaderboard/upload/progress")
def progress(upload: str) -> dict[str, object]:
    found = uploads.get(upload)
    if found is None:
        raise HTTPException(404, message("board.upload.gone"))
    return {"done": found.done, "total": found.total, "finished": found.finished.is_set()}


@router.post("/leaderboard/upload/forget")
def forget(request: Request, upload: str) -> Response:
    uploads.forget(upload)
    return redirect(request, "/leaderboard/upload")


async def posted(request: Request) -> tuple[list[Part], dict[str, str]]:
    """The files and the other fields of an upload form."""
    # The parser's own limit on files is a higher one, and has no message for the visitor.
    async with request.form(max_fields=10) as form:
        fields = {name: value.strip() for name, value in form.items() if isinstance(value, str)}
        files = [file for file in form.getlist("files") if isinstance(file, UploadFile) and file.filename]
        if len(files) > limits.MAX_FILES:
            raise InputError("board.upload.too_many_files", limit=limits.MAX_FILES)
        parts = [Part(_base_name(file.filename or ""), await file.read()) for file in files]
    return parts, fields


def _start(request: Request, parts: list[Part], fields: dict[str, str]) -> Upload:
    view = View(request, fields.get("split") or "zero_shot", fields.get("reading", ""))
    task = catalog.get_task(fields["task"]).id if fields.get("task") else None
    return uploads.start(parts, excerpt(fields.get("model", "")), task, view.split, view.reading)


def _base_name(name: str) -> str:
    return excerpt(name.replace("\\", "/").rpartition("/")[2][-150:], 200)
