"""Who has joined a study, their personal codes, and the roster."""

from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response

from lawbench_core.data import exports
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.studies import changes, collection, grading, open_book, organising, roster_codes, rosters
from lawbench_core.studies.codes import comparable
from lawbench_core.studies.records import Study
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages.organiser import address, forms, marks
from lawbench_core.ui.pages.organiser.frame import Posted, StudyInPath, download, show
from lawbench_core.ui.shell import redirect
from lawbench_core.wording import say

router = APIRouter()


@router.get("/organiser/studies/{study_id}/people")
def people(
    request: Request, study: StudyInPath, words: str = "", page: int = 1, live: bool = False
) -> Response:
    everyone, wanted = collection.tally(study.id).participants, comparable(words)
    joined = {comparable(person.external_id) for person in everyone}
    found = [person for person in everyone if wanted in comparable(person.name + person.external_id)]
    return show(
        request,
        "organiser/people_table.html" if live else "organiser/people.html",
        study=study,
        tab="people",
        words=words,
        page=forms.page_of(found, page, 200),
        absent=[
            entry
            for entry in organising.roster(study.id)
            if comparable(entry.id) not in joined and wanted in comparable(entry.name + entry.id)
        ],
    )


@router.get("/organiser/studies/{study_id}/people/{number}")
def person(request: Request, study: StudyInPath, number: int) -> Response:
    seat = organising.seat_of(study.id, number)
    who, answers = seat.participant, marks.answers_to(study, participant=number)
    return show(
        request,
        "organiser/person.html",
        study=study,
        tab="people",
        who=who,
        code=seat.code,
        answers=answers,
        broken=grading.exclusions(study, who, (own.response for own in answers)) if who.finished_at else [],
        total=grading.total(study, who.hand, ((own.response, own.value) for own in answers)),
        lookups=open_book.consultations(study.id, number),
    )


@router.post("/organiser/studies/{study_id}/people/{number}/remove")
def remove(request: Request, study: StudyInPath, number: int, form: Posted) -> Response:
    if "sure" not in form:
        raise InputError("organiser.run.not_sure")
    if "renew" in form:
        roster_codes.renew(study.id, organising.seat_of(study.id, number).participant.external_id)
    changes.remove_person(study.id, number, erase="erase" in form)
    kept = study.definition.is_class and "erase" not in form
    return redirect(request, f"/organiser/studies/{study.id}/{'changes' if kept else 'people'}")


@router.post("/organiser/studies/{study_id}/codes")
def hand_out_codes(request: Request, study: StudyInPath) -> Response:
    roster_codes.hand_out(study.id)
    return redirect(request, f"/organiser/studies/{study.id}/codes")


@router.get("/organiser/studies/{study_id}/codes")
def codes_to_print(request: Request, study: StudyInPath, kind: Literal["page", "xlsx"] = "page") -> Response:
    if not study.by_code:
        raise HTTPException(404)
    link, lines = f"{address.address_of(request).root}/s/{study.id}", roster_codes.sheet(study.id)
    if kind == "xlsx":
        titles = ("organiser.column.id", "organiser.column.name", "organiser.people.code")
        columns = [say(title, language_of(request)).rstrip(":：") for title in titles]
        sheet = exports.Sheet([*columns, "URL"], [[own.id, own.name, code, link] for own, code in lines])
        return download(exports.render(sheet, kind), f"{study.id}-codes.{kind}", exports.MEDIA_TYPES[kind])
    return show(request, "organiser/codes.html", study=study, tab="people", link=link, lines=lines)


@router.get("/organiser/studies/{study_id}/roster")
def roster(request: Request, study: StudyInPath) -> Response:
    return _roster_page(request, study)


@router.post("/organiser/studies/{study_id}/roster")
def set_roster(request: Request, study: StudyInPath, form: Posted) -> Response:
    file, pasted = forms.upload(form), forms.text(form, "pasted")
    shown: dict[str, Any] = {"file": file, "pasted": pasted}
    try:
        if file:
            read = rosters.read_roster(file.content, file.name)
        elif pasted:
            read = rosters.read_pasted(pasted, say("organiser.roster.pasted", language_of(request)))
        else:
            raise InputError("organiser.sheet.no_file")
        shown["read"] = read
        if read.problems:
            raise InputError("organiser.sheet.faulty", count=len(read.problems))
        if forms.text(form, "action") not in {"replace", "add"}:
            return _roster_page(request, study, **shown)
        earlier = organising.roster(study.id) if forms.text(form, "action") == "add" else []
        merged = {comparable(entry.id): entry for entry in (*earlier, *read.entries)}
        organising.set_roster(study.id, list(merged.values()))
    except LawBenchError as error:
        return _roster_page(request, study, **shown, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}")


def _roster_page(request: Request, study: Study, **context: Any) -> Response:
    if study.definition.join != "roster":
        raise HTTPException(404)
    blank: dict[str, Any] = {"file": None, "pasted": "", "read": None}
    current = organising.roster(study.id)
    return show(
        request, "organiser/roster.html", study=study, tab="people", current=current, **blank | context
    )
