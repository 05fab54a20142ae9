"""The app's listed endpoints, for HTTP and MCP. Their docstrings are what an agent reads."""

import json
from collections.abc import Callable
from dataclasses import make_dataclass
from functools import cache
from typing import Any, cast

import gradio as gr
from gradio.events import api

from lawbench_core.env import public_api
from lawbench_core.env.score_json import plain
from lawbench_core.errors import LawBenchError


def register() -> None:
    for endpoint in (list_tasks, get_item, submit, score):
        api(endpoint, api_name=endpoint.__name__, queue=False)


def list_tasks(language: str = "en") -> dict[str, Any]:
    """List the legal benchmark tasks, each with its metric, its splits and its readings.

    Args:
        language: "en" or "zh", for names and descriptions.
    """
    return _reply(public_api.list_tasks, language)


def get_item(task: str, index: int, split: str = "") -> dict[str, Any]:
    """Get the prompt of one item, and the number of items that its task has.

    Args:
        task: A task's id, such as "1-2".
        index: The item's place in the task, from 0.
        split: One of the task's splits. Empty means the default, "zero_shot" for LawBench.
    """
    return _reply(public_api.get_item, task, index, split)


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
    return _reply(public_api.submit, task, index, answer, split, reading, language)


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
    return _reply(public_api.score, task, answer, gold, question, reading, language)


@cache
def _document_type(*names: str) -> type:
    """An object over HTTP. MCP gets `str()` of a result, which for a dict would be Python and not JSON."""
    return make_dataclass(
        "Document", names, namespace={"__str__": lambda self: json.dumps(vars(self), ensure_ascii=False)}
    )


def _reply(operation: Callable[..., dict[str, Any]], *arguments: object) -> dict[str, Any]:
    try:
        content = operation(*arguments)
    except LawBenchError as error:
        raise gr.Error(plain(error.message), print_exception=False) from None
    # Gradio documents an endpoint by its annotation, and callers do receive an object.
    return cast("dict[str, Any]", _document_type(*content)(**content))
