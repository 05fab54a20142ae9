"""The one writer of tables: CSV, xlsx, Markdown and LaTeX. Text stays text in each of them."""

import codecs
import csv
import io
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError, excerpt

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "md": "text/markdown; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
}
MAX_CELL_LENGTH = 32_767  # Excel's own limit

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_FIGURE = re.compile(r"[+\-−<]?\d+(\.\d+)?%?")
_NOT_UNICODE = re.compile("[\ud800-\udfff\ufffe\uffff]")
_BOLD, _END = "\ue000\ue001"  # pass through tabulate's escaping; `_one_line` leaves none in a user's text
# What tabulate does not escape. After \\, a bracket or a star would be read as its option.
_LATEX = str.maketrans(
    {"|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "−": "$-$"}
    | {"↑": r"$^\uparrow$", "↓": r"$^\downarrow$", "†": r"\dag{}"}
)


class Best(str):
    """A cell that Markdown and LaTeX set in bold."""


@dataclass(frozen=True)
class Sheet:
    """A table to write. A cell is text, a number or None."""

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""  # the tab's name in a workbook
    notes: Sequence[str] = ()  # below the table, in Markdown and LaTeX


def render(sheet: Sheet, kind: str) -> bytes:
    """`kind` is a key of MEDIA_TYPES."""
    writers: dict[str, Callable[[Sheet], bytes]] = {
        "csv": to_csv,
        "xlsx": to_xlsx,
        "md": lambda sheet: to_markdown(sheet).encode(),
        "tex": lambda sheet: to_latex(sheet).encode(),
    }
    return writers[kind_named(kind)](sheet)


def kind_named(name: str) -> str:
    """The key of MEDIA_TYPES for a format's name or a file's suffix."""
    kind = name.lower().removeprefix(".")
    kind = {"markdown": "md", "latex": "tex"}.get(kind, kind)
    if kind not in MEDIA_TYPES:
        raise InputError("tables.unknown_format", format=excerpt(name), known=", ".join(MEDIA_TYPES))
    return kind


def write(sheet: Sheet, path: Path) -> None:
    """In the format that the path's suffix names."""
    write_atomically(path, render(sheet, path.suffix))


def to_csv(sheet: Sheet) -> bytes:
    """With the mark that makes Excel and WPS read it as UTF-8. They show 007 as 7; xlsx keeps it."""
    return codecs.BOM_UTF8 + to_plain_csv(sheet, "\r\n")


def to_plain_csv(sheet: Sheet, line_end: str = "\n") -> bytes:
    """For scripts, without that mark."""
    stream = io.StringIO()
    csv.writer(stream, lineterminator=line_end).writerows(
        map(_guarded, row) for row in (sheet.columns, *sheet.rows)
    )
    return stream.getvalue().encode()


def to_xlsx(*sheets: Sheet) -> bytes:
    """Row by row: a workbook held whole takes several times the memory."""
    from xlsxwriter import Workbook

    stream, titles = io.BytesIO(), set()
    with Workbook(stream, {"constant_memory": True, "use_zip64": True}) as book:
        text = book.add_format({"num_format": "@"})  # or 007 becomes 7 once the cell is edited
        for number, sheet in enumerate(sheets, 1):
            title = re.sub(r"[\\/*?:\[\]']", " ", _one_line(sheet.title))[:27].strip() or f"Sheet{number}"
            page = book.add_worksheet(f"{title} {number}" if title.casefold() in titles else title)
            titles.add(page.name.casefold())
            page.freeze_panes(1, 0)
            for at, column in enumerate(zip(sheet.columns, *sheet.rows[:200], strict=False)):
                widest = max(len(str(cell or "")[:60].encode("gb18030", "replace")) for cell in column)
                page.set_column(at, at, min(60, max(8, widest + 2)))
            for line, row in enumerate((sheet.columns, *sheet.rows)):
                for at, cell in enumerate(row):
                    if isinstance(cell, bool):
                        page.write_boolean(line, at, cell)
                    elif isinstance(cell, int | float):
                        if math.isfinite(cell):
                            page.write_number(line, at, cell)
                    elif cell not in (None, ""):  # `write` would take =1+1 for a formula
                        page.write_string(line, at, _storable(str(cell)), text)
    return stream.getvalue()


def to_markdown(sheet: Sheet) -> str:
    def escaped(cell: object) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", _one_line(cell))
        return f"**{text}**" if isinstance(cell, Best) else text

    return "\n\n".join([_tabulated(sheet, "pipe", escaped), *map(escaped, sheet.notes)]) + "\n"


def to_latex(sheet: Sheet) -> str:
    """A tabular for the booktabs package."""
    from tabulate import LATEX_ESCAPE_RULES

    def marked(cell: object) -> str:
        return f"{_BOLD}{_one_line(cell)}{_END}" if isinstance(cell, Best) else _one_line(cell)

    notes = [_one_line(note).translate(str.maketrans(LATEX_ESCAPE_RULES)) for note in sheet.notes]
    lines = [_tabulated(sheet, "latex_booktabs", marked), *(rf"\par{{\footnotesize {n}}}" for n in notes)]
    return "\n".join(lines).translate(_LATEX).replace(_BOLD, r"\textbf{").replace(_END, "}") + "\n"


def _tabulated(sheet: Sheet, style: str, as_text: Callable[[object], str]) -> str:
    from tabulate import tabulate

    head, *body = ([as_text(cell) for cell in row] for row in (sheet.columns, *sheet.rows))
    sides = ["right" if figures else "left" for figures in _figure_columns(sheet)]
    body = body or [[""] * len(head)]  # or LaTeX would be told of no column
    return tabulate(body, head, style, disable_numparse=True, colalign=sides)


def _guarded(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running the cell; our reader takes it off again."""
    if cell is None or isinstance(cell, int | float):
        return cell if cell == cell else None  # NaN is an empty cell
    text = _NOT_UNICODE.sub("\ufffd", str(cell))
    return f"'{text}" if _FORMULA.match(text) and not _FIGURE.fullmatch(text) else text


def _storable(text: str) -> str:
    text = _NOT_UNICODE.sub("\ufffd", text)
    units = text.encode("utf-16-le")
    if len(units) <= 2 * MAX_CELL_LENGTH:
        return text
    return units[: 2 * MAX_CELL_LENGTH - 2].decode("utf-16-le", "ignore") + "…"


def _one_line(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return "".join(character if character.isprintable() else " " for character in text)


def _figure_columns(sheet: Sheet) -> list[bool]:
    return [
        all(row[at] in (None, "", "–") or _FIGURE.fullmatch(str(row[at]).rstrip("↑↓†")) for row in sheet.rows)
        for at in range(len(sheet.columns))
    ]
