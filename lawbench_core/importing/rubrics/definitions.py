"""A task as its author defined it, checked and completed from plain fields."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, cast

from lawbench_core.data.rubric_format import MAX_RULES, Criterion, Penalty, PenaltyKind, Rubric, plain
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Document, Message

_TASK_KEYS = (
    "id",
    "title",
    "area",
    "type",
    "instruction",
    "prompt",
    "documents",
    "criteria",
    "penalties",
    "samples",
)
_CRITERION_KEYS = ("id", "text", "points", "section", "group", "needs_source", "partial")
_PENALTY_KEYS = ("id", "text", "points", "kind", "minimum_words", "per_words")
_AREAS = {"litigation": ("诉讼", "争议解决"), "transactional": ("transaction", "交易", "非诉", "非诉讼")}
_YES = ("true", "yes", "y", "1", "x", "✓", "√", "是")
_NO = ("false", "no", "n", "0", "否")
_FORM = ("structure", "style", "结构", "格式", "文风", "风格")  # sections that no document can prove
_WORKED_EXAMPLE = re.compile(r"(numerical|hypothetical) (example|scenario)", re.IGNORECASE)
_HALLUCINATION = re.compile(r"hallucinat|fabricat|invented|幻觉|虚构|编造|捏造", re.IGNORECASE)
_LENGTH = (
    re.compile(
        r"(?P<per>\d+) words (?:under|below) (?:the |a )?(?P<minimum>\d[\d,]*)[- ]word", re.IGNORECASE
    ),
    re.compile(r"(?:不足|少于)\s*(?P<minimum>\d+)\s*字.{0,6}每少\s*(?P<per>\d+)\s*字"),
)


class Placed(dict[str, Any]):
    """Fields that know where in a file they stand."""

    def __init__(self, place: Message, fields: Mapping[str, object]) -> None:
        super().__init__(fields)
        self.place = place


@dataclass(frozen=True)
class Definition:
    id: str
    prompt: str
    rubric: Rubric
    documents: tuple[Document, ...] = ()  # one with no text is a file, named from the task file's folder
    instruction: str = ""
    samples: Mapping[str, str] = field(default_factory=dict)


@contextmanager
def placing(place: Message | str | None) -> Iterator[None]:
    """Start an error's text with a place, unless it has a nearer one."""
    try:
        yield
    except InputError as error:
        if place is None or {"place", "file"} & set(error.message.values):
            raise
        raise InputError("rubric.wrong.at", place=place, cause=error.message) from error


def define(fields: object, default_id: str) -> Definition:
    with _checked(fields, _TASK_KEYS) as task:
        documents = _documents(task.get("documents"))
        criteria = tuple(
            _criterion(entry, number, bool(documents)) for number, entry in _listed(task, "criteria")
        )
        penalties = tuple(_penalty(entry, number) for number, entry in _listed(task, "penalties"))
        area = text_of(task, "area")
        area = next((name for name, others in _AREAS.items() if area.lower() in (name, *others)), area)
        samples = task.get("samples") or {}
        if not isinstance(samples, Mapping):
            raise InputError("rubric.wrong.fields")
        return Definition(
            unicodedata.normalize("NFKC", text_of(task, "id")) or default_id,
            text_of(task, "prompt", required=True),
            Rubric(criteria, penalties, text_of(task, "title"), area, text_of(task, "type")),
            documents,
            text_of(task, "instruction"),
            {name: text_of(samples, name) for name in samples},
        )


def text_of(fields: Mapping[str, Any], key: str, *, required: bool = False) -> str:
    value = fields.get(key)
    if isinstance(value, list | dict):
        raise InputError("rubric.wrong.not_text", key=excerpt(key))
    text = "" if value is None else str(value).replace("\r\n", "\n").strip()
    if required and not text:
        raise InputError("rubric.wrong.missing", key=key)
    return text


