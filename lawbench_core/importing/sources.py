"""Which kind of file it is, and so which reader takes it. Its content decides, more than its name."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from lawbench_core import catalog
from lawbench_core.catalog import content
from lawbench_core.data import decoding, documents, json_document, markup, pack_format, rubric_format
from lawbench_core.data.pack_format import Pack
from lawbench_core.data.spreadsheets import NoHeader, read_table
from lawbench_core.errors import InputError
from lawbench_core.importing import formatting, items, moodle, papers, sheets
from lawbench_core.importing.draft import MAX_QUESTIONS, Edits, Line, Problem, Question, Reading, Source
from lawbench_core.importing.rubrics import attachments, task_files
from lawbench_core.schema import Progress
from lawbench_core.wording import message

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".json", ".jsonl", ".ndjson")
_WORD_TABLE = re.compile(r"(?:题目|题干|[Qq]uestion)\t.*(?:答案|[Aa]nswer)")
_COLUMNS = {
    **sheets.COLUMNS,
    "question": (*sheets.COLUMNS["question"], "prompt"),
    "criterion": task_files.COLUMNS["criterion"],
}


def read(source: Source, edits: Edits, progress: Progress | None) -> Reading:
    data, suffix = source.data, PurePath(source.file).suffix.lower()
    is_word = b"word/document" in data[-20_000:]
    if is_word or documents.is_pdf(data) or suffix in (".pdf", ".docx", ".doc", ".rtf"):
        return _document(source, edits, progress)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _table(source, edits, progress)
    text, encoding = decoding.decoded(data, source.file, edits.encoding)
    reading = _text(text, replace(source, data=text.encode("utf-8-sig")), edits, progress)
    return replace(reading, encoding=encoding)


def _document(source: Source, edits: Edits, progress: Progress | None) -> Reading:
    data, file = source.data, source.file
    if not (text := documents.recognise(data, file, progress)).strip():
        raise InputError("questions.paper.scan", file=file)
    shown = formatting.marked(data, file, text)
    if _WORD_TABLE.search(text[:2000]):
        with suppress(NoHeader):
            reading = _table(replace(source, data=text.encode("utf-8-sig")), edits, progress)
            if markup.PICTURE in shown:
                reading.problems.append(Problem(None, message("questions.paper.pictures", file=file)))
            return reading
    return _paper(shown.replace(documents.RECOGNISED, ""), source, edits)


def _text(text: str, source: Source, edits: Edits, progress: Progress | None) -> Reading:
    file, suffix = source.file, PurePath(source.file).suffix.lower()
    if moodle.is_xml(text):
        return moodle.read_xml(text, file, edits.left_out)
    if re.match(r'\s*\{\s*"format":\s*"lawbench-pack"', text):
        return _pack(pack_format.parse(json_document.parse(text, file), file), file, edits.left_out)
    if task_files.is_yaml(text, file):
        return attachments.read(source, edits.left_out, progress)
    try:
        return _table(source, edits, progress)
    except NoHeader:
        if suffix in _TABLES and not papers.is_paper(text):
            raise
    except InputError:
        if suffix in _TABLES or not text.strip():
            raise
    if suffix == ".gift" or moodle.is_gift(text):
        return moodle.read_gift(text, file, edits.left_out)
    return _paper(text, source, edits)


def _table(source: Source, edits: Edits, progress: Progress | None) -> Reading:
    """Its columns say what a row is: a question with its gold, or a criterion of a rubric."""
    table = read_table(source.data, _COLUMNS, required=["question"], name=source.file, of_questions=True)
    if "gold" not in table.columns and "criterion" in table.columns:
        return attachments.read(source, edits.left_out, progress)
    if not {"gold", "key points"} & set(table.columns):
        table = read_table(source.data, sheets.COLUMNS, required=["question", "gold"], name=source.file)
    if not 0 < len(table.rows) <= MAX_QUESTIONS:
        raise InputError(
            "organiser.sheet.count", file=source.file, count=len(table.rows), limit=MAX_QUESTIONS
        )
    reading = sheets.read(table, edits.left_out)
    if "criterion" in table.columns:
        reading.notes.append(Problem(None, message("questions.note.unused", columns="criterion")))
    return reading


def _paper(text: str, source: Source, edits: Edits) -> Reading:
    reading = papers.read(text, source.file, edits)
    formatting.check(text, source.file, reading)
    if not reading.questions:
        reading.problems.append(Problem(None, message("questions.paper.no_answers", file=source.file)))
    return reading


def _pack(pack: Pack, file: str, left_out: set[str]) -> Reading:
    """A question's id is its item's without the pack's name: <task>/<own id>."""
    reading = Reading("pack")
    for number, example in enumerate(pack.examples, 1):
        name = example.id.partition("/")[2]
        reading.lines.append(
            Line(name, number, example.question, "noise" if name in left_out else "question")
        )
        if name in left_out:
            continue
        lettered = content.is_lettered(catalog.get_task(example.task))
        stem, options = content.split_options(example) if lettered else (example.question, {})
        key = example.gold
        if example.task == items.TASKS["short_answer"]:
            key = "\n".join(f"{rule.text}（{rule.points:g}分）" for rule in rubric_format.parse(key).criteria)
        place = message("tables.place.record", file=file, number=number)
        question = Question(name, place, [name], example.item.own, stem.rstrip(), options, [key])
        question.task, question.kind = example.task, items.KIND_OF.get(example.task, "")
        question.points, question.whole = example.points, example
        reading.questions.append(question)
    return reading
