"""The benchmark's result JSON: one flat object of figures from 0 to 100."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lawbench_core.data import decoding
from lawbench_core.errors import InputError, excerpt
from lawbench_core.suites.citation.files import SPLIT
from lawbench_core.suites.citation.tasks import CATEGORIES

RATE = "hallucination_rate"
FIGURES = (*CATEGORIES, RATE)
PARTIAL = "Not exactly the items of the data."
MAX_BYTES = 100_000
MAX_MODEL_LENGTH = 200
MAX_NOTES_LENGTH = 2000

# The format has no place for a scorer, so our own files name it in the notes, with the abstentions.
_SIGNATURE = re.compile(r"\bcitation\|([\w-]{1,64})\|(?:data:\w+\|)?reading:(offline|judge)\b")


@dataclass(frozen=True)
class Result:
    model: str
    figures: Mapping[str, float | None]  # by the names in FIGURES; None where nothing was measured
    notes: str = ""
    kind: str = "reported"  # who put it on a board; a key under citation.kind, and no part of the file

    @property
    def abstention_rate(self) -> float | None:
        stated = re.search(r"\bAbstained: (\d+(?:\.\d+)?)%", self.notes)
        return float(stated[1]) if stated else None

    @property
    def partial(self) -> bool:
        return PARTIAL in self.notes

    @property
    def scale(self) -> tuple[str, str]:
        """The split and the reading. Only results on one scale can be ranked together."""
        signed = _SIGNATURE.search(self.notes)
        return (signed[1], signed[2]) if signed else (SPLIT, "judge")


def dump(result: Result) -> dict[str, Any]:
    notes = {"notes": result.notes} if result.notes else {}
    return {"model": result.model, **{name: result.figures[name] for name in FIGURES}, **notes}


def read(content: bytes, file: str) -> Result:
    decoding.check_size(len(content), file, MAX_BYTES)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for key, value in pairs:
            if _field(key) in members:
                raise InputError("citation.result.repeated", file=file, field=excerpt(key))
            members[_field(key)] = value
        return members

    text = decoding.decode(content, file)
    try:
        document = json.loads(text, object_pairs_hook=without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError("data.pack.not_json", file=file, cause=excerpt(error, 100)) from error
    return parse(document, file)


def parse(document: object, file: str) -> Result:
    if not isinstance(document, dict):
        raise InputError("citation.result.not_an_object", file=file)
    if missing := [field for field in ("model", *FIGURES) if field not in document]:
        raise InputError("citation.result.lacks", file=file, fields=", ".join(missing))
    model, notes = document["model"], document.get("notes")
    if not isinstance(model, str) or not 0 < len(model.strip()) <= MAX_MODEL_LENGTH:
        raise InputError("citation.result.bad_text", file=file, field="model", limit=MAX_MODEL_LENGTH)
    if notes is not None and (not isinstance(notes, str) or len(notes) > MAX_NOTES_LENGTH):
        raise InputError("citation.result.bad_text", file=file, field="notes", limit=MAX_NOTES_LENGTH)
    figures = {field: _figure(document[field], field, file) for field in FIGURES}
    if all(figures[field] is None for field in CATEGORIES):
        raise InputError("citation.result.no_figures", file=file)
    return Result(_one_line(model), figures, _one_line(notes or ""))


def looks_like_one(content: bytes, file: str) -> bool:
    """Whether a file is meant as a result, even a faulty one, and not as answers."""
    if len(content) > MAX_BYTES or content.startswith(b"PK"):
        return False
    text = decoding.decode(content, file)
    named = re.search(r'"(?:cat[1-4](?:[-_][12])?|hallucination.rate)"\s*:\s*[^\s\[{]', text, re.IGNORECASE)
    return bool(named) or not re.search(r'(?i)"(?:id|prediction|answer|\d+)"|\A\s*[^\s{]', text)


def _figure(value: object, field: str, file: str) -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        shown = excerpt(json.dumps(value, ensure_ascii=False))
        raise InputError("citation.result.bad_figure", file=file, field=field, value=shown)
    return float(value)


def _field(key: str) -> str:
    folded = re.sub(r"[\s_-]+", "-", key.strip().casefold())
    return RATE if folded == "hallucination-rate" else folded


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() or c.isspace() else "\ufffd" for c in text).split())