def number_of(fields: Mapping[str, Any], key: str, default: float | None = None) -> float:
    written = text_of(fields, key, required=default is None)
    if not written and default is not None:
        return default
    text = re.sub(r"(?i)\s|points?$|pts?$|分$", "", unicodedata.normalize("NFKC", written[:50]))
    text = re.sub(r"^[−–]|^\((?=.*\)$)", "-", text).removesuffix(")")
    # "1,500" could be either of two numbers.
    if not re.fullmatch(r"[+-]?(\d{1,9}(\.\d*|,\d\d?)?|\.\d+)([eE][+-]?0?\d)?", text):
        raise InputError("rubric.wrong.number", key=key, value=excerpt(written))
    return plain(float(text.replace(",", ".")))


@contextmanager
def _checked(fields: object, keys: Sequence[str]) -> Iterator[Mapping[str, Any]]:
    if not isinstance(fields, Mapping):
        raise InputError("rubric.wrong.fields")
    with placing(getattr(fields, "place", None)):
        for key in fields:
            if key not in keys:
                raise InputError("rubric.wrong.key", key=excerpt(key), known=", ".join(keys))
        yield fields


def _listed(task: Mapping[str, Any], key: str) -> Iterator[tuple[int, object]]:
    entries = task.get(key) or []
    if not isinstance(entries, list):
        raise InputError("rubric.wrong.not_list", key=key)
    if len(entries) > MAX_RULES:
        raise InputError("rubric.wrong.too_many", limit=MAX_RULES)
    return enumerate(({"text": entry} if isinstance(entry, str) else entry for entry in entries), 1)


def _switch(fields: Mapping[str, Any], key: str, default: bool) -> bool:
    text = text_of(fields, key).lower()
    if text and text not in _YES + _NO:
        raise InputError("rubric.wrong.switch", key=key, value=excerpt(text))
    return text in _YES if text else default


def _documents(value: object) -> tuple[Document, ...]:
    listed = re.split(r"[\r\n]+", value) if isinstance(value, str) else value
    found = []
    for entry in listed if isinstance(listed, list) else [listed]:
        if isinstance(entry, str):
            if entry.strip().upper() not in ("", "N/A", "NA", "NONE", "-", "无"):
                found.append(Document(entry.strip()))
        elif entry is not None:
            with _checked(entry, ("name", "text")) as fields:
                found.append(Document(*(text_of(fields, key, required=True) for key in ("name", "text"))))
    return tuple(found)


def _criterion(entry: object, number: int, has_documents: bool) -> Criterion:
    with _checked(entry, _CRITERION_KEYS) as fields:
        text = text_of(fields, "text", required=True)
        section, group = text_of(fields, "section"), text_of(fields, "group")
        provable = section.lower() not in _FORM and not _WORKED_EXAMPLE.search(f"{group} {text}")
        needs_source = _switch(fields, "needs_source", has_documents and provable)
        if needs_source and not has_documents:
            raise InputError("rubric.wrong.no_documents")
        name, points = text_of(fields, "id") or f"c{number}", number_of(fields, "points", 1)
        partial = _switch(fields, "partial", False)
        criterion = Criterion(name, text, points, section, group, needs_source, partial)
        return Rubric((criterion,)).criteria[0]  # checked here, where an error can name its line


def _penalty(entry: object, number: int) -> Penalty:
    with _checked(entry, _PENALTY_KEYS) as fields:
        text = text_of(fields, "text", required=True)
        stated = next(filter(None, (pattern.search(text[:500]) for pattern in _LENGTH)), None)
        minimum = number_of(fields, "minimum_words", int(stated["minimum"].replace(",", "")) if stated else 0)
        per = number_of(fields, "per_words", int(stated["per"]) if stated else min(100, minimum))
        kind = "length" if minimum else "hallucination" if _HALLUCINATION.search(text) else "statement"
        return Penalty(
            text_of(fields, "id") or f"p{number}",
            text,
            -abs(number_of(fields, "points")),
            cast(PenaltyKind, text_of(fields, "kind").lower() or kind),
            int(minimum),
            int(per),
        )
