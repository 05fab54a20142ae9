"""A suite's own part of the playground. The module named after the suite may define:

panel(example, answer, language)            markup under the question (`answer` is None) or the score
feedback(example, answer, score, language)  markup in place of the usual score, gold and evidence
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from markupsafe import Markup

from lawbench_core import catalog
from lawbench_core.schema import Example


def draw(part: str, example: Example, *arguments: object) -> Markup:
    """Nothing if the example's suite has no such part."""
    function = getattr(_module(catalog.get_task(example.task).suite), part, None)
    return Markup(function(example, *arguments)) if function else Markup()


@cache
def _module(suite_id: str) -> ModuleType | None:
    name = f"{__name__}.{suite_id}"
    return import_module(name) if find_spec(name) else None
