"""Take the fields' values from an answer: JSON, a Markdown table or "field: value" lines."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lawbench_core.suites.rubric.deal_points.fields import BY_KEY, Field, key_of

_LONGEST_NAME = 80
_DEEPEST = 6
_MARKER = re.compile(r"\s*(?:#+|[-*•+]|\d+[.)、])\s+")
_OBJECT = re.compile(r'\{\s*"')
_MOST_OBJECTS = 100
_PARTIES = {"purchaser", "buyer", "seller", "company"}

Given = tuple[Field, str]


def read(answer: str) -> dict[Field, str]:
    """Parts of one field, such as a party's name and its kind, are joined."""
    parts: dict[Field, dict[str, None]] = {}
    for field, value in _from_json(answer) or _from_lines(answer):
        if value := value.strip():
            parts.setdefault(field, {})[value] = None
    return {field: "\n".join(values) for field, values in parts.items()}


def has_broken_json(answer: str) -> bool:
    start = _OBJECT.search(answer)
    return start is not None and _object_at(answer, start.start()) is None


def _object_at(answer: str, position: int) -> tuple[object, int] | None:
    # Pairs, so that a field given twice keeps both values. Numbers stay as they were written.
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_float=str, parse_int=str, strict=False)
    with suppress(ValueError, RecursionError):
        return decoder.raw_decode(answer, position)
    return None


def _from_json(answer: str) -> list[Given]:
    found: list[Given] = []
    position = 0
    for _ in range(_MOST_OBJECTS):
        start = _OBJECT.search(answer, position)
        if not (parsed := start and _object_at(answer, start.start())):
            break
        found += _walk(parsed[0], ())
        position = parsed[1]
    return found


def _walk(value: object, path: tuple[str, ...]) -> Iterator[Given]:
    """The longest end of a path that names a field counts, so a wrapper around the fields does no harm."""
    for key, inner in _members(value) if len(path) < _DEEPEST else ():
        keys = (*path, key_of(key))
        if field := next(filter(None, (BY_KEY.get("".join(keys[n:])) for n in range(len(keys)))), None):
            yield field, _text(inner, 0, labelled=not field.is_name)
        else:
            yield from _walk(inner, keys)


def _members(value: object) -> Sequence[tuple[str, object]]:
    """An object is a tuple of pairs. One may be a table's row, which names its field and gives the value."""
    if not isinstance(value, tuple):
        return [("", entry) for entry in value] if isinstance(value, list) else ()
    cells = {key_of(key): inner for key, inner in value}
    name = cells.get("field")
    return [(name, cells["value"])] if isinstance(name, str) and "value" in cells else value


def _text(value: object, depth: int, *, labelled: bool) -> str:
    if value in (None, []):
        return "N/A"
    if not isinstance(value, list | tuple):
        return str(value)
    if depth == _DEEPEST:
        return "…"
    pairs = value if isinstance(value, tuple) else [("", entry) for entry in value]
    lines = (
        f"{key}: " * bool(key and labelled) + _text(inner, depth + 1, labelled=labelled)
        for key, inner in pairs
    )
    return "\n".join(dict.fromkeys(lines))


def _from_lines(answer: str) -> list[Given]:
    """A line goes on with the value above it unless it names a field anew, indented no deeper."""
    found: list[tuple[Field, list[str]]] = []
    seen: set[str] = set()
    depth = 0
    across: list[Field | None] = []  # where a table has a column for each field
    for line in answer.splitlines():
        text, indent = line.strip(), len(line) - len(line.lstrip())
        if text.startswith("```") or not re.search(r"[^\s|:-]", text):
            continue
        cells = _cells(text)
        if sum(map(bool, named := [*map(_field, cells)])) > 2:
            across = named
        elif cells and across:
            found += [(field, [cell]) for field, cell in zip(across, cells, strict=False) if field]
        elif cells:
            found += [(field, cells[n + 1 : n + 2]) for n, field in enumerate(named[:2]) if field][:1]
        else:
            bare = text[marker.end() :] if (marker := _MARKER.match(text)) else text
            name, *value = re.split(r"[:：\t]| [–—-] ", bare, maxsplit=1)
            field = _field(name)
            # A party's word alone also heads lists within a value, as in "Seller:" over its deliverables.
            within = key_of(name) in seen & _PARTIES and found[-1][0] != field
            if field and not within and (not found or indent <= depth):
                found.append((field, [part.lstrip("* ") for part in value]))
                seen |= {key_of(name), *["buyer"] * (field.id == "purchaser")}
                depth = indent
            elif found and not text.startswith("#"):
                found[-1][1].append(text)
    return [(field, "\n".join(lines)) for field, lines in found]


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    is_row = line.startswith("|") or (len(cells) > 1 and _field(cells[0]))
    return [re.sub(r"<br\s?/?>", "\n", cell).replace("\\|", "|").strip() for cell in cells] if is_row else []


def _field(name: str) -> Field | None:
    return BY_KEY.get(key_of(name).lstrip("0123456789")) if len(name) <= _LONGEST_NAME else None
