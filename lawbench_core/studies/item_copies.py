"""A study's copy of its items, documents included: it opens whole when the data or the pack is gone."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, insert, select

from lawbench_core import settings
from lawbench_core.data.atomic import write_atomically
from lawbench_core.schema import Bilingual, Document, Example, TooFew
from lawbench_core.store import tables
from lawbench_core.studies.records import Item


def write_items(connection: Connection, study_id: str, items: Sequence[Item]) -> None:
    files: dict[str, bytes] = {}
    rows = [
        {
            "study": study_id,
            "number": item.number,
            "role": item.role,
            "example": _dump(item.example, files),
            "case_key": item.case,
            "reading": item.reading,
            "data_version": item.data_version,
            "takers": 0,
        }
        for item in items
    ]
    connection.execute(insert(tables.items), rows)
    for file, content in files.items():
        connection.execute(insert(tables.documents).values(study=study_id, file=file, content=content))


def read_items(connection: Connection, study_id: str) -> tuple[Item, ...]:
    """Documents are written out under the home folder, since an example names them by path."""
    folder, documents = _folder(study_id), tables.documents.c
    for file in connection.scalars(select(documents.file).where(documents.study == study_id)).all():
        if not (path := folder / Path(file).name).exists():
            query = select(documents.content).where(documents.study == study_id, documents.file == file)
            write_atomically(path, connection.execute(query).scalar_one())
    rows = connection.execute(select(tables.items).filter_by(study=study_id).order_by("number"))
    return tuple(
        Item(row.number, row.role, _parse(row.example, folder), row.case_key, row.reading, row.data_version)
        for row in rows
    )


def remove_documents(study_id: str) -> None:
    shutil.rmtree(_folder(study_id), ignore_errors=True)


def _folder(study_id: str) -> Path:
    return settings.home() / "study-documents" / hashlib.sha256(study_id.encode()).hexdigest()[:16]


def _dump(example: Example, files: dict[str, bytes]) -> dict[str, Any]:
    documents = []
    for document in example.documents:
        file = ""
        if document.path:
            content = Path(document.path).read_bytes()
            file = hashlib.sha256(content).hexdigest()[:32] + Path(document.path).suffix
            files[file] = content
        documents.append({"name": document.name, "text": document.text, "file": file})
    return asdict(replace(example, samples=dict(example.samples))) | {"documents": documents}


def _parse(record: dict[str, Any], folder: Path) -> Example:
    """Fields that an earlier release did not store take their defaults."""
    parsed: dict[str, Any] = {
        "explanation": record["explanation"] and Bilingual(**record["explanation"]),
        "articles": tuple(record.get("articles", ())),
        "too_few": record.get("too_few") and TooFew(**record["too_few"]),
        "documents": tuple(
            Document(d["name"], d["text"], d["file"] and str(folder / Path(d["file"]).name))
            for d in record["documents"]
        ),
    }
    return Example(**record | parsed)
