"""Find the one JSON document in a judge's reply."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from lawbench_core.errors import InputError

_START = re.compile(r'\[\s*[{"]|\{\s*"')  # so that "[1]" or "{name}" in prose is not taken for a verdict
_CODE_BLOCK = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


def extract_json(reply: str, data: Iterable[str] = ()) -> Any:
    """Code fences and prose around it are fine. Raises InputError if there is none, or any doubt.

    `data` is what the judge was shown: JSON that its prose merely quotes from there is not a verdict.
    """
    decoder = json.JSONDecoder(
        strict=False, object_pairs_hook=_without_repeats, parse_constant=_finite, parse_float=_finite
    )
    text = reply.strip()
    if block := _CODE_BLOCK.fullmatch(text):
        text = block[1].strip()
    found: list[Any] = []
    position = 0
    try:
        if re.fullmatch(r"\[\s*\]|\{\s*\}", text):
            return decoder.decode(text)
        while start := _START.search(text, position):
            document, position = decoder.raw_decode(text, start.start())
            source = text[start.start() : position]
            if found and json.dumps(document, sort_keys=True) != json.dumps(found[0], sort_keys=True):
                raise InputError("models.judge.ambiguous")
            if not found and source != text and any(source in section for section in data):
                raise InputError("models.judge.ambiguous")
            found.append(document)
    except InputError:
        raise
    except (ValueError, RecursionError):
        # Reading on could take a part of a broken document for the whole.
        raise InputError("models.judge.no_json") from None
    if not found:
        raise InputError("models.judge.no_json")
    return found[0]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise InputError("models.judge.ambiguous")
    return members


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number
