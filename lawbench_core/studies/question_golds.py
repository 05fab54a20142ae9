"""A gold as a teacher typed it, checked and spelt as its task's reader wants it."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from lawbench_core import catalog, content, scoring
from lawbench_core.answers import golds
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Task
from lawbench_core.studies import question_text
from lawbench_core.studies.codes import comparable


def checked_gold(example: Example) -> str:
    task = catalog.get_task(example.task)
    if content.is_lettered(task):
        return with_options(example, task, {}).gold
    return with_checked_gold(example, task).gold


def labels_in(gold: str, task: Task) -> list[str]:
    """Empty if the task cannot read it."""
    typed = unicodedata.normalize("NFKC", gold).strip("(). ")
    with suppress(InputError):
        return catalog.suite_of(task.id).gold_labels(Example("", task.id, "", "", typed))
    return []


def letters_in(gold: str, task: Task, options: Mapping[str, str]) -> list[str]:
    """The options that a gold names, by their letters or by one's words. Empty if it names none."""
    letters = [label.upper() for label in labels_in(gold, task)]
    if letters and set(letters) <= set(options):
        return letters
    named = [
        letter
        for letter, text in options.items()
        if comparable(gold) in (comparable(f"{lead}{text}") for lead in ("", f"{letter}.", f"{letter}、"))
    ]
    return named if len(named) == 1 else []


def with_options(example: Example, task: Task, options: Mapping[str, str]) -> Example:
    """With no `options`, they are in the question."""
    stem = example.question
    if not options:
        stem, options = max(
            content.split_options(example), question_text.split_options(stem), key=lambda way: len(way[1])
        )
        if question_text.has_stray_options(stem, options):
            options = {}
    if len(options) < 2 or tuple(options) != task.options[: len(options)]:
        raise InputError("organiser.sheet.options", task=task.name, letters=", ".join(task.options))
    written = stem.rstrip() + "".join(f"\n{letter}:{text}" for letter, text in options.items())
    example = replace(example, question=written)
    if content.split_options(example)[1] != options:
        raise InputError("organiser.sheet.letter_in_text")
    letters, one = letters_in(example.gold, task, options), task.shape == "option"
    if not letters or (one and len(letters) > 1):
        key = "organiser.sheet.one_letter" if one else "questions.row.letters"
        raise InputError(key, gold=excerpt(example.gold), letters=", ".join(options))
    return replace(example, gold=catalog.suite_of(task.id).option_gold.format(task.separator.join(letters)))


def with_checked_gold(example: Example, task: Task) -> Example:
    """The task's reader must take the gold for what the teacher meant, so that full marks can be earned."""
    suite = catalog.suite_of(task.id)
    if suite.by_hand:
        raise InputError("organiser.sheet.own_file", suite=suite.name)
    if scoring.is_excluded(example):
        raise InputError("organiser.sheet.excluded", gold=excerpt(example.gold), task=task.name)
    example = replace(example, gold=_respelt(task, example))
    perfect, reading = suite.ideal_answer(example), suite.offered_readings[-1]
    is_prose = task.shape in {"text", "sentence"} and not suite.structured
    if is_prose or reading not in scoring.free_readings(task.id):
        return example
    if scoring.score_example(example, perfect, reading, explain=False).reward < 0.999:
        raise InputError("organiser.sheet.unreachable", gold=excerpt(example.gold), task=task.name)
    return example


def _respelt(task: Task, example: Example) -> str:
    """As an answer file's gold is, but what the reader would mistake is refused."""
    gold = example.gold
    if task.shape == "labels":
        labels = catalog.suite_of(task.id).gold_labels(replace(example, gold=re.sub("[；,，\n]", ";", gold)))
        if unknown := [label for label in labels if not golds.known_labels(task, label)]:
            raise InputError("organiser.sheet.label", label=excerpt(unknown[0]), task=task.name)
        gold = ";".join(labels)
    if task.shape == "entities":
        gold = ";".join(filter(None, map(str.strip, re.split("[;；\n]", gold))))
    if task.shape == "articles" and re.search(r"\d\s*[款项年]|之|\d[-.~]\d|[一二三四五六七八九十百]条", gold):
        raise InputError("organiser.sheet.articles", gold=excerpt(gold))
    return golds.respelt(task, gold)
