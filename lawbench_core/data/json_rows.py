"""The records of a JSON or JSON Lines file, in the shapes that tools write."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from lawbench_core.data.grids import MAX_CELLS, check_row_count
from lawbench_core.errors import InputError, excerpt

# Where a record stands ("line", "record", "key" or "sample"), its number or key, and the record.
Located = tuple[str, int | str, Any]
# Takes a file's JSON documents and its name. Gives the records, or None for a shape that it does not know.
Reshape = Callable[[list[Located], str], list[Located] | None]

_NOT_BLANK = re.compile(r"[^\s\ufeff]")


class _Repeating(dict[str, Any]):
    """An object with a repeated key, which a plain dict would drop without a word."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    repeating = _Repeating(plain)
    repeating.pairs = pairs
    return repeating


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def json_records(
    text: str, name: str, is_header: Callable[[Iterable[str]], bool], reshape: Reshape | None = None
) -> list[Located]:
    """`is_header` tells the keys of a record from those of an object that holds records."""
    check_cell_count(text, name)
    documents = _documents(text, name)
    records = reshape(documents, name) if reshape else None
    if records is None:
        records = _unwrapped(documents[0][2], is_header) if len(documents) == 1 else documents
    check_row_count(len(records), name)
    return records


def check_cell_count(text: str, name: str) -> None:
    if sum(map(text.count, "[{,")) > MAX_CELLS:
        raise InputError("tables.too_many_cells", file=name, limit=MAX_CELLS)


def _documents(text: str, name: str) -> list[Located]:
    documents: list[Located] = []
    line, counted, position = 1, 0, 0
    while opening := _NOT_BLANK.search(text, position):
        line += text.count("\n", counted, opening.start())
        counted = opening.start()
        try:
            document, position = _DECODER.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise InputError("tables.bad_json", file=name, line=error.lineno, cause=cause) from error
        except (ValueError, RecursionError) as error:
            raise InputError("tables.bad_json", file=name, line=line, cause=excerpt(error)) from error
        documents.append(("line", line, document))
        check_row_count(len(documents), name)
    return documents


def _unwrapped(document: Any, is_header: Callable[[Iterable[str]], bool]) -> list[Located]:
    if isinstance(document, list):
        return [("record", number, record) for number, record in enumerate(document, 1)]
    if not isinstance(document, dict):
        return [("record", 1, document)]
    holders = [value for value in document.values() if _holds_records(value, is_header)]
    if len(holders) == 1:  # {"model": …, "items": […]}
        return _unwrapped(holders[0], is_header)
    if not is_header(document):
        pairs = document.pairs if isinstance(document, _Repeating) else document.items()
        return [("key", key, record) for key, record in pairs]
    if all(isinstance(column, dict) for column in document.values()):  # by column, as pandas writes it
        keys = dict.fromkeys(key for column in document.values() for key in column)
        return [("key", key, {title: column.get(key) for title, column in document.items()}) for key in keys]
    return [("record", 1, document)]


def _holds_records(value: Any, is_header: Callable[[Iterable[str]], bool]) -> bool:
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    first = next(iter(members), None)
    return isinstance(first, dict) and is_header(first)
