"""The record of what the organiser changed in a study, undoing it, and Regrade."""

from typing import Any

from fastapi import APIRouter, Request, Response

from lawbench_core import workers
from lawbench_core.errors import LawBenchError
from lawbench_core.studies import change_log, changes, regrading
from lawbench_core.studies.records import Study
from lawbench_core.ui.pages.organiser import forms
from lawbench_core.ui.pages.organiser.frame import Posted, StudyInPath, show
from lawbench_core.ui.shell import redirect

router = APIRouter(prefix="/organiser/studies/{study_id}")


@router.get("/changes")
def record(request: Request, study: StudyInPath, page: int = 1) -> Response:
    return _page(request, study, page)


@router.post("/changes/{number}/undo")
def undo(request: Request, study: StudyInPath, number: int, form: Posted) -> Response:
    try:
        changes.undo(study.id, number, whole="whole" in form)
    except LawBenchError as error:
        return _page(request, study, 1, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}/changes")


@router.get("/regrade")
def preview(request: Request, study: StudyInPath) -> Response:
    return _regrade_page(request, study, _plan(study, None))


@router.post("/regrade")
def regrade(request: Request, study: StudyInPath, form: Posted) -> Response:
    """With a grade book and no seal, this only shows what would change."""
    file, plan = forms.upload(form), None
    try:
        plan = _plan(study, file)
        if "seal" not in form:
            return _regrade_page(request, study, plan, file)
        regrading.apply(plan, forms.text(form, "seal"))
    except LawBenchError as error:
        shown = (plan, file) if plan else (_plan(study, None), None)
        return _regrade_page(request, study, *shown, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}/{'changes' if plan.differences else 'regrade'}")


def _plan(study: Study, file: forms.Upload | None) -> regrading.Plan:
    if file:
        return regrading.by_grade_book(study.id, file.content, file.name)
    return workers.run(regrading.by_todays_scorer, study.id)


def _regrade_page(
    request: Request, study: Study, plan: regrading.Plan, file: forms.Upload | None = None, **context: Any
) -> Response:
    return show(request, "organiser/regrade.html", study=study, tab="items", plan=plan, file=file, **context)


def _page(request: Request, study: Study, page: int, **context: Any) -> Response:
    rows = forms.page_of(change_log.history(study.id), page, 100)
    return show(request, "organiser/changes.html", study=study, tab="items", page=rows, **context)
