"""Two models, task by task, with paired differences."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from lawbench_core.data import packs
from lawbench_core.data.download import obtainable
from lawbench_core.leaderboard import sheets
from lawbench_core.leaderboard.comparison import SIGNIFICANCE, Comparison, compare_entrants
from lawbench_core.leaderboard.entrants import Entrant
from lawbench_core.ui.jobs import Job, Jobs
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages.leaderboard.view import View, Viewing, download
from lawbench_core.wording import say

PATIENCE_SECONDS = 5
FRESH_SECONDS = 120  # for a reload, an export or another language

router = APIRouter()
_comparisons = Jobs[Comparison](in_turn=True)


@router.get("/leaderboard/compare")
def show(
    view: Viewing, a: str = "", b: str = "", kind: Annotated[str, Query(alias="format")] = ""
) -> Response:
    if not (a and b) and packs.STARTER in view.splits and not _has_data(view):
        view = View(view.request, view.suite, packs.STARTER, view.reading, view.upload)
    offered = [entrant for entrant in view.entrants if entrant.at_hand or entrant.key in (a, b)]
    first = view.entrant(a) if a else next(iter(offered), None)
    second = view.entrant(b) if b else next((other for other in offered if other is not first), None)
    job = None
    # Published models may have to be fetched and scored, so the visitor chooses them first.
    if first and second and ((a and b) or view.split == packs.STARTER):
        job = _compare(view, first, second)
        job.wait(None if kind else PATIENCE_SECONDS)
        if kind and job.result:
            language = language_of(view.request)
            names = say(first.label, language), say(second.label, language)
            return download(sheets.comparison_sheet(job.result, *names, kind, language), "comparison", kind)
    compared = job.result if job else None
    return view.render(
        "leaderboard/compare.html",
        offered=offered,
        sides=[first, second],
        job=job,
        compared=compared,
        significance=SIGNIFICANCE,
        reach=_reach(compared) if compared else 1,
    )


@router.get("/leaderboard/compare/progress")
def progress(view: Viewing, a: str = "", b: str = "") -> dict[str, object]:
    job = (
        _compare(view, view.entrant(a), view.entrant(b))
        if a and b
        else next(iter(_comparisons.under_way), None)
    )
    return job.state if job else {"done": 0, "total": 0, "finished": True}


def _compare(view: View, a: Entrant, b: Entrant) -> Job[Comparison]:
    work = partial(compare_entrants, a, b, view.scored_reading)
    return _comparisons.start((a.version, b.version, view.scored_reading), work, FRESH_SECONDS)


def _has_data(view: View) -> bool:
    suite = view.chosen
    return view.split not in suite.splits or all(
        map(obtainable, suite.data_files(suite.tasks[0].id, view.split))
    )


def _reach(compared: Comparison) -> float:
    """Half the width of the plot of differences."""
    ends = [end for own in compared.tasks for end in own.result.interval or (own.result.difference,)]
    return max(0.05, *map(abs, ends))
