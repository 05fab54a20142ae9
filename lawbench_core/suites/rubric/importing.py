"""Turn a user's file of tasks, with its documents, into a pack."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from lawbench_core.data import decoding, documents
from lawbench_core.data.pack_format import Pack
from lawbench_core.data.packs import Questions
from lawbench_core.data.spreadsheets import NoHeader
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Document, Example, ItemId, Message, Progress
from lawbench_core.suites.rubric import task_files
from lawbench_core.suites.rubric.definitions import Definition
from lawbench_core.suites.rubric.rubrics import as_gold, from_gold
from lawbench_core.wording import message

TASK = "rubric"


def as_example(task: Definition, split: str) -> Example:
    gold = as_gold(task.rubric)
    name = str(ItemId(split, TASK, task.id))
    return Example(name, TASK, task.instruction, task.prompt, gold, None, task.samples, task.documents)


def build_pack(
    path: Path, name: str | None = None, provenance: str = "", progress: Progress | None = None
) -> tuple[Pack, list[Message]]:
    """The pack, and what the user should be told. Its PDFs are kept, so that their pages can be shown."""
    name = name or re.sub(r"[^\w-]+", "-", path.stem).strip("-")[:64]
    tasks, table_notes = task_files.read_tasks(
        decoding.read_bytes(path, task_files.MAX_FILE_BYTES), path.name
    )
    notes = list(table_notes)
    examples = tuple(
        as_example(with_documents(task, path.parent, notes, keep=True, progress=progress), name)
        for task in tasks
    )
    return Pack(name, provenance or f"imported from {path.name}", examples), notes


def read_questions(data: bytes, file: str, pack: str) -> Questions | None:
    """An uploaded file comes without its folder, so its documents must be in it."""
    try:
        tasks, notes = task_files.read_tasks(data, file)
    except NoHeader:
        return None
    problems = tuple(
        message("organiser.sheet.document", task=excerpt(task.id), document=excerpt(document.name))
        for task in tasks
        for document in task.documents
        if not document.text
    )
    examples = tuple(as_example(task, pack) for task in tasks)
    return Questions(Pack(pack, f"imported from {file}", examples), problems, notes)


def original(example: Example, document: Document) -> Path | None:
    with suppress(InputError):
        return documents.find_original(from_gold(example.gold).originals.get(document.name, ""))
    return None


def with_documents(
    task: Definition,
    folder: Path,
    notes: list[Message],
    *,
    keep: bool = False,
    progress: Progress | None = None,
) -> Definition:
    read, originals = [], {}
    for document in task.documents:
        if document.text:
            read.append(document)
            continue
        for path in _located(document.name, folder):
            content = decoding.read_bytes(path, documents.MAX_DOCUMENT_BYTES)
            text = (
                documents.recognise(content, path.name, progress)
                if keep
                else documents.extract(content, path.name)
            )
            read.append(Document(path.name, text))
            if keep and documents.is_pdf(content):
                originals[path.name] = documents.keep_original(content)
            if (note := _caution(read[-1])) and note not in notes:
                notes.append(note)
    names = [document.name for document in read]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError("rubric.wrong.same_document", file=excerpt(repeated[0], 200), task=excerpt(task.id))
    return replace(task, documents=tuple(read), rubric=replace(task.rubric, originals=originals))


def _located(cell: str, folder: Path) -> list[Path]:
    """A file's name may hold a semicolon, so a list is looked for only if there is no such file."""
    if whole := _find(cell, folder):
        return [whole]
    paths = []
    for name in filter(None, map(str.strip, re.split("[;；]", cell))):
        if not (path := _find(name, folder)):
            raise InputError(
                "rubric.wrong.no_document", file=excerpt(name, 200), folder=str(folder.absolute())
            )
        paths.append(path)
    return paths


def _find(name: str, folder: Path) -> Path | None:
    """Only below the task file's folder: a stranger's file must not publish other files of this machine."""
    for base in (folder, folder / "documents"):
        try:
            path = base.joinpath(*PureWindowsPath(name).parts)
            if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                return path
        except (OSError, ValueError):
            continue
    return None


def _caution(document: Document) -> Message | None:
    pages = documents.pages_of(document)
    if documents.is_scan(pages):
        return message("rubric.scan", file=document.name)
    if any(map(documents.is_recognised, pages)):
        return message("rubric.note.recognised", file=document.name)
    blank = [str(number) for number, page in enumerate(pages, 1) if not page.strip()]
    return (
        message("rubric.note.blank", file=document.name, pages=excerpt(", ".join(blank))) if blank else None
    )
