"""The one reader of users' tables: CSV and its kin, xlsx, JSON and JSON Lines.

COLUMNS = {"id": ("student id", "学号"), "name": ("姓名",)}
for row in read_table(path, COLUMNS, required=["name"]).rows:
    row.text("id"), row.place
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from lawbench_core.data import decoding, grids
from lawbench_core.data.grids import Grid
from lawbench_core.data.json_rows import Located, Reshape, json_records
from lawbench_core.data.script import simplified
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Message
from lawbench_core.wording import message

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (*JSON_SUFFIXES, ".csv", ".tsv", ".xlsx", ".xlsm")
HEADER_SEARCH_ROWS = 30

# For each column's own name, its other titles, best first. Case, width, script and punctuation do not count.
Columns = Mapping[str, Sequence[str]]


class NoHeader(InputError):
    """The file is readable, but is not a table with the columns asked for."""


@dataclass(frozen=True, slots=True)
class TableRow:
    file: str
    unit: str  # "row", "line", "record", "key" or "sample"
    number: int | str  # as the user's editor shows it, or the record's key in a JSON object
    values: Mapping[str, object]  # by column: text from a spreadsheet, any value from JSON
    sheet: str = ""
    first_cell: str = ""  # of a spreadsheet's row, the first that is filled, in whichever column
    surplus: int = 0  # how many more cells it has than the header

    @property
    def place(self) -> Message:
        """For errors: "marks.csv, row 7"."""
        file = f"{self.file} [{excerpt(self.sheet)}]" if self.sheet else self.file
        return message(f"tables.place.{self.unit}", file=file, number=excerpt(self.number))

    def text(self, column: str) -> str:
        """The cell without the white space around it; empty if there is none."""
        if isinstance(value := self.values.get(column), list | dict):
            raise InputError("tables.not_text", place=self.place, column=column)
        return as_text(value).strip()


@dataclass(frozen=True)
class UserTable:
    columns: tuple[str, ...]  # those asked for that the file has
    rows: tuple[TableRow, ...]
    notes: tuple[Message, ...] = ()  # what the user should be told, such as sheets that were not read
    unused: tuple[str, ...] = ()  # the titles of filled columns that were not asked for


def read_table(
    source: Path | bytes,
    columns: Columns,
    *,
    required: Sequence[str] = (),
    name: str | None = None,
    headerless: Sequence[str] = (),
    all_sheets: bool = False,
    limit: int = decoding.MAX_FILE_BYTES,
    reshape: Reshape | None = None,
    of_questions: bool = False,
) -> UserTable:
    """The filled rows below the header. An InputError names the file, the place and the cause.

    `name` is the file's name in messages. `headerless` gives the columns, in order, of a file with no header.
    In a table `of_questions`, cells are read as they are shown, and a row with too many is kept to be named.
    """
    name = excerpt(name or (source.name if isinstance(source, Path) else "table"), 200)
    content = decoding.read_bytes(source, limit, name) if isinstance(source, Path) else source
    decoding.check_size(len(content), name, limit)
    header = _Header(columns, name, required, headerless, keeps_surplus=of_questions)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("tables.old_workbook", file=name)
    if content.startswith(b"PK\x03\x04"):
        return _from_sheets(grids.workbook_grids(content, name, as_shown=of_questions), header, all_sheets)
    text = _unfenced(decoding.decode(content, name).rstrip("\x1a"))
    if not text or text.isspace():
        raise InputError("tables.empty", file=name)
    suffix = PurePath(name).suffix.lower()
    if suffix in JSON_SUFFIXES or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _from_records(json_records(text, name, lambda keys: header.fit(keys) > 0, reshape), header)
    return _from_delimited(text, header, suffix)


def table_of(records: Sequence[Located], columns: Columns, name: str) -> UserTable:
    """For records that came out of another kind of file."""
    return _from_records(records, _Header(columns, name))


def plain_number(text: str) -> str:
    """As a spreadsheet may show it, with full-width digits, thousands separators or empty decimals."""
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))|\.0+$", "", unicodedata.normalize("NFKC", text))


def whole(cell: str) -> str:
    """An id without the point that some programs add to every number."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell)


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:  # pandas writes NaN for an empty cell
        return ""
    return json.dumps(value, ensure_ascii=False)


