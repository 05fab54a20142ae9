"""Two models, task by task, with paired differences."""

import threading
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from lawbench_core import catalog
from lawbench_core.answers.answer_sets import TaskResult
from lawbench_core.answers.batch import Outcome
from lawbench_core.data import packs
from lawbench_core.data.download import obtainable
from lawbench_core.errors import DataUnavailable, LawBenchError
from lawbench_core.leaderboard import sheets
from lawbench_core.leaderboard.comparison import SIGNIFICANCE, Comparison, compare
from lawbench_core.leaderboard.item_view import Contender
from lawbench_core.suites.lawbench import files
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages.leaderboard.frame import View, Viewing, download, render_board
from lawbench_core.wording import say

router = APIRouter()
_one_at_a_time = threading.Lock()  # a comparison can take seconds, and the playground shares the cores
_progress = {"done": 0, "total": 0}  # of the comparison under way


@router.get("/leaderboard/compare")
def show(
    view: Viewing, a: str = "", b: str = "", suite: str = "", kind: Annotated[str, Query(alias="format")] = ""
) -> Response:
    if not (a and b) and not _has_data(view):
        view = View(view.request, packs.STARTER, view.reading, view.upload)
    offered = [contender for contender in view.field if contender.at_hand or contender.key in (a, b)]
    first = view.contender(a) if a else next(iter(offered), None)
    second = view.contender(b) if b else next((other for other in offered if other is not first), None)
    outcome = Outcome()
    # Published models may have to be fetched and scored, so the visitor chooses them first.
    wanted = bool(a and b) or view.split == packs.STARTER
    compared = _compare(view, first, second, suite, outcome) if wanted and first and second else None
    if kind and compared and first and second:
        language = language_of(view.request)
        names = say(first.name, language), say(second.name, language)
        return download(sheets.comparison_sheet(compared, *names, language), "comparison", kind)
    return render_board(
        view.request,
        "leaderboard/compare.html",
        "/leaderboard",
        view=view,
        offered=offered,
        suite=suite or None,
        sides=[first, second],
        compared=compared,
        significance=SIGNIFICANCE,
        reach=_reach(compared) if compared else 1,
        failures=outcome.failures,
        notes=[
            note for result in outcome.results for note in result.notes if note.key == "results.chat_template"
        ],
    )


@router.get("/leaderboard/compare/progress")
async def progress() -> dict[str, int]:
    return dict(_progress)


def _has_data(view: View) -> bool:
    return view.split not in files.SPLITS or obtainable(files.data_file("1-1", view.split))


def _compare(view: View, a: Contender, b: Contender, suite: str, outcome: Outcome) -> Comparison | None:
    with _one_at_a_time:
        try:
            both = [task for task in catalog.tasks() if task.id in a.tasks and task.id in b.tasks]
            shared = [
                task.id for task in both if task.suite == (suite or both[0].suite)
            ]  # a pack has several
            _progress.update(done=0, total=2 * len(shared))
            first, second = (_results(view, contender, shared, outcome) for contender in (a, b))
            return compare(first, second)
        except LawBenchError as error:
            outcome.failures.append(error.message)
            return None
        finally:
            _progress.update(done=0, total=0)


def _results(view: View, contender: Contender, tasks: list[str], outcome: Outcome) -> list[TaskResult]:
    own = Outcome()
    for task in tasks:
        own.add(contender.results(task, view.reading_for(task)))
        _progress["done"] += 1
        if own.failures and contender.kind == "published":  # the other downloads would fail too
            raise DataUnavailable("results.at", place=contender.model, cause=own.failures[0])
    outcome.add(own)
    return own.results


def _reach(compared: Comparison) -> float:
    """Half the width of the plot of differences."""
    ends = [end for own in compared.tasks for end in own.result.interval or (own.result.difference,)]
    return max(0.05, *map(abs, ends))
