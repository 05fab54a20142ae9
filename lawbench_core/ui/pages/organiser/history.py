"""The record of what the organiser changed in a study, and undoing it."""

from typing import Any

from fastapi import APIRouter, Request, Response

from lawbench_core.errors import LawBenchError
from lawbench_core.studies.records import Study
from lawbench_core.ui.pages.organiser import forms
from lawbench_core.ui.pages.organiser.frame import StudyInPath, show
from lawbench_core.ui.shell import redirect

router = APIRouter(prefix="/organiser/studies/{study_id}/changes")


@router.get("")
def record(request: Request, study: StudyInPath, page: int = 1) -> Response:
    return _page(request, study, page)


@router.post("/{number}/undo")
def undo(request: Request, study: StudyInPath, number: int) -> Response:
    from lawbench_core.studies import changes

    try:
        changes.undo(study.id, number)
    except LawBenchError as error:
        return _page(request, study, 1, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}/changes")


def _page(request: Request, study: Study, page: int, **context: Any) -> Response:
    from lawbench_core.studies import changes

    rows = forms.page_of(changes.history(study.id), page, 100)
    return show(request, "organiser/changes.html", study=study, tab="items", page=rows, **context)
