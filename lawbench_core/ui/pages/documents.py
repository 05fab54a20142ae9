"""A question's document: its pages as text, and as printed."""

import hmac
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Request
from starlette.responses import HTMLResponse, Response

from lawbench_core import catalog
from lawbench_core.data import decoding, documents
from lawbench_core.errors import InputError
from lawbench_core.schema import Document, Example
from lawbench_core.ui import attachments
from lawbench_core.ui.shell import render

router = APIRouter()


@router.get("/document")
def show_document(request: Request, id: str, key: str) -> HTMLResponse:
    example, document = _document(id, key)
    pictures = {"id": id, "key": key} if attachments.original(example, document) else None
    return render(
        request,
        "document.html",
        name=document.name,
        pages=documents.pages_of(document),
        pictures=pictures,
    )


@router.get("/picture")
def show_picture(id: str, key: str, page: int) -> Response:
    from lawbench_core.data import pdf_pages

    example, document = _document(id, key)
    if (path := attachments.original(example, document)) is None:
        raise HTTPException(404)
    picture = pdf_pages.picture(decoding.read_bytes(path), document.name, page)
    return Response(picture, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})


def _document(example_id: str, key: str) -> tuple[Example, Document]:
    with suppress(InputError):  # an unknown item and a wrong key look alike, as the pack may be private
        example = catalog.find_example(example_id)
        for document in example.documents:
            if key.isascii() and hmac.compare_digest(key, attachments.document_key(example, document)):
                return example, document
    raise HTTPException(404)
