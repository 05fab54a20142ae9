"""The documents that come with a question, as a page lists them."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from lawbench_core import catalog
from lawbench_core.data import documents
from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Document, Example

_INLINE_LENGTH = 20_000  # a longer document is fetched when it is opened


@dataclass(frozen=True)
class Attachment:
    name: str
    pages: list[str] | None  # None if they are fetched from `link`
    link: str  # from the app's root


def attachments(example: Example) -> list[Attachment]:
    """Links lead to the catalogue's example. A study shows its own copy, and that without the gold."""
    known = None
    with suppress(LawBenchError):
        known = catalog.find_example(example.id)
    listed = []
    for document in example.documents:
        linked = known if known and document in known.documents else None
        fetched = document.path or (
            linked and (len(document.text) > _INLINE_LENGTH or original(linked, document))
        )
        query = urlencode({"id": example.id, "key": document_key(known or example, document)})
        listed.append(
            Attachment(document.name, None if fetched else documents.pages_of(document), f"document?{query}")
        )
    return listed


def document_key(example: Example, document: Document) -> str:
    """Only a page that may show the question prints this, so it lets a blind study's own people through."""
    return hashlib.sha256(json.dumps([example.gold, document.name, document.text]).encode()).hexdigest()[:24]


def original(example: Example, document: Document) -> Path | None:
    """The document's PDF, if this server has it."""
    if document.path:
        return Path(document.path) if document.path.lower().endswith(".pdf") else None
    return catalog.suite_of(example.task).original(example, document)
