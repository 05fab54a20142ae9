"""What the web app offers over HTTP and MCP. The docstrings are what an agent reads.

The types are what a caller is asked for. A stranger may send any JSON, so each argument is checked.
"""

from dataclasses import replace
from typing import Any

from lawbench_core import catalog, scoring
from lawbench_core.env import remote, task_set
from lawbench_core.env.episodes import without_reasoning
from lawbench_core.env.score_json import plain, score_json
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Language
from lawbench_core.wording import LANGUAGES


def list_tasks(language: str = "en") -> dict[str, Any]:
    """List the legal benchmark tasks, each with its metric, its splits and its readings.

    Args:
        language: "en" or "zh", for names and descriptions.
    """
    rows = [
        {
            "id": task.id,
            "suite": task.suite,
            "level": task.level,
            "name": task.name,
            "description": task.description,
            "metric": task.metric,
            "splits": catalog.listed_splits(task.id),
            "readings": scoring.free_readings(task.id),
        }
        for task in catalog.tasks()
    ]
    return {"tasks": plain(rows, _language(language))}


def get_item(task: str, index: int, split: str = "") -> dict[str, Any]:
    """Get the prompt of one item, and the number of items that its task has.

    Args:
        task: A task's id, such as "1-2".
        index: The item's place in the task, from 0.
        split: One of the task's splits. Empty means the default, "zero_shot" for LawBench.
    """
    example = _example(task, index, split)
    prompt = plain(remote.open_prompt(example))
    count = len(catalog.load(example.task, _text("split", split) or None))
    return {"id": example.id, "task": example.task, "index": index, "count": count, "prompt": prompt}


def submit(
    task: str, index: int, answer: str, split: str = "", reading: str = "", language: str = "en"
) -> dict[str, Any]:
    """Answer one item, and get the reward from 0 to 1 with the evidence for it.

    Args:
        task: A task's id, such as "1-2".
        index: The item's place in the task, from 0.
        answer: The answer, in the form that the prompt asks for.
        split: One of the task's splits. Empty means the default, "zero_shot" for LawBench.
        reading: One of the task's readings. Empty means the default, "official" for LawBench.
        language: "en" or "zh", for the explanation.
    """
    example = _example(task, index, split)
    return {"id": example.id, **_scored(example, answer, reading, language)}


def score(
    task: str, answer: str, gold: str, question: str = "", reading: str = "", language: str = "en"
) -> dict[str, Any]:
    """Score an answer against a gold of your own, by a task's metric.

    Args:
        task: A task's id, such as "3-4".
        answer: The answer to score.
        gold: The reference answer, written as the task writes it, such as "刑期:18个月".
        question: The question. Task 2-1 needs it.
        reading: One of the task's readings. Empty means the default, "official" for LawBench.
        language: "en" or "zh", for the explanation.
    """
    texts = {"gold": _text("gold", gold), "question": _text("question", question)}
    task_id = catalog.get_task(_text("task", task)).id
    example = scoring.visitors_example(task_id, answer=without_reasoning(answer)[0], **texts)
    return _scored(example, answer, reading, language)


def _scored(example: Example, answer: str, reading: object, language: object) -> dict[str, Any]:
    shown_in = _language(language)
    said, notes = without_reasoning(answer)
    scored = remote.open_score(example, said, _text("reading", reading) or None, True)
    return score_json(replace(scored, notes=(*notes, *scored.notes)), shown_in)


def _example(task: object, index: int, split: object) -> Example:
    task_id = _text("task", task)
    name = _text("split", split) or catalog.default_split(task_id)
    if name not in (known := catalog.listed_splits(task_id)):  # never a path, nor a private pack
        raise InputError("core.unknown_split", split=excerpt(name), known=", ".join(known))
    return task_set.example_at(task_id, name, index)


def _text(name: str, value: object) -> str:
    if value is not None and not isinstance(value, str):
        raise InputError("env.api.not_text", name=name)
    return value or ""


def _language(value: object) -> Language:
    for language in LANGUAGES:
        if language == (value or "en"):
            return language
    raise InputError("env.api.language", language=excerpt(value))
