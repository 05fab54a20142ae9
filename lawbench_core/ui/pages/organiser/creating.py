"""The list of studies, their backup, and the making of a new one."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import yaml
from fastapi import APIRouter, Query, Request, Response
from starlette.datastructures import FormData, UploadFile

from lawbench_core import catalog
from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.law import notes
from lawbench_core.schema import Example
from lawbench_core.store import backup as backups
from lawbench_core.store import clock, snapshots
from lawbench_core.studies import definition_file, organising, selection
from lawbench_core.studies.definition import Definition, Preset
from lawbench_core.studies.records import Item
from lawbench_core.ui.pages.organiser import forms, rights, signing_in, sources, study_form
from lawbench_core.ui.pages.organiser.frame import Posted, StudyInPath, download, show
from lawbench_core.ui.shell import redirect

router = APIRouter()

PREVIEWED = 100


@router.get("/organiser/new")
def new_study(request: Request, preset: Preset = "class") -> Response:
    return _form_page(request, study_form.starting_values(preset, request.query_params))


@router.post("/organiser/new")
def create(request: Request, form: Posted) -> Response:
    action = forms.text(form, "action")
    if action == "redraw":
        form = FormData([(key, value) for key, value in form.multi_items() if key != "seed"])
    try:
        definition = study_form.definition_of(form)
        if action in {"preview", "redraw"}:
            seeded = [*form.multi_items(), ("seed", str(definition.seed))]
            return _form_page(request, FormData(seeded), preview=selection.choose_items(definition))
        if action == "download":
            return _definition_file(definition, "study")
        # The next page asks for what is still missing: the roster, or a yes to the risk of losing answers.
        ready = definition.join != "roster" and (not snapshots.at_risk() or "accept_risk" in form)
        study = organising.create(definition, opened=action != "draft" and ready)
    except LawBenchError as error:
        return _form_page(request, form, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}" + "/roster" * (definition.join == "roster"))


@router.get("/organiser/browse")
def browse(
    request: Request,
    task: str,
    split: str = "",
    words: str = "",
    page: int = 1,
    leave_out: Annotated[list[str] | None, Query()] = None,
) -> Response:
    """The part of the form that lists items to pick."""
    try:
        found = sources.search(task, split, words, leave_out or [])
    except LawBenchError as error:
        return show(request, "organiser/found.html", error=error.message)
    return show(request, "organiser/found.html", page=forms.page_of(found, page, 10))


@router.post("/organiser/definition")
def from_file(request: Request, form: Posted) -> Response:
    try:
        if not (file := forms.upload(form)):
            raise InputError("organiser.sheet.no_file")
        study = organising.create(sources.checked(definition_file.from_bytes(file.content, file.name)))
    except LawBenchError as error:
        return _home_page(request, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}")


@router.get("/organiser/studies/{study_id}/definition")
def to_file(study: StudyInPath) -> Response:
    return _definition_file(study.definition.model_copy(update={"deadline": study.deadline}), study.id)


@router.post("/organiser/studies/{study_id}/copy")
def copy(request: Request, study: StudyInPath, form: Posted) -> Response:
    twin = organising.copy(study.id, forms.text(form, "title"))
    return redirect(request, f"/organiser/studies/{twin.id}")


def _form_page(request: Request, values: FormData, preview: Sequence[Item] = (), **context: Any) -> Response:
    return show(
        request,
        "organiser/new.html",
        values=values,
        preset="baseline" if values.get("preset") == "baseline" else "class",
        suites=catalog.suites(),
        sources=sources.sources(),
        filters=sources.FILTERS,
        subjects=notes.SUBJECTS,
        noted=sources.tasks_with_subjects(),
        picked=_picked(values),
        ready_made=study_form.ready_made_background(),
        at_risk=snapshots.at_risk(),
        previewed=PREVIEWED,
        preview=preview,
        **context,
    )


def _picked(values: FormData) -> list[Example]:
    found = []
    for name in forms.texts(values, "pick"):
        with suppress(LawBenchError):  # the form's error names it
            found.append(catalog.find_example(name))
    return found


def _definition_file(definition: Definition, name: str) -> Response:
    written = yaml.safe_dump(definition.document(), allow_unicode=True, sort_keys=False)
    return download(written.encode(), f"{name}.yaml", "application/yaml")


@router.get("/organiser")
def home(request: Request, restored: int | None = None) -> Response:
    return _home_page(request, restored=restored)


@router.get("/organiser/backup")
def backup() -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"studies-{clock.now():%Y%m%d-%H%M}.sqlite3"
        backups.write(path)
        return download(path.read_bytes(), path.name, "application/vnd.sqlite3")


@router.post("/organiser/restore")
def restore(request: Request, form: Posted) -> Response:
    try:
        if not isinstance(file := form.get("file"), UploadFile) or not file.filename:
            raise InputError("organiser.sheet.no_file")
        if "replace" not in form and organising.list_studies():
            raise InputError("organiser.run.not_sure")
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder) / "upload").open("wb") as stream:
                shutil.copyfileobj(file.file, stream)
            count = backups.restore(path, replace="replace" in form, name=excerpt(file.filename))
    except LawBenchError as error:
        return _home_page(request, **forms.failed(error))
    snapshots.after_erasure()
    response = redirect(request, "/organiser", restored=count)
    signing_in.keep(request, response, rights.SESSION_COOKIE, "session")  # the backup brought its own secret
    return response


def _home_page(request: Request, **context: Any) -> Response:
    studies = organising.list_studies()
    context.setdefault("restored", None)
    return show(request, "organiser/home.html", studies=studies, at_risk=snapshots.at_risk(), **context)
