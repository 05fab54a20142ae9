"""Scores for a visitor's own ticks, and a model's answer beside its rubric, which the host may mark."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from pydantic import BaseModel, Field
from starlette.datastructures import FormData
from starlette.responses import HTMLResponse, RedirectResponse, Response

from lawbench_core import access, scoring
from lawbench_core.errors import Withheld
from lawbench_core.leaderboard import entrants
from lawbench_core.leaderboard.entrants import Entrant
from lawbench_core.results.answer_sets import Answer
from lawbench_core.schema import MANUAL, ItemId
from lawbench_core.suites.rubric import files, marking, marks
from lawbench_core.suites.rubric.grades import graders_of, name_of, override
from lawbench_core.suites.rubric.marks import Marks
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import TASK, from_gold
from lawbench_core.ui import items
from lawbench_core.ui.language import language_of
from lawbench_core.ui.listening import is_local
from lawbench_core.ui.pages.leaderboard.view import View
from lawbench_core.ui.shell import fragment, redirect

_BOARD = "/leaderboard/rubric"

router = APIRouter()


class Ticked(BaseModel):
    id: str
    answer: str = Field(max_length=scoring.MAX_ANSWER_LENGTH)
    fields: dict[str, str]
    judged: dict[str, object] | None = None


@router.post("/rubric/marks")
def score_marks(request: Request, ticked: Ticked) -> HTMLResponse:
    """Nothing is kept, so the judge's marks may come back from the page."""
    example = items.open_example(ticked.id)
    rubric = from_gold(example.gold)
    judged = marks.from_json(rubric, ticked.judged) if ticked.judged else None
    sheet = marking.sheet(example, ticked.answer, Graders(judged, marks.from_form(rubric, ticked.fields)))
    return HTMLResponse(fragment("rubric/scores.html", language_of(request), sheet=sheet))


async def _hosts_form(request: Request) -> FormData:
    """Only from this machine, and not from another site that is open in its browser."""
    origin = request.headers.get("origin")
    if not is_local(request) or (origin and origin.partition("://")[2] != request.headers.get("host")):
        raise Withheld("rubric.wrong.not_local")
    return await request.form()


HostsForm = Annotated[FormData, Depends(_hosts_form)]


@router.post(f"{_BOARD}/fetch")
def fetch(request: Request, form: HostsForm) -> RedirectResponse:
    if (split := str(form.get("split"))) not in files.VERSIONS:
        raise HTTPException(404)
    files.fetch(split)
    return redirect(request, "/", task=TASK.id, split=split)


@router.get(f"{_BOARD}/answer")
def show_answer(
    request: Request, grades: str, id: str, upload: str = "", saved: bool = False
) -> HTMLResponse:
    view = View(request, TASK.suite, ItemId.parse(id).split, upload=upload)
    return _answer_page(view, *_answer(view, grades, id), saved=saved)


@router.post(f"{_BOARD}/answer")
def mark_answer(request: Request, grades: str, id: str, form: HostsForm, upload: str = "") -> Response:
    view = View(request, TASK.suite, ItemId.parse(id).split, upload=upload)
    entrant, item, following = _answer(view, grades, id)
    wanted = entrant.key, view.split, item.example.task
    row = next(
        (r for r in view.submitted if (entrants.key_of(r.owner, r.model), r.split, r.task) == wanted), None
    )
    if row is None:
        raise HTTPException(404)
    graders, action = graders_of(item), form.get("action")
    earlier = {"clear": None, **{f"undo:{n}": before for n, (_, before) in enumerate(graders.history)}}
    if action in earlier:
        override(row, id, earlier[str(action)])
    else:
        ticks = marks.from_form(from_gold(item.example.gold), form)
        if action != "next" or _ticked(ticks) != _ticked(graders.marks or Marks()):
            if not any(_ticked(ticks)) and action != "zero":
                return _answer_page(view, entrant, item, following, blank=True)
            override(row, id, ticks)
    onward = {"id": following} if action == "next" and following else {"id": id, "saved": 1}
    return redirect(request, f"{_BOARD}/answer", grades=grades, upload=upload or None, **onward)


def _ticked(own: Marks) -> tuple[object, ...]:
    """What a form can say of some marks."""
    counts = ({name: count for name, count in part.items() if count} for part in (own.awarded, own.penalties))
    return own.sourced, *counts


def _answer_page(
    view: View,
    entrant: Entrant,
    item: Answer,
    following: str | None,
    saved: bool = False,
    blank: bool = False,
) -> HTMLResponse:
    graders, text = graders_of(item), item.text or ""
    states = [*(before for _, before in graders.history), graders.person]
    values = [own and Graders(person=own).score(item.example, text).value for own in states]
    return view.render(
        "rubric/answer.html",
        entrant=entrant,
        sheet=marking.sheet(item.example, text, graders),
        answer_key=item.key,
        following=following,
        local=entrant.kind != "sample" and is_local(view.request),
        saved=saved,
        blank=blank,
        history=[(n, at, values[n], values[n + 1]) for n, (at, _) in enumerate(graders.history)],
    )


def _answer(view: View, name: str, item_id: str) -> tuple[Entrant, Answer, str | None]:
    """With the id of the answer after it. `name` is an entrant's key, or the name in its report."""
    task = ItemId.parse(item_id).task
    for entrant in view.entrants:
        if task in entrant.tasks and name in (entrant.key, name_of(entrant.model, entrant.split)):
            given = [
                answer for answer in entrant.answers(task, MANUAL).answers.answers if answer.text is not None
            ]
            for position, item in enumerate(given, 1):
                if item.key == item_id:
                    access.require_open(item.example)
                    return entrant, item, given[position].key if given[position:] else None
    raise HTTPException(404)
