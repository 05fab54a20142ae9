"""The cells of delimited text and of workbooks, as text, before any header is known."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from lawbench_core.data import number_formats
from lawbench_core.data.decoding import MAX_FILE_BYTES
from lawbench_core.errors import InputError, LawBenchError, excerpt

MAX_ROWS = 200_000
MAX_CELLS = 5_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_CHARACTERS = MAX_FILE_BYTES  # as much as a CSV file can hold
SEPARATORS = (",", "\t", ";", "|", "，", "；")

# The rows that hold anything, each with the number that a spreadsheet shows beside it.
Grid = list[tuple[int, list[str]]]

csv.field_size_limit(MAX_FILE_BYTES)

_GUARDED = re.compile(r"""'(?='*\s*[=+\-@])|="([^"]*)"\Z""")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f]|005F)_")  # 005F guards a text that looks like one


def first_rows(text: str, separator: str, count: int) -> Grid:
    """A lenient look at the top of a file, to try a separator."""
    reader = csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=separator, skipinitialspace=True)
    return list(islice(((n, cells) for n, cells in enumerate(reader, 1) if _filled(cells)), count))


def delimited_grid(text: str, separator: str, name: str, *, padded: bool = False) -> Grid:
    """`padded` says that a space follows each separator."""
    if text.count(separator) > MAX_CELLS:
        raise InputError("tables.too_many_cells", file=name, limit=MAX_CELLS)
    if text.count("\n") == text.count("\r\n"):  # converted as a whole, line ends inside cells included
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return _split(text, name, delimiter=separator, skipinitialspace=padded, strict=True)
    except InputError:
        if separator != "\t":
            raise
        # Tab-separated files are often written with no quoting at all.
        grid = _split(text, name, delimiter=separator, quoting=csv.QUOTE_NONE)
        if len({len(cells) for _, cells in grid}) > 1:
            raise
        return grid


def _split(text: str, name: str, **dialect: Any) -> Grid:
    grid: Grid = []
    number = 0
    try:
        for number, cells in enumerate(csv.reader(io.StringIO(text, newline=""), **dialect), 1):
            if _filled(cells):
                grid.append((number, [_unguarded(cell) for cell in cells]))
                check_row_count(len(grid), name)
    except csv.Error as error:
        raise InputError("tables.bad_quotes", file=name, row=number + 1) from error
    return grid


def _unguarded(cell: str) -> str:
    """Undo the two ways in which exports keep a spreadsheet from computing a cell: '=1+1 and ="007"."""
    guard = _GUARDED.match(cell)
    return cell if guard is None else guard[1] or cell[guard.end() :]


def check_row_count(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise InputError("tables.too_many_rows", file=name, limit=MAX_ROWS)


def check_unpacked_size(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError("tables.unpacks_too_large", file=name, limit=MAX_UNPACKED_BYTES // 10**6)


def _filled(cells: list[str]) -> bool:
    return any(cell.strip() for cell in cells)


def workbook_grids(content: bytes, name: str, *, as_shown: bool = False) -> dict[str, Grid]:
    """By title, the visible sheets of an xlsx file. `as_shown` follows number formats: 20%, not 0.2."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never yields more than the sizes stated here.
            check_unpacked_size(sum(member.file_size for member in archive.infolist()), name)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _read_sheets(content, name, _shown_text if as_shown else _cell_text)
    except LawBenchError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise on a damaged file
        raise InputError("tables.bad_workbook", file=name, cause=excerpt(error, 80)) from error


def _read_sheets(content: bytes, name: str, text_of: Callable[[Any], str]) -> dict[str, Grid]:
    sheets: dict[str, dict[int, list[str]]] = {}
    formulas = set()
    for title, number, cells in _sheet_rows(content, name, computed=False):
        if _filled(texts := [text_of(cell) for cell in cells]):
            sheets.setdefault(title, {})[number] = texts
            check_row_count(len(sheets[title]), name)
            if any(cell.data_type == "f" for cell in cells):
                formulas.add((title, number))
    # A formula stands for its result. With none stored, it is text that a script wrote, such as "=1+1".
    for title, number, cells in _sheet_rows(content, name, computed=True) if formulas else ():
        if (title, number) in formulas:
            for column, cell in enumerate(cells):
                if cell.value is not None or cell.data_type == "str":
                    sheets[title][number][column] = text_of(cell)
    return {title: [row for row in rows.items() if _filled(row[1])] for title, rows in sheets.items()}


def _sheet_rows(content: bytes, name: str, *, computed: bool) -> Iterator[tuple[str, int, tuple[Any, ...]]]:
    from openpyxl import load_workbook

    workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=computed, keep_links=False)
    seen = characters = 0
    try:
        sheet: Any
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # the stated size is often wrong
            for number, cells in enumerate(sheet.iter_rows(), 1):
                seen += len(cells) + 1
                if seen > MAX_CELLS:
                    raise InputError("tables.too_many_cells", file=name, limit=MAX_CELLS)
                # Any number of cells can point to one long text.
                characters += sum(len(cell.value) for cell in cells if isinstance(cell.value, str))
                if characters > MAX_CHARACTERS:
                    raise InputError("tables.expands_too_large", file=name, limit=MAX_CHARACTERS)
                yield sheet.title, number, cells
    finally:
        workbook.close()


def _shown_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float | datetime.date):
        return _cell_text(cell)
    if built_in := number_formats.BUILT_IN.get(cell.style_array.numFmtId):
        from openpyxl.utils.datetime import from_excel

        value = value if isinstance(value, datetime.date) else from_excel(value, cell.parent.parent.epoch)
    return number_formats.shown(value, built_in or cell.number_format or "General") or _cell_text(cell)


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if value != int(value):
            return f"{value:.15g}"
        shown = cell.number_format or ""
        return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)  # 7 shown as 007
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(getattr(value, "text", value))
