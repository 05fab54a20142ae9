"""What a paper shows that its words do not hold: pictures, footnotes, and options that stand out."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from lawbench_core.data import documents
from lawbench_core.data.markup import EMPHASIS, FOOTNOTE, PICTURE
from lawbench_core.errors import excerpt
from lawbench_core.importing.draft import Problem, Reading
from lawbench_core.wording import message

_PICTURE = re.compile(rf"{PICTURE}|!\[[^\[\]]*\]\(|<img\b")
_EMPHASIS = re.compile(rf"{EMPHASIS}|\*\*")


@lru_cache(maxsize=2)
def marked(data: bytes, file: str, text: str) -> str:
    """The `text` of a PDF or a Word file, with a mark at each picture, footnote and emphasis."""
    from lawbench_core.data import docx_pages, pdf_pages

    if not documents.is_pdf(data):
        return (
            documents.PAGE_BREAK.join(docx_pages.read(data, file, marked=True)) if data[:2] == b"PK" else text
        )
    pages = [page.split("\n") for page in text.split(documents.PAGE_BREAK)]
    for page, noted in pdf_pages.footnoted(data, file):
        pages[page] = noted.strip().split("\n")
    for page, line in pdf_pages.figures(data, file):
        pages[page][min(line, len(pages[page]) - 1)] += PICTURE
    return documents.PAGE_BREAK.join(map("\n".join, pages))


def check(text: str, file: str, reading: Reading) -> None:
    """A picture belongs to the line that it stands in or below. Emphasis is never taken for a key."""
    lines = [line for line in reading.lines if line.role != "noise"]
    numbers = [int(line.number) for line in lines]
    for number in _lines_with(_PICTURE, text):
        above = lines[at - 1] if (at := bisect_right(numbers, number)) else None
        place = message("tables.place.line", file=file, number=number)
        told = Problem(place, message("questions.paper.picture"), (above.id,) if above else ())
        (reading.problems if above and above.role != "explanation" else reading.notes).append(told)
    notes = set(_lines_with(re.compile(FOOTNOTE), text))
    for line in reading.lines if notes else ():
        if line.number in notes and line.role == "noise":
            place = message("tables.place.line", file=file, number=line.number)
            cause = message("questions.paper.footnote", text=excerpt(line.text))
            reading.notes.append(Problem(place, cause, (line.id,)))
    emphasised = set(_lines_with(_EMPHASIS, text))
    options = {line.id: line.number in emphasised for line in lines if line.role == "option"}
    for question in reading.questions:
        own = [options[line] for line in question.lines if line in options]
        if not question.keys and any(own) and (len(own) == 1 or not all(own)):
            question.doubts.setdefault("key", message("questions.key.emphasis"))


def _lines_with(mark: re.Pattern[str], text: str) -> Iterator[int]:
    lines = re.split("\r\n|[\r\n\f]", text) if mark.search(text) else []
    return (number for number, line in enumerate(lines, 1) if mark.search(line))
