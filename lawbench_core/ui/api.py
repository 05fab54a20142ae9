"""The app's listed endpoints, for HTTP and MCP."""

import json
from collections.abc import Callable
from dataclasses import make_dataclass
from functools import cache, wraps
from typing import Any

import gradio as gr
from gradio.events import api

from lawbench_core.env import public_api
from lawbench_core.env.score_json import plain
from lawbench_core.errors import LawBenchError


def register() -> None:
    for operation in (public_api.list_tasks, public_api.get_item, public_api.submit, public_api.score):
        api(_endpoint(operation), api_name=operation.__name__, queue=False)


def _endpoint(operation: Callable[..., dict[str, Any]]) -> Callable[..., object]:
    @wraps(operation)  # Gradio documents an endpoint by its signature and docstring
    def endpoint(*arguments: object) -> object:
        try:
            content = operation(*arguments)
        except LawBenchError as error:
            raise gr.Error(plain(error.message), print_exception=False) from None
        return _document_type(*content)(**content)

    return endpoint


@cache
def _document_type(*names: str) -> type:
    """An object over HTTP. MCP gets `str()` of a result, which for a dict would be Python and not JSON."""
    return make_dataclass(
        "Document", names, namespace={"__str__": lambda self: json.dumps(vars(self), ensure_ascii=False)}
    )
