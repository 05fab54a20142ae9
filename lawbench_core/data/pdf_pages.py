"""A PDF's pages as text or as pictures."""

import io
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from statistics import median_high
from typing import Any

import pypdfium2 as pdfium
from PIL.Image import Image

from lawbench_core.data.markup import FOOTNOTE
from lawbench_core.errors import InputError

MAX_PAGES = 3000
_STAMP_LENGTH = 200  # a scanner's or a court's stamp is text, on a page that is otherwise a picture
_PICTURE_SIDE = 1600  # pixels
_LINES_A_PAGE = 150  # of more, only the last are searched for footnotes
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?")  # U+FFFE is a hyphen that ends one
_NOTE_MARK = re.compile(r"[\[〔]\d{1,3}[\]〕]|[①-⑳*]|\d{1,3}(?![\d.．、)）])")

# PDFium must never run in two threads at once, even on different files. It is held for a page at a time.
_pdfium = threading.Lock()


def read(content: bytes, name: str) -> Iterator[str]:
    """Each page's text. In a file that is mostly scanned, stamps are not taken for the pages' text."""
    waiting: list[tuple[str, bool]] = []
    typed = 0
    with _opened(content, name) as (pdf, count):
        for index in range(count):
            with _pdfium, closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
                text = characters.get_text_range()
                scanned = len(text) < _STAMP_LENGTH and _is_picture(page)
            waiting.append((_with_line_ends(text), scanned))
            typed += not scanned
            if 2 * typed >= count:
                yield from (text for text, _ in waiting)
                waiting.clear()
    yield from ("" if scanned else text for text, scanned in waiting)


def figures(content: bytes, name: str) -> Iterator[tuple[int, int]]:
    """The page of each picture among text, and the last line above it, both from 0.

    One that stands in the same place on most pages is a logo or a watermark.
    """
    with _opened(content, name) as (pdf, count):
        found: list[set[tuple[int, ...]]] = []
        for index in range(count):
            with _pdfium, closing(pdf[index]) as page:
                images = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                found.append({tuple(map(round, image.get_bounds())) for image in images})
        seen = Counter(box for boxes in found for box in boxes)
        for index, boxes in enumerate(found):
            if bottoms := {box[1] for box in boxes if seen[box] <= max(1, count / 2)}:
                with _pdfium, closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
                    typed = characters.count_chars() >= _STAMP_LENGTH or not _is_picture(page)
                    above = [
                        characters.get_text_bounded(bottom=bottom) for bottom in sorted(bottoms)[:20] if typed
                    ]
                yield from ((index, text.strip().count("\n")) for text in above)


def footnoted(content: bytes, name: str) -> Iterator[tuple[int, str]]:
    """Each page that has footnotes, from 0, and its text with FOOTNOTE on their lines."""
    with _opened(content, name) as (pdf, count):
        for index in range(count):
            with _pdfium, closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
                text = _with_footnotes(characters)
            if FOOTNOTE in text:
                yield index, _with_line_ends(text)


def picture(content: bytes, name: str, number: int) -> bytes:
    """The page with this number, counted from 1, as a JPEG."""
    stream = io.BytesIO()
    image(content, name, number, _PICTURE_SIDE).save(stream, "JPEG", quality=75)
    return stream.getvalue()


def image(content: bytes, name: str, number: int, side: int) -> Image:
    with _opened(content, name) as (pdf, count):
        if not 1 <= number <= count:
            raise InputError("documents.no_page", file=name, page=number)
        with (
            _pdfium,
            closing(pdf[number - 1]) as page,
            closing(page.render(scale=side / max(*page.get_size(), 1))) as bitmap,
        ):
            drawn: Image = bitmap.to_pil().convert("RGB")
    return drawn


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[tuple[Any, int]]:
    try:
        with _pdfium:
            pdf = pdfium.PdfDocument(content)
            count = len(pdf)
        try:
            if count > MAX_PAGES:
                raise InputError("documents.too_many_pages", file=name, limit=MAX_PAGES)
            yield pdf, count
        finally:
            with _pdfium:
                pdf.close()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise InputError("documents.encrypted" if locked else "documents.damaged", file=name) from error


def _with_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\ufffe", "-\n")


def _with_footnotes(characters: Any) -> str:
    """A footnote or its mark is in small type. The mark also stands raised above it; that one is left out."""

    def height(at: int) -> float:
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, at)
        _, bottom, _, top = characters.get_charbox(max(index, 0), loose=True)
        return float(top - bottom)

    def is_raised(at: int) -> bool:
        return height(at) < 0.8 * usual

    text = characters.get_text_range()
    lines = list(_LINE.finditer(text))[-_LINES_A_PAGE:]
    heights = [height(line.end() - 1) for line in lines]
    usual = median_high(heights[: len(heights) // 2 + 1] or [0])  # footnotes may fill the lower half
    signs, note_height = list(text), 0.0
    for line, own in zip(lines, heights, strict=True):
        mark = _NOTE_MARK.match(line[0])
        if mark and (own < 0.95 * usual or (is_raised(line.start()) and line[0].startswith(f"{mark[0]} "))):
            above = re.finditer(re.escape(mark[0]), text[: line.start()])
            if raised := next((one for one in above if is_raised(one.start())), None):
                signs[raised.start() : raised.end()], note_height = [""] * len(mark[0]), own
        if own < 1.05 * note_height:
            signs[line.end() - 1] += FOOTNOTE
        else:
            note_height = 0.0
    return "".join(signs)


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(
        sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height / 2
    )
