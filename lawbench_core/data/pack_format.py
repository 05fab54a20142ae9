"""The pack file format, between JSON data and examples."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Bilingual, Document, Example, ItemId, TooFew

FORMAT = "lawbench-pack"
# 2 adds points and parts, 3 a fixed mark for too few options. A pack takes the first that holds it.
VERSION = 3
_SINCE = {"points": 2, "part": 2, "too_few": 3}
MAX_POINTS = 1000
NAME = r"\w[\w-]{0,63}"


@dataclass(frozen=True)
class Pack:
    name: str
    provenance: str  # who or what wrote the items, such as "model-written"
    examples: tuple[Example, ...]


def dump(pack: Pack) -> dict[str, Any]:
    items = [_dump_item(example) for example in pack.examples]
    return {
        "format": FORMAT,
        "version": max((_SINCE.get(key, 1) for item in items for key in item), default=1),
        "name": pack.name,
        "provenance": pack.provenance,
        "items": items,
    }


def parse(document: object, file: str) -> Pack:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("data.pack.not_a_pack", file=file)
    if str(document.get("version")) not in map(str, range(1, VERSION + 1)):
        raise InputError(
            "data.pack.version", file=file, version=excerpt(document.get("version")), known=VERSION
        )
    name = _text(document, "name", file)
    if not re.fullmatch(NAME, name):
        raise InputError("data.pack.bad_name", name=excerpt(name))
    items = document.get("items")
    if not isinstance(items, list) or not items:
        raise InputError("data.pack.no_items", file=file)
    examples: dict[str, Example] = {}
    for position, item in enumerate(items):
        example = _parse_item(item, name, f"{file}, items[{position}]")
        if examples.setdefault(example.id, example) is not example:
            raise InputError("data.pack.repeated_id", file=file, item=excerpt(example.id))
    return Pack(name, _text(document, "provenance", file), tuple(examples.values()))


def _dump_item(example: Example) -> dict[str, Any]:
    optional = {
        "instruction": example.instruction,
        "case": example.case,
        "articles": list(example.articles),
        "documents": [{"name": document.name, "text": document.text} for document in example.documents],
        "explanation": example.explanation and asdict(example.explanation),
        "samples": dict(example.samples),
        "points": example.points != 1 and example.points,
        "part": example.part,
        "too_few": example.too_few and asdict(example.too_few),
    }
    own_id = example.item.own or example.id
    required = {"id": own_id, "task": example.task, "question": example.question, "gold": example.gold}
    return required | {key: value for key, value in optional.items() if value}


def _parse_item(item: Any, pack: str, place: str) -> Example:
    task = _text(item, "task", place)
    own_id = str(item["id"]) if type(item.get("id")) is int else _text(item, "id", place)
    samples, documents = item.get("samples", {}), item.get("documents", [])
    articles, points, part = item.get("articles", []), item.get("points", 1), item.get("part", 0)
    sound = {
        "samples": isinstance(samples, dict),
        "documents": isinstance(documents, list),
        "articles": isinstance(articles, list) and all(isinstance(citation, str) for citation in articles),
        "points": type(points) in (int, float) and 0 < points <= MAX_POINTS,
        "part": type(part) is int and (part == 0 or (part > 0 and item.get("case"))),
    }
    if unsound := [field for field, holds in sound.items() if not holds]:
        raise InputError("data.pack.bad_field", place=place, field=unsound[0])
    if (explanation := item.get("explanation")) is not None:
        explanation = Bilingual(*(_text(explanation, form, f"{place}.explanation") for form in ("zh", "en")))
    return Example(
        id=str(ItemId(pack, task, own_id)),
        task=task,
        instruction=_text(item, "instruction", place, ""),
        question=_text(item, "question", place),
        gold=_text(item, "gold", place),
        explanation=explanation,
        samples={name: _text(samples, name, f"{place}.samples") for name in samples},
        # Only text is taken: a pack may come from a stranger, and must not name files of this machine.
        documents=tuple(Document(_text(d, "name", place), _text(d, "text", place)) for d in documents),
        case=_text(item, "case", place, ""),
        articles=tuple(articles),
        points=float(points),
        part=part,
        too_few=_too_few(item.get("too_few"), points, place),
    )


def _too_few(rule: Any, points: float, place: str) -> TooFew | None:
    if rule is None:
        return None
    mark, each = (rule.get("points"), rule.get("each", False)) if isinstance(rule, dict) else (None, None)
    if not isinstance(mark, int | float) or not 0 < mark < points or not isinstance(each, bool):
        raise InputError("data.pack.bad_field", place=place, field="too_few")
    return TooFew(float(mark), each)


def _text(record: object, field: str, place: str, default: str | None = None) -> str:
    value = record.get(field, default) if isinstance(record, dict) else None
    if not isinstance(value, str):
        raise InputError("data.pack.bad_field", place=place, field=excerpt(field))
    return value
