"""A study while it runs: its link, its progress, and opening, extending, closing and deleting it."""

from datetime import timedelta
from typing import Any

from fastapi import APIRouter, Request, Response

from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.store import clock, snapshots
from lawbench_core.studies import collection, organising, withholding
from lawbench_core.studies.records import Study
from lawbench_core.ui.pages.organiser import address, forms
from lawbench_core.ui.pages.organiser.frame import Posted, StudyInPath, show
from lawbench_core.ui.shell import redirect

router = APIRouter()

EXTENSIONS = {"minutes": timedelta(minutes=10), "day": timedelta(days=1)}


@router.get("/organiser/studies/{study_id}")
def overview(request: Request, study: StudyInPath) -> Response:
    return _overview(request, study)


@router.get("/organiser/studies/{study_id}/invitation")
def invitation(request: Request, study: StudyInPath) -> Response:
    """The code alone, large enough for the back of a room."""
    return show(request, "organiser/invitation.html", **_sharing(request, study))


@router.get("/organiser/studies/{study_id}/progress")
def progress(request: Request, study: StudyInPath) -> Response:
    return show(request, "organiser/progress.html", **_progress(study))


@router.post("/organiser/studies/{study_id}/open")
def open_study(request: Request, study: StudyInPath, form: Posted) -> Response:
    try:
        if snapshots.at_risk() and "accept_risk" not in form:
            raise InputError("studies.store.at_risk")
        organising.spare(study.id, forms.text(form, "others") == "keep")
        organising.open_study(study.id)
    except LawBenchError as error:
        return _overview(request, study, **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}")


@router.post("/organiser/studies/{study_id}/others")
def spare_others(request: Request, study: StudyInPath, form: Posted) -> Response:
    organising.spare(study.id, forms.text(form, "others") == "keep")
    return redirect(request, f"/organiser/studies/{study.id}")


@router.post("/organiser/studies/{study_id}/close")
def close_study(request: Request, study: StudyInPath) -> Response:
    organising.close_study(study.id)
    return redirect(request, f"/organiser/studies/{study.id}")


@router.post("/organiser/studies/{study_id}/deadline")
def move_deadline(request: Request, study: StudyInPath, form: Posted) -> Response:
    change, now = forms.text(form, "change"), clock.now()
    try:
        if change in EXTENSIONS:
            organising.set_deadline(study.id, max(study.deadline or now, now) + EXTENSIONS[change])
        else:
            deadline = None if change == "remove" else forms.deadline(form)
            if deadline and deadline <= now:  # a slip would end the study and give its golds away
                raise InputError("organiser.run.past")
            organising.set_deadline(study.id, deadline)
    except LawBenchError as error:
        return _overview(request, study, typed=forms.text(form, "deadline"), **forms.failed(error))
    return redirect(request, f"/organiser/studies/{study.id}")


@router.post("/organiser/studies/{study_id}/delete")
def delete_study(request: Request, study: StudyInPath, form: Posted) -> Response:
    if "sure" not in form:
        return _overview(request, study, **forms.failed(InputError("organiser.run.not_sure")))
    organising.delete_study(study.id)
    return redirect(request, "/organiser")


def _overview(request: Request, study: Study, **context: Any) -> Response:
    shown: dict[str, Any] = {"tab": "overview", "typed": None, "at_risk": snapshots.at_risk()}
    shown["hidden"] = organising.hidden_by(study)
    shown["doubtful"] = collection.count_doubtful(study.id)
    shown["gives_away"] = not study.over and organising.gives_away_private_golds(study)
    shown["hidden_here"] = study.feedback_is_due and any(
        withholding.withholds(item.example, study.id) for item in study.counted_items
    )
    return show(request, "organiser/overview.html", **shown | _sharing(request, study) | context)


def _sharing(request: Request, study: Study) -> dict[str, Any]:
    found = address.address_of(request)
    link = f"{found.root}/s/{study.id}"
    return {"address": found, "link": link, "qr": address.qr_code(link), **_progress(study)}


def _progress(study: Study) -> dict[str, Any]:
    tally = collection.tally(study.id)
    takers = [tally.by_item.get(item.number, 0) for item in study.counted_items]
    needed = study.definition.people_per_item
    return {
        "study": study,
        "tally": tally,
        "expected": len(organising.roster(study.id)) if study.definition.join == "roster" else None,
        "answers": sum(takers),
        "covered": sum(count >= needed for count in takers) if needed else None,
    }
