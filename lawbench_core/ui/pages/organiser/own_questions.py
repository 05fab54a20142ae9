"""The organiser's own questions: templates, the preview of an upload, and the packs made of them."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from lawbench_core import catalog
from lawbench_core.data import exports, packs
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.studies import question_sheets, rosters
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages.organiser import forms
from lawbench_core.ui.pages.organiser.frame import Posted, download, show
from lawbench_core.ui.shell import redirect

router = APIRouter()


@router.get("/organiser/template")
def template(
    request: Request, of: Literal["questions", "roster"] = "questions", kind: Literal["xlsx", "csv"] = "xlsx"
) -> Response:
    sheet = (question_sheets if of == "questions" else rosters).template(language_of(request))
    return download(exports.render(sheet, kind), f"{of}.{kind}", exports.MEDIA_TYPES[kind])


@router.get("/organiser/packs")
def own_packs(request: Request, installed: str = "") -> Response:
    return _page(request, installed=installed)


@router.post("/organiser/packs")
def upload(request: Request, form: Posted) -> Response:
    file, name, task = forms.upload(form), forms.text(form, "name"), forms.text(form, "task")
    shown: dict[str, Any] = {"file": file, "name": name, "task": task, "withhold": "withhold" in form}
    try:
        if not file:
            raise InputError("organiser.sheet.no_file")
        shown["read"] = read = question_sheets.read_questions(file.content, file.name, name, task)
        if forms.text(form, "action") == "install" or read.problems:
            pack = question_sheets.install(read, withheld="withhold" in form)
            return redirect(request, "/organiser/packs", installed=pack.name)
    except LawBenchError as error:
        shown |= forms.failed(error)
    return _page(request, **shown)


@router.post("/organiser/packs/remove")
def remove(request: Request, form: Posted) -> Response:
    packs.remove(forms.text(form, "name"))
    return redirect(request, "/organiser/packs")


@router.post("/organiser/packs/withhold")
def withhold(request: Request, form: Posted) -> Response:
    (packs.release if "release" in form else packs.withhold)(forms.text(form, "name"))
    return redirect(request, "/organiser/packs")


def _page(request: Request, **context: Any) -> Response:
    blank: dict[str, Any] = {"file": None, "name": "", "task": "", "read": None, "installed": ""}
    blank |= {"withhold": False, "is_withheld": packs.is_withheld}
    tasks = [task for task in catalog.tasks() if not catalog.suite_of(task.id).by_hand]
    return show(
        request, "organiser/packs.html", packs=question_sheets.installed(), tasks=tasks, **blank | context
    )