def _unfenced(text: str) -> str:
    """Without the Markdown fence around a table copied from a chat. Its lines keep their numbers."""
    opening = re.match(r"```\w*(?=\r?\n)", text)
    return text[opening.end() :].rstrip().removesuffix("```") if opening else text


def _folded(title: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", title[:200]).casefold()))


@dataclass
class _Header:
    """Recognises the columns asked for among a file's titles."""

    columns: Columns
    file: str
    required: Sequence[str] = ()
    headerless: Sequence[str] = ()
    keeps_surplus: bool = False

    def __post_init__(self) -> None:
        self.titles = {own: list(dict.fromkeys((own, *others))) for own, others in self.columns.items()}
        self.known = {
            _folded(title): (column, rank)
            for column, titles in self.titles.items()
            for rank, title in reversed(list(enumerate(titles)))
        }

    def _known_as(self, title: str) -> tuple[str, int] | None:
        folded = _folded(title)
        return self.known.get(folded) or self.known.get(
            simplified(folded) if len(folded) < 9 and not folded.isascii() else ""
        )

    def _meaning(self, title: str) -> tuple[str, int] | None:
        if title.isascii() and title.isdecimal():  # the keys of a file's records, by the thousand
            return self.known.get(title)
        if exact := self._known_as(title):
            return exact
        remarked = self._known_as(re.sub(r"[(（].*[)）]\W*$", "", title[:200]))  # 学号（必填）
        return remarked and (remarked[0], remarked[1] + len(self.known))

    def positions(self, titles: Iterable[str], *, strict: bool = False) -> dict[str, int]:
        best: dict[str, tuple[int, int]] = {}
        for position, title in enumerate(titles):
            if meaning := self._meaning(title):
                column, rank = meaning
                if column not in best or rank < best[column][0]:
                    best[column] = rank, position
                elif strict and rank == best[column][0]:
                    raise InputError("tables.repeated_column", file=self.file, column=excerpt(title))
        return {column: position for column, (_, position) in best.items()}

    def fit(self, titles: Iterable[str]) -> int:
        """How many columns these titles name; 0 if one that is required is not among them."""
        found = self.positions(titles)
        return len(found) if all(column in found for column in self.required) else 0

    def find(self, grid: Grid) -> tuple[int, int]:
        """The best fit among the first rows, and the first row that has it."""
        fits = [self.fit(cells) for _, cells in grid[:HEADER_SEARCH_ROWS]] or [0]
        return max(fits), fits.index(max(fits))

    def missing(self, candidates: Iterable[Sequence[str]]) -> NoHeader:
        nearest = max(candidates, key=lambda titles: (len(self.positions(titles)), len(titles)), default=())
        found = self.positions(nearest)
        column = next(column for column in (*self.required, *self.titles) if column not in found)
        return NoHeader(
            "tables.no_column",
            file=self.file,
            column=column,
            titles=", ".join(self.titles[column][:8]),
            found=excerpt(", ".join(title for title in nearest[:30] if title), 100) or "–",
        )


def _from_delimited(text: str, header: _Header, suffix: str) -> UserTable:
    separators = sorted(grids.SEPARATORS, key=lambda mark: suffix != ".tsv" or mark != "\t")
    if stated := re.match(r'"?sep=([^\s"]|\t)"?(?=[\r\n])', text):  # Excel's hint
        separators, text = [stated[1]], text[stated.end() :]
    tops = {mark: grids.first_rows(text, mark, HEADER_SEARCH_ROWS) for mark in separators}

    def merit(mark: str) -> tuple[int, int]:
        fit, at = header.find(tops[mark])
        rows = tops[mark][at : at + 1] if fit else tops[mark]
        return fit, min((len(cells) for _, cells in rows), default=0)

    separator = max(separators, key=merit)
    fit, at = header.find(tops[separator])
    if not fit and not header.headerless:
        raise header.missing(cells for top in tops.values() for _, cells in top)
    titles = tops[separator][at][1] if fit else []
    padded = len(titles) > 1 and any(
        re.search(f'{re.escape(separator)} +"?{re.escape(title)}', line)
        for line in text[:20_000].splitlines()[: tops[separator][at][0]]
        for title in titles[1:2]
    )
    grid = grids.delimited_grid(text, separator, header.file, padded=padded)
    return _from_grid(grid, header, "", delimited=True)


def _from_sheets(sheets: Mapping[str, Grid], header: _Header, all_sheets: bool) -> UserTable:
    if not sheets:
        raise InputError("tables.empty", file=header.file)
    fitting = [title for title, grid in sheets.items() if header.find(grid)[0]]
    if not fitting and not header.headerless:
        raise header.missing(cells for grid in sheets.values() for _, cells in grid[:HEADER_SEARCH_ROWS])
    chosen = fitting if all_sheets and fitting else [max(sheets, key=lambda t: header.find(sheets[t])[0])]
    tables = [_from_grid(sheets[title], header, title if len(sheets) > 1 else "") for title in chosen]
    unread = excerpt(", ".join(title for title in fitting if title not in chosen))
    return UserTable(
        tuple(dict.fromkeys(column for table in tables for column in table.columns)),
        tuple(row for table in tables for row in table.rows),
        (message("tables.other_sheets", file=header.file, read=chosen[0], unread=unread),) if unread else (),
        tuple(dict.fromkeys(title for table in tables for title in table.unused)),
    )


def _from_grid(grid: Grid, header: _Header, sheet: str, *, delimited: bool = False) -> UserTable:
    fit, at = header.find(grid)
    if fit:
        titles, body = grid[at][1], grid[at + 1 :]
        positions = header.positions(titles, strict=True)
    else:
        titles, body = [], grid
        width = max((len(cells) for _, cells in grid), default=0)
        positions = {column: position for position, column in enumerate(header.headerless[:width])}
    rows = []
    for number, cells in body:
        if cells == titles:  # two exports, one pasted below the other
            continue
        values = {column: cells[at] if at < len(cells) else "" for column, at in positions.items()}
        row = TableRow(header.file, "row", number, values, sheet, next(filter(str.strip, cells), ""))
        if delimited and titles and any(cell.strip() for cell in cells[len(titles) :]):
            if not header.keeps_surplus:
                raise InputError("tables.extra_cells", place=row.place, cells=len(cells), columns=len(titles))
            row = replace(row, surplus=len(cells) - len(titles))
        if any(value.strip() for value in values.values()):
            rows.append(row)
    filled = {at for _, cells in body if cells != titles for at, cell in enumerate(cells) if cell.strip()}
    names = dict(enumerate(map(str.strip, titles)))
    unused = (names.get(at) or f"#{at + 1}" for at in sorted(filled - set(positions.values())))
    return UserTable(tuple(positions), tuple(rows), unused=tuple(unused))


def _from_records(records: Sequence[Located], header: _Header) -> UserTable:
    if not records:
        raise InputError("tables.empty", file=header.file)
    shapes = dict.fromkeys(tuple(record) for _, _, record in records if isinstance(record, dict))
    if not any(map(header.fit, shapes)):
        raise header.missing(shapes or [[str(key) for unit, key, _ in records if unit == "key"]])
    layouts = {keys: header.positions(keys) for keys in shapes}
    rows = []
    for unit, number, record in records:
        if not isinstance(record, dict):
            raise InputError("tables.not_a_record", place=TableRow(header.file, unit, number, {}).place)
        keys = tuple(record)
        values = {column: record[keys[at]] for column, at in layouts[keys].items()}
        rows.append(TableRow(header.file, unit, number, values))
    columns = dict.fromkeys(column for found in layouts.values() for column in found)
    unused = (
        key for keys, found in layouts.items() for at, key in enumerate(keys) if at not in found.values()
    )
    return UserTable(tuple(columns), tuple(rows), unused=tuple(dict.fromkeys(unused)))
