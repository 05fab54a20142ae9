"""A Word file's text, with tracked changes accepted, clause numbers written out, and notes at the end.

Word stores no pages. They are taken from the breaks that it recorded when it last saved the file.
"""

import email
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import cast
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from lawbench_core.data import decoding
from lawbench_core.data.markup import EMPHASIS, PICTURE, html_text
from lawbench_core.errors import InputError, LawBenchError

MAX_UNPACKED_BYTES = 40_000_000
_SIGNS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-", "lastRenderedPageBreak": "\f"}
_NOT_TEXT = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_UNSET = {"0", "false", "none", "auto", "000000"}
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


def read(content: bytes, name: str, *, marked: bool = False) -> list[str]:
    """If `marked`, pictures and emphasis leave a mark, and struck words stand as ~~these~~."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            mains = [part for part in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", part)]
            if not mains:
                raise InputError("documents.unsupported", file=name)
            wanted = [mains[0], *(f"word/{p}.xml" for p in ("numbering", "styles", "footnotes", "endnotes"))]
            inserted = [part for part in archive.namelist() if re.search(r"\.(?:mht|html?|rels)$", part)]
            size = sum(m.file_size for m in archive.infolist() if m.filename in {*wanted, *inserted})
            if size > MAX_UNPACKED_BYTES:
                raise InputError("tables.unpacks_too_large", file=name, limit=MAX_UNPACKED_BYTES // 10**6)
            body, numbering, styles, *notes = (_part(archive, part) for part in wanted)
            _fill_chunks(archive, mains[0], body, name)
        if marked:
            _mark(body)
        numbers = _Numbering(numbering, styles)
        text = "".join(piece for part in (body, *notes) for piece in _pieces(part, numbers))
    except LawBenchError:
        raise
    except Exception as error:  # whatever zipfile, zlib or the XML parser raises on a damaged file
        raise InputError("documents.damaged", file=name) from error
    # Word records a typed page break a second time, at the top of the new page.
    return re.sub(r"\v(?:\s*\f)?", "\f", text.replace("\n\t", "\t")).strip().split("\f")


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    """Without namespaces, which differ between the format's two dialects."""
    root: Element = fromstring(archive.read(name)) if name in archive.namelist() else Element("none")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


def _fill_chunks(archive: zipfile.ZipFile, main: str, body: Element, name: str) -> None:
    """A web site's export holds its text as a web page, which Word converts only as it opens the file."""
    chunks = list(body.iter("altChunk"))
    links = _part(archive, f"word/_rels/{main.removeprefix('word/')}.rels" if chunks else "")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for chunk in chunks:
        target = targets.pop(chunk.get("id"), "")
        if not target.endswith((".mht", ".htm", ".html")):
            raise InputError("documents.inserted", file=name)
        page = archive.read(target[1:] if target.startswith("/") else f"word/{target}")
        if target.endswith(".mht"):
            parts = email.message_from_bytes(page).walk()
            html = next(part for part in parts if part.get_content_type() == "text/html")
            page = cast(bytes, html.get_payload(decode=True))
        chunk.tag, chunk.text = "t", html_text(decoding.decode(page, name)) + "\n"


def _mark(body: Element) -> None:
    for element in body.iter():
        if element.tag in ("blip", "imagedata", "chart", "relIds"):
            element.tag, element.text = "t", PICTURE
        elif element.tag == "r" and (words := element.find("t")) is not None and (words.text or "").strip():
            styles = {
                one.tag for one in element.iterfind("rPr/*") if one.get("val", "").lower() not in _UNSET
            }
            if styles & {"strike", "dstrike"}:
                words.text = f"~~{words.text}~~"
            if styles & {"b", "u", "color", "highlight"}:
                words.text = f"{words.text}{EMPHASIS}"


def _pieces(element: Element, numbers: "_Numbering") -> Iterator[str]:
    tag = element.tag
    if tag in _NOT_TEXT or (tag in ("footnote", "endnote") and element.get("type", "normal") != "normal"):
        return
    if tag == "t":
        yield element.text or ""
    elif tag == "br":
        yield "\v" if element.get("type") == "page" else "\n"
    elif tag in ("footnote", "endnote", "footnoteReference", "endnoteReference"):
        yield f"[{element.get('id')}]"
    else:
        yield _SIGNS.get(tag, "")
    inner = "".join(piece for child in element for piece in _pieces(child, numbers))
    if tag == "p":
        text = inner.lstrip("\f\v")
        yield f"{inner[: len(inner) - len(text)]}{numbers.label(element)}{text}\n"
    else:
        yield inner + {"tc": "\t", "tr": "\n"}.get(tag, "")


def _value(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


class _Numbering:
    """Word computes clause numbers as it shows a file. Answers cite them, so they are computed here too."""

    def __init__(self, numbering: Element, styles: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        self._lists = {found.get("numId"): found for found in numbering.iter("num")}
        self._schemes = {
            scheme.get("abstractNumId"): {int(level.get("ilvl", 0)): level for level in scheme.iter("lvl")}
            for scheme in numbering.iter("abstractNum")
        }
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()

    def label(self, paragraph: Element) -> str:
        style = self._styles.get(_value(paragraph, "pPr/pStyle"))
        list_id, level = (
            _value(paragraph, f"pPr/numPr/{key}", _value(style, f"pPr/numPr/{key}", "0"))
            for key in ("numId", "ilvl")
        )
        scheme, depth = _value(self._lists.get(list_id), "abstractNumId"), int(level)
        levels, counts = self._schemes.get(scheme, {}), self._counts[scheme]
        if depth not in levels or paragraph.find("pPr/rPr/del") is not None:
            return ""
        if list_id not in self._begun:
            self._begun.add(list_id)
            for override in self._lists[list_id].iter("lvlOverride"):
                if start := _value(override, "startOverride"):
                    counts[int(override.get("ilvl", 0))] = int(start) - 1
        if _value(levels[depth], "numFmt") == "bullet":
            return "• "
        counts[depth] = counts[depth] + 1 if depth in counts else int(_value(levels[depth], "start", "1"))
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]

        def written(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            form = "decimal" if levels[depth].find("isLgl") is not None else _value(levels.get(at), "numFmt")
            return _numeral(counts.get(at, int(_value(levels.get(at), "start", "1"))), form)

        return re.sub(r"%(\d)", written, _value(levels[depth], "lvlText")[:100]) + " "


def _numeral(number: int, form: str) -> str:
    if not 0 < number < 400:
        return str(number)
    if form.startswith(("chinese", "japanese", "taiwanese", "ideograph")):
        import cn2an

        return str(cn2an.an2cn(number))
    text = f"{number:02}" if form == "decimalZero" else str(number)
    if form.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form.endswith("Roman"):
        text = ""
        for value, sign in _ROMAN:
            times, number = divmod(number, value)
            text += sign * times
    return text.upper() if form.startswith("upper") else text
