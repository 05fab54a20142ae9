"""The gold that an answer file or a teacher's sheet brings, as the text that its task reads."""

import math
import re
from contextlib import suppress
from decimal import Decimal

from lawbench_core import catalog
from lawbench_core.data.spreadsheets import as_text, plain_number
from lawbench_core.errors import InputError
from lawbench_core.results.answer_sets import checksum
from lawbench_core.results.files.responses import shown
from lawbench_core.schema import Example, Task

_LISTS = ("labels", "words", "articles")
_DIGESTS = 16**6


def gold_text(task: Task, value: object, *, takes_json: bool) -> str:
    """Empty if there is none. `takes_json` says that the suite reads a gold in JSON itself."""
    if isinstance(value, str) and not takes_json:
        return respelt(task, value)
    if isinstance(value, list) and len(value) == 1 and (isinstance(value[0], str) or not takes_json):
        value = value[0]
    if takes_json:
        return as_text(value)
    members = value if isinstance(value, list) and (task.shape in _LISTS or not value) else [value]
    texts = [_text(member) for member in members]
    if None in texts:
        raise InputError("results.gold_not_text", value=shown(value))
    return respelt(task, ";".join(filter(None, texts)))


def digest(example: Example) -> int:
    """Equal for two spellings of one gold, such as B and 正确答案：B。"""
    suite, gold = catalog.suite_of(example.task), example.gold
    with suppress(InputError):
        if catalog.get_task(example.task).shape in ("labels", "articles"):
            gold = ";".join(sorted(suite.gold_labels(example)))
        elif not suite.structured:
            gold = suite.ideal_answer(example)
    return checksum(gold) % _DIGESTS


def digits(value: object) -> str | None:
    """A JSON number as a person would write it; None for any other value."""
    if type(value) is int:
        return str(value)
    if type(value) is float and math.isfinite(value):
        return f"{Decimal(repr(value)):f}".removesuffix(".0")
    return None


def _text(value: object) -> str | None:
    return as_text(value) if isinstance(value, str | None) or value != value else digits(value)


def respelt(task: Task, gold: str) -> str:
    """With the separators that a teacher's sheet may have. The benchmark's own spelling is left as it is."""
    if task.shape in ("amount", "term"):
        return plain_number(gold)
    if task.shape == "words":
        return ";".join(filter(None, re.split(r"[;；,，、\s]", gold)))
    if task.shape == "labels":
        labels = [label.strip() for label in re.split("[;；,，\n]", gold) if label.strip()]
        known = [known_labels(task, label) for label in labels]
        return ";".join(name for names in known for name in names) if labels and all(known) else gold
    return gold


def known_labels(task: Task, label: str) -> list[str]:
    """Some charges have 、 in their names, and the list has them without 罪."""
    readings = [label], [label.removesuffix("罪")], [part.removesuffix("罪") for part in label.split("、")]
    return next(
        (names for names in readings if all(n in task.options or n in task.unlisted for n in names)), []
    )
