"""A Score as plain JSON data, which any encoder and any client can take."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from lawbench_core.schema import Bilingual, Language, Message, Score
from lawbench_core.wording import say

_SURROGATE = re.compile("[\ud800-\udfff]")


def score_json(score: Score, language: Language = "en") -> dict[str, Any]:
    """Evidence shows the gold, so pass the example through `access` before this leaves a server."""
    document = {
        "status": score.status,
        "value": score.value,
        "reward": reward_of(score),
        "metric": score.metric,
        "reading": score.reading,
        "parts": score.parts,
        "read": score.read,
        "summary": score.summary,
        "notes": score.notes,
        "depends_on": score.depends_on,
    }
    evidence = [{"kind": type(piece).__name__.lower(), **plain(piece, language)} for piece in score.evidence]
    return {**plain(document, language), "evidence": evidence}


def reward_of(score: Score) -> float | None:
    """An answer that nobody graded has no reward, which is not a reward of 0."""
    return None if score.status == "ungraded" else score.reward


def plain(value: object, language: Language = "en") -> Any:
    """Messages become sentences, infinities null, and each lone surrogate U+FFFD, so spans stay in place."""
    if isinstance(value, Message | Bilingual):
        value = say(value, language)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(inner, language) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner, language) for inner in value]
    return _SURROGATE.sub("\ufffd", str(value))
