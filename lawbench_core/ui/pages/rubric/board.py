"""The leaderboard's tab for rubrics. On the host's own machine it also downloads tasks and takes marks."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from starlette.datastructures import FormData
from starlette.responses import HTMLResponse, RedirectResponse

from lawbench_core import access, catalog
from lawbench_core.answers.stored import sample_label
from lawbench_core.data.sources import public_files
from lawbench_core.errors import LawBenchError, Withheld
from lawbench_core.schema import Message
from lawbench_core.suites.rubric import agreement, breakdown, files, kept_grades, marks, sample_grades
from lawbench_core.suites.rubric.kept_grades import Graded, Grades
from lawbench_core.ui import rubric_views
from lawbench_core.ui.listening import is_local
from lawbench_core.ui.pages.leaderboard.frame import View, render_board
from lawbench_core.ui.pages.rubric import plot
from lawbench_core.ui.shell import NavEntry, redirect

BOARD = NavEntry("/leaderboard/rubric", "rubric.name", 30)
router = APIRouter()


async def _hosts_form(request: Request) -> FormData:
    """Only from this machine, and not from another site that is open in its browser."""
    origin = request.headers.get("origin")
    if not is_local(request) or (origin and origin.partition("://")[2] != request.headers.get("host")):
        raise Withheld("rubric.wrong.not_local")
    return await request.form()


HostsForm = Annotated[FormData, Depends(_hosts_form)]


@router.get(BOARD.path)
def show_board(request: Request) -> HTMLResponse:
    stored: list[Grades] = []
    problems: list[Message] = []
    for path in kept_grades.stored_files():
        try:
            stored.append(kept_grades.read(path))
        except LawBenchError as error:
            problems.append(error.message)
    reports = [
        breakdown.report(replace(grades, items=shown))
        for grades in stored or sample_grades.grades()
        if (shown := tuple(item for item in grades.items if access.is_open(item.example)))
    ]
    public = [
        (split, files.is_fetched(split), sum(file.size or 0 for file in public_files(split).values()) / 1e6)
        for split in files.VERSIONS
    ]
    return render_board(
        request,
        "rubric/board.html",
        BOARD.path,
        by_split=breakdown.ranked(reports),
        samples=not stored,
        sample_label=sample_label,
        problems=problems,
        public=public,
        local=is_local(request),
        plot=plot,
        sentences=agreement.sentences,
        split_name=View.split_name,
    )


@router.post(f"{BOARD.path}/fetch")
def fetch(request: Request, form: HostsForm) -> RedirectResponse:
    if (split := str(form.get("split"))) not in files.VERSIONS:
        raise HTTPException(404)
    files.fetch(split)
    return redirect(request, "/", task="rubric", split=split)


@router.get(f"{BOARD.path}/answer")
def show_answer(request: Request, grades: str, id: str, saved: bool = False) -> HTMLResponse:
    stored = _stored(grades)
    found, item = _answer(stored or [s for s in sample_grades.grades() if s.name == grades], id)
    example = item.example
    with suppress(LawBenchError):  # without its pack or download, the task is shown with no documents
        example = replace(example, documents=())
        example = replace(catalog.find_example(id), gold=example.gold)
    following = found.items[found.items.index(item) + 1 :]
    return render_board(
        request,
        "rubric/answer.html",
        BOARD.path,
        grades=found,
        sheet=rubric_views.sheet(example, item.answer or "", item.graders),
        following=next((other.example.id for other in following if other.answer is not None), None),
        sample=None if stored else sample_label(found.model),
        local=bool(stored) and is_local(request),
        saved=saved,
    )


@router.post(f"{BOARD.path}/answer")
def mark_answer(request: Request, grades: str, id: str, form: HostsForm) -> RedirectResponse:
    _, item = _answer(_stored(grades), id)
    kept_grades.override(grades, id, marks.to_json(marks.from_form(item.rubric, form)))
    return redirect(request, f"{BOARD.path}/answer", grades=grades, id=id, saved=1)


def _stored(name: str) -> list[Grades]:
    return [kept_grades.read(path) for path in kept_grades.stored_files() if path.stem == name]


def _answer(candidates: list[Grades], item_id: str) -> tuple[Grades, Graded]:
    for grades in candidates:
        for item in grades.items:
            if item.example.id == item_id and item.answer is not None:
                access.require_open(item.example)
                return grades, item
    raise HTTPException(404)
