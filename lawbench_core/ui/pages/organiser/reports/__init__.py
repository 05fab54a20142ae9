"""Reports, exports, the projector, the planner and the demonstration class."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from lawbench_core import catalog, workers
from lawbench_core.errors import LawBenchError
from lawbench_core.studies import grading, lookup
from lawbench_core.studies.analysis import demonstration, exports, planning, report, spread
from lawbench_core.studies.analysis.outcomes import Grader
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages.organiser import forms, sources
from lawbench_core.ui.pages.organiser.frame import StudyInPath, download, show
from lawbench_core.ui.pages.organiser.reports import documents
from lawbench_core.ui.shell import redirect

router = APIRouter(prefix="/organiser")


@router.get("/studies/{study_id}/report")
def report_page(request: Request, study: StudyInPath, reading: str | None = None) -> Response:
    context = documents.context(workers.run(report.build, study.id, reading), language_of(request))
    return show(request, "reports/report.html", status_code=200, tab="report", **context)


@router.get("/studies/{study_id}/report/{kind}")
def report_file(
    request: Request,
    study: StudyInPath,
    kind: Literal["html", "svg", "tex", "md"],
    reading: str | None = None,
) -> Response:
    file = documents.file(workers.run(report.build, study.id, reading), kind, language_of(request))
    return download(file.content, file.name, file.media_type)


@router.get("/studies/{study_id}/export")
def export_page(request: Request, study: StudyInPath, reading: str | None = None) -> Response:
    return show(
        request, "reports/export.html", study=study, tab="export", reading=Grader(study, reading).reading
    )


@router.get("/studies/{study_id}/export/{table}.{kind}")
def export_file(
    request: Request, study: StudyInPath, table: str, kind: str, reading: str | None = None
) -> Response:
    file = workers.run(exports.export, study.id, table, kind, reading, language_of(request))
    return download(file.content, file.name, file.media_type)


@router.get("/studies/{study_id}/projector")
def projector(
    request: Request, study: StudyInPath, item: int | None = None, reveal: bool = False, live: bool = False
) -> Response:
    shown = (study.counted_items or study.items)[0] if item is None else lookup.item(study, item)
    return show(
        request,
        "reports/bars.html" if live else "reports/projector.html",
        study=study,
        tab="projector",
        shown=shown,
        revealed=reveal,
        by_hand=grading.by_hand(shown),
        spread=spread.spread_of(study, shown, revealed=reveal),
    )


@router.get("/plan")
def plan(
    request: Request,
    task: Annotated[list[str] | None, Query()] = None,
    width: float | None = None,
    items_per_person: int = 30,
    split: str = "",
) -> Response:
    page = partial(
        show,
        request,
        "reports/plan.html",
        suites=catalog.suites(),
        sources=sources.sources(),
        planning=planning,
        chosen=task or [],
        width=15 if width is None else width,
        load=items_per_person,
        split=split,
    )
    try:
        planned = None if width is None else planning.plan(task or [], width, items_per_person, split or None)
    except LawBenchError as error:
        return page(plan=None, **forms.failed(error))
    return page(plan=planned)


@router.post("/demo")
def demo(request: Request) -> Response:
    return redirect(request, f"/organiser/studies/{demonstration.open_demonstration().id}/report")
