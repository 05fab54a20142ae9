"""What any page with a rubric task asks for: a document's pages, and the scores of a visitor's own marks."""

import hmac

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field
from starlette.responses import HTMLResponse, Response

from lawbench_core import access, catalog, scoring
from lawbench_core.data import decoding, documents
from lawbench_core.schema import Document, Example
from lawbench_core.suites.rubric import marks
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import from_gold
from lawbench_core.ui import rubric_views
from lawbench_core.ui.language import language_of
from lawbench_core.ui.shell import fragment, render

router = APIRouter()


class Ticked(BaseModel):
    id: str
    answer: str = Field(max_length=scoring.MAX_ANSWER_LENGTH)
    fields: dict[str, str]
    judged: dict[str, object] | None = None


@router.get("/rubric/document")
def show_document(request: Request, id: str, key: str) -> HTMLResponse:
    example, document = _document(id, key)
    pictures = {"id": id, "key": key} if rubric_views.original(example, document) else None
    return render(
        request,
        "rubric/document.html",
        name=document.name,
        pages=documents.pages_of(document),
        pictures=pictures,
    )


@router.get("/rubric/picture")
def show_picture(id: str, key: str, page: int) -> Response:
    from lawbench_core.data import pdf_pages

    example, document = _document(id, key)
    if (path := rubric_views.original(example, document)) is None:
        raise HTTPException(404)
    picture = pdf_pages.picture(decoding.read_bytes(path), document.name, page)
    return Response(picture, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})


@router.post("/rubric/marks")
def score_marks(request: Request, ticked: Ticked) -> HTMLResponse:
    """Nothing is kept, so the judge's marks may come back from the page."""
    example = catalog.find_example(ticked.id)
    access.require_open(example)
    rubric = from_gold(example.gold)
    judged = marks.from_json(rubric, ticked.judged) if ticked.judged else None
    sheet = rubric_views.sheet(
        example, ticked.answer, Graders(judged, marks.from_form(rubric, ticked.fields))
    )
    return HTMLResponse(fragment("rubric/scores.html", language_of(request), sheet=sheet))


def _document(example_id: str, key: str) -> tuple[Example, Document]:
    example = catalog.find_example(example_id)
    for document in example.documents:
        if key.isascii() and hmac.compare_digest(key, rubric_views.document_key(example, document)):
            return example, document
    raise HTTPException(404)
