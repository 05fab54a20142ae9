"""What the organiser's pages share: the study in the path, the posted form, and the frame around a page."""

from functools import partial
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response
from starlette.datastructures import FormData

from lawbench_core.law import notes
from lawbench_core.resources import ASSETS
from lawbench_core.studies import organising
from lawbench_core.studies.definition import in_language
from lawbench_core.studies.records import Study
from lawbench_core.ui.language import language_of
from lawbench_core.ui.pages.organiser import rights
from lawbench_core.ui.shell import render

GUIDE = ASSETS.parent / "docs" / "teaching.zh.md"
_PRIVATE = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex", "X-Frame-Options": "SAMEORIGIN"}


async def _form(request: Request) -> FormData:
    return await request.form()


StudyInPath = Annotated[Study, Depends(organising.get)]
Posted = Annotated[FormData, Depends(_form)]


def show(request: Request, template: str, /, *, status_code: int = 200, **context: object) -> Response:
    """A page that extends organiser/frame.html, or organiser/study_frame.html if there is a `study`."""
    shared = {
        "csrf": rights.form_token(request),
        "own": partial(in_language, language=language_of(request)),
        "note_on": notes.note,
        "error": None,
        "has_guide": GUIDE.is_file(),
    }
    return render(request, template, status_code=status_code, headers=_PRIVATE, **(shared | context))


def download(content: bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers=_PRIVATE | {"Content-Disposition": disposition})
