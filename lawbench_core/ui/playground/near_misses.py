"""“Did you mean”, for a typed label that the task does not know. Nothing here may depend on the gold."""

import re

from rapidfuzz import fuzz, process

from lawbench_core import catalog
from lawbench_core.data.script import simplified
from lawbench_core.schema import Candidate, Example
from lawbench_core.ui import questions, scorecards
from lawbench_core.wording import message

_MAX_ANSWER = 80  # characters; a longer text is an argument, and no list of labels
_MAX_SHOWN = 5
_LIKENESS = 66  # out of 100: one wrong character in three
_TAG = re.compile(r"\[[^\]]*\]")
_WORD = re.compile(r"[\u4e00-\u9fff]{2,}")


def find(example: Example, answer: str) -> tuple[str, list[Candidate]] | None:
    """The first word that is no label and is close to some, and the answer with each in its place."""
    task = catalog.get_task(example.task)
    if task.shape not in ("label", "labels") or len(answer) > _MAX_ANSWER:
        return None
    labels = questions.choices(task)
    words = list(_WORD.finditer(_TAG.sub(lambda tag: " " * len(tag[0]), answer)))
    for word in words:
        stem = simplified(word[0]).removesuffix("罪")
        is_meant_as_label = len(words) == 1 or word[0].endswith("罪")
        if len(stem) < 2 or not is_meant_as_label or _is_read(example, stem, answer, word):
            continue
        holding = sorted((label for label in labels if stem in label), key=len)
        alike = process.extract(stem, labels, scorer=fuzz.ratio, score_cutoff=_LIKENESS, limit=_MAX_SHOWN)
        if near := list(dict.fromkeys([*holding, *(label for label, *_ in alike)]))[:_MAX_SHOWN]:
            before, after = answer[: word.start()], answer[word.end() :]
            return word[0], [Candidate(message("core.named", name=one), before + one + after) for one in near]
    return None


def _is_read(example: Example, stem: str, answer: str, word: re.Match[str]) -> bool:
    """Alone, or as a part of a label that has a pause mark in it."""
    whole, alone = (scorecards.mark(example, text, explain=False).score for text in (answer, word[0]))
    read = whole.read if isinstance(whole.read, list) else [whole.read]
    return bool(alone.read) or any(isinstance(label, str) and stem in label for label in read)
