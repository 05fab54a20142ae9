"""Read a folder of Caselaw Access Project opinions."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lawbench_core.data import decoding, json_document
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Message
from lawbench_core.suites.citation import citations
from lawbench_core.wording import message

MAX_OPINION_BYTES = 20_000_000


@dataclass(frozen=True)
class Opinion:
    id: str
    name: str  # the short form
    caption: str
    citations: tuple[str, ...]  # its own, the official one first
    year: str
    court: str
    docket: str
    jurisdiction: str
    text: str  # cleaned; the court's opinion comes first, without its heading
    lead_length: int  # of the court's opinion
    cites: tuple[str, ...]  # the cases that it cites, as listed


def opinion_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError("data.no_folder", folder=excerpt(folder, 200))
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() == ".json" and not path.name.startswith(".") and path.is_file()
    )


def read_opinion(path: Path) -> Opinion | Message:
    """A message for a file that holds something else, such as a volume's metadata."""
    text = decoding.decode(decoding.read_bytes(path, MAX_OPINION_BYTES), path.name)
    record = json_document.parse(text, path.name)
    if not isinstance(record, dict) or "casebody" not in record:
        return message("citation.build.not_an_opinion", file=path.name)
    return _opinion(record, path.name)


def _opinion(record: dict[str, Any], file: str) -> Opinion:
    def need(field: str, value: Any) -> Any:
        if not value:
            raise InputError("data.pack.bad_field", place=file, field=field)
        return value

    body = record["casebody"]
    body = body.get("data", body) if isinstance(body, dict) else None  # the older API nests it
    parts = [part for part in _records(body, "opinions") if _text(part, "text")]
    parts.sort(key=lambda part: part.get("type") != "majority")
    texts = [_without_heading(part["text"]) for part in need("casebody.opinions", parts)]
    own = tuple(filter(None, (_text(entry, "cite") for entry in _records(record, "citations"))))
    cases = [c for c in _records(record, "cites_to") if _text(c, "category").startswith("reporters:")]
    name = need("name", _text(record, "name_abbreviation") or _text(record, "name"))
    return Opinion(
        id=need("id", _text(record, "id")),
        name=name,
        caption=_text(record, "name") or name,
        citations=need("citations", own),
        year=next(iter(re.findall(r"\d{4}", _text(record, "decision_date"))), ""),
        court=_text(record.get("court"), "name"),
        docket=_text(record, "docket_number"),
        jurisdiction=_text(record.get("jurisdiction"), "name_long"),
        text="\n".join(texts),
        lead_length=len(texts[0]),
        cites=tuple(filter(None, (_text(entry, "cite") for entry in cases))),
    )


def _without_heading(text: str) -> str:
    """Short opening lines say "Opinion" and name the judge."""
    return re.sub(r"\A(?:.{0,50}\n){1,4}", "", citations.clean(str(text)))


def _records(parent: object, field: str) -> list[dict[str, Any]]:
    listed = parent.get(field) if isinstance(parent, dict) else None
    return [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []


def _text(parent: object, field: str) -> str:
    value = parent.get(field) if isinstance(parent, dict) else None
    return " ".join(str(value).split()) if isinstance(value, str | int) else ""
