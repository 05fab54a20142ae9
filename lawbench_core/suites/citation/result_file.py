"""The benchmark's result JSON: one flat object of figures from 0 to 100."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lawbench_core.catalog.board_rules import Figures
from lawbench_core.data import decoding, json_document
from lawbench_core.errors import InputError, excerpt
from lawbench_core.results.answer_sets import TaskResult, pooled_measures
from lawbench_core.results.submissions import MAX_MODEL_LENGTH
from lawbench_core.schema import JUDGE
from lawbench_core.suites.citation.files import SPLIT
from lawbench_core.suites.citation.tasks import CATEGORIES, HALLUCINATION_CEILING, RECALL

RATE, DECLINED = "hallucination_rate", "declined"
FIGURES = (*CATEGORIES, RATE)
PARTIAL = "Not exactly the items of the data."
MAX_BYTES = 100_000
MAX_NOTES_LENGTH = 2000

# The format has no place for a scorer, so our own files name it in the notes, with the abstentions.
_SIGNATURE = re.compile(r"\bcitation\|([\w-]{1,64})\|(?:data:\w+\|)?reading:(offline|judge)\b")
_ABSTAINED = re.compile(r"\bAbstained: (\d+(?:\.\d+)?)%")


def figures(result: Mapping[str, Any]) -> Figures:
    notes = result.get("notes", "")
    signed, abstained = _SIGNATURE.search(notes), _ABSTAINED.search(notes)
    measures = {RATE: result[RATE], DECLINED: float(abstained[1]) if abstained else None}
    return Figures(
        model=result["model"],
        split=signed[1] if signed else SPLIT,
        reading=signed[2] if signed else JUDGE,
        scores={task: result[task] / 100 for task in CATEGORIES if result[task] is not None},
        measures={name: figure / 100 for name, figure in measures.items() if figure is not None},
        notes=notes,
        partial=PARTIAL in notes,
    )


def of_results(results: Sequence[TaskResult]) -> dict[str, Any]:
    """Of one model, split and reading."""
    measured = {result.task: result.aggregate.score for result in results} | pooled_measures(results)
    signatures = [result.aggregate.signature for result in results]
    depends_on = tuple(dict.fromkeys(part for signature in signatures for part in signature.depends_on))
    ungraded = sum(result.aggregate.ungraded for result in results)
    remarks = {
        "Offline scorer, not official.": results[0].reading != JUDGE,
        f"Items: {', '.join(f'{result.task} {result.aggregate.n}' for result in results)}.": True,
        PARTIAL: any(r.partial or r.coverage.sampled or r.coverage.foreign for r in results),
        f"Ungraded: {ungraded}.": ungraded,
        f"Abstained: {_percent(measured.get(DECLINED))}%.": DECLINED in measured,
        str(signatures[0].of_several(depends_on)): True,
    }
    return {
        "model": _one_line(results[0].model[:MAX_MODEL_LENGTH]),
        **{name: _percent(measured.get(name)) for name in FIGURES},
        "notes": " ".join(remark for remark, holds in remarks.items() if holds),
    }


def read(content: bytes, file: str) -> dict[str, Any]:
    """The checked result, as `of_results` would write it."""
    decoding.check_size(len(content), file, MAX_BYTES)
    return _checked(json_document.parse(decoding.decode(content, file), file, _field), file)


def looks_like_one(content: bytes, expected: bool) -> bool:
    """Whether a file is meant as a result, even a faulty one, and not as answers."""
    if len(content) > MAX_BYTES or content.startswith(b"PK"):
        return False
    text = content.replace(b"\0", b"").decode("ascii", "ignore")  # its keys are ASCII in every encoding
    named = re.search(r'"(?:cat[1-4](?:[-_][12])?|hallucination.rate)"\s*:\s*[^\s\[{]', text, re.IGNORECASE)
    return bool(named) or (expected and bool(re.fullmatch(r'(?is)\s*\{\s*(?:"model"\s*:[^\[{]*)?', text)))


def _checked(document: object, file: str) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise InputError("citation.result.not_an_object", file=file)
    if missing := [field for field in ("model", *FIGURES) if field not in document]:
        raise InputError("citation.result.lacks", file=file, fields=", ".join(missing))
    model, notes = document["model"], document.get("notes")
    if not isinstance(model, str) or not 0 < len(model.strip()) <= MAX_MODEL_LENGTH:
        raise InputError("citation.result.bad_text", file=file, field="model", limit=MAX_MODEL_LENGTH)
    if notes is not None and (not isinstance(notes, str) or len(notes) > MAX_NOTES_LENGTH):
        raise InputError("citation.result.bad_text", file=file, field="notes", limit=MAX_NOTES_LENGTH)
    given = {field: _figure(document[field], field, file) for field in FIGURES}
    if all(given[field] is None for field in CATEGORIES):
        raise InputError("citation.result.no_figures", file=file)
    if document.get("out-of") not in (None, 1, 100):
        raise InputError("citation.result.bad_scale", file=file, value=excerpt(document["out-of"]))
    if document.get("out-of") == 1:
        given = {field: _figure(own and round(100 * own, 10), field, file) for field, own in given.items()}
    elif not document.get("out-of") and not _SIGNATURE.search(notes or "") and _may_be_fractions(given):
        raise InputError("citation.result.fractions", file=file)
    return {"model": _one_line(model), **given, **({"notes": _one_line(notes)} if notes else {})}


def _may_be_fractions(given: Mapping[str, float | None]) -> bool:
    """No score is above 1; or the rate is not, although the scores say that most answers were wrong."""
    scores = {task: figure for task in CATEGORIES if (figure := given[task]) is not None}
    recall = [scores[task] for task in RECALL if task in scores]
    mostly_wrong = bool(recall) and max(recall) < 100 * HALLUCINATION_CEILING
    return 0 < max(scores.values()) <= 1 or (mostly_wrong and 0 < (given[RATE] or 0) <= 1)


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


def _percent(fraction: float | None) -> float | None:
    return None if fraction is None else round(100 * fraction, 2)
