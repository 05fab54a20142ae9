"""Turn a user's file of tasks, with its documents, into a pack."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from lawbench_core.data import decoding, documents, packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.data.rubric_format import as_gold, parse
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing.draft import Line, Problem, Question, Reading, Source
from lawbench_core.importing.rubrics import task_files
from lawbench_core.importing.rubrics.definitions import Definition
from lawbench_core.schema import Document, Example, ItemId, Message, Progress
from lawbench_core.wording import message

TASK = "rubric"


def as_example(task: Definition, split: str) -> Example:
    gold = as_gold(task.rubric)
    name = str(ItemId(split, TASK, task.id))
    return Example(name, TASK, task.instruction, task.prompt, gold, None, task.samples, task.documents)


def build_pack(
    path: Path, name: str | None = None, progress: Progress | None = None
) -> tuple[Pack, list[Message]]:
    """The pack, and what the user should be told. Its PDFs are kept, so that their pages can be shown."""
    name = name or packs.name_for(path.name)
    content = decoding.read_bytes(path, task_files.MAX_FILE_BYTES)
    reading = read(Source(path.name, content, name, folder=path.parent), set(), progress)
    for problem in reading.problems:
        raise InputError(problem.cause.key, **problem.cause.values)
    examples = tuple(question.whole for question in reading.questions if question.whole)
    return Pack(name, f"imported from {path.name}", examples), [note.cause for note in reading.notes]


def read(source: Source, left_out: set[str], progress: Progress | None) -> Reading:
    """A faulty task keeps out no other."""
    entries, table_notes = task_files.read_entries(source.data, source.file)
    reading, notes, used = Reading("rubrics"), list(table_notes), set[str]()
    for number, entry in enumerate(entries, 1):
        line = Line(str(number), number, "", "noise" if str(number) in left_out else "question")
        reading.lines.append(line)
        try:
            task = entry()
            line.text = task.prompt
            if line.role != "noise":
                task = _with_files(task, source, notes, progress)
                used.update(_bare(document.name) for document in task.documents)
                place = message("tables.place.record", file=source.file, number=number)
                question = Question(line.id, place, [line.id], task.id, task.prompt, kind="short_answer")
                reading.questions.append(replace(question, whole=as_example(task, source.name)))
        except InputError as error:
            reading.problems += [Problem(None, error.message, (line.id,))] if line.role != "noise" else []
    unnamed = [PureWindowsPath(name).name for name in source.attached if _bare(name) not in used]
    if unnamed and not reading.problems:
        notes.append(message("questions.note.unnamed", files=excerpt(", ".join(unnamed), 200)))
    reading.notes = [Problem(None, note) for note in notes]
    return reading


def _bare(name: str) -> str:
    """A browser sends a file's name without its folder."""
    return unicodedata.normalize("NFKC", PureWindowsPath(name).name).casefold()


def original(example: Example, document: Document) -> Path | None:
    with suppress(InputError):
        return documents.find_original(parse(example.gold).originals.get(document.name, ""))
    return None


def _with_files(
    task: Definition, source: Source, notes: list[Message], progress: Progress | None
) -> Definition:
    read, originals = [], {}
    for document in task.documents:
        if document.text:
            read.append(document)
            continue
        for name, content in _files(document.name, task, source):
            read.append(Document(name, documents.recognise(content, name, progress)))
            if documents.is_pdf(content):
                originals[name] = documents.keep_original(content)
            if (note := _caution(read[-1])) and note not in notes:
                notes.append(note)
    names = [document.name for document in read]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError("rubric.wrong.same_document", file=excerpt(repeated[0], 200), task=excerpt(task.id))
    return replace(task, documents=tuple(read), rubric=replace(task.rubric, originals=originals))


def _files(cell: str, task: Definition, source: Source) -> Iterator[tuple[str, bytes]]:
    """A file's name may hold a semicolon, so a list is looked for only if there is no such file."""
    if whole := _file(cell, source):
        yield whole
        return
    for name in filter(None, map(str.strip, re.split("[;；]", cell))):
        if file := _file(name, source):
            yield file
        elif source.folder:
            folder = str(source.folder.absolute())
            raise InputError("rubric.wrong.no_document", file=excerpt(name, 200), folder=folder)
        else:
            raise InputError("organiser.sheet.document", task=excerpt(task.id), document=excerpt(name))


def _file(name: str, source: Source) -> tuple[str, bytes] | None:
    """Its own name and its content. An upload has no folder, so its documents are attached."""
    if source.folder:
        path = _find(name, source.folder)
        return (path.name, decoding.read_bytes(path, documents.MAX_DOCUMENT_BYTES)) if path else None
    own = next((own for own in source.attached if _bare(own) == _bare(name)), None)
    return (PureWindowsPath(own).name, source.attached[own]) if own else None


def _find(name: str, folder: Path) -> Path | None:
    """Only below the task file's folder: a stranger's file must not publish other files of this machine."""
    for base in (folder, folder / "documents"):
        with suppress(OSError, ValueError):
            path = base.joinpath(*PureWindowsPath(name).parts)
            if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
                return path
    return None


def _caution(document: Document) -> Message | None:
    pages = documents.pages_of(document)
    if documents.is_scan(pages):
        return message("rubric.scan", file=document.name)
    if any(map(documents.is_recognised, pages)):
        return message("rubric.note.recognised", file=document.name)
    if blank := [str(number) for number, page in enumerate(pages, 1) if not page.strip()]:
        return message("rubric.note.blank", file=document.name, pages=excerpt(", ".join(blank)))
    return None
