"""A suite's own part of the playground. The module named after the suite may define:

panel(example, answer, language)  markup for under the question (`answer` is None) or under the score
ASSETS                            the scripts and styles that it needs, such as "scripts/rubric.js"
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from markupsafe import Markup

from lawbench_core import catalog
from lawbench_core.schema import Example, Language


def panel_for(example: Example, answer: str | None, language: Language) -> Markup:
    module = _module(catalog.get_task(example.task).suite)
    return Markup(module.panel(example, answer, language)) if module else Markup()


def assets() -> list[str]:
    return [name for suite in catalog.suites() for name in getattr(_module(suite.id), "ASSETS", ())]


@cache
def _module(suite_id: str) -> ModuleType | None:
    name = f"{__name__}.{suite_id}"
    return import_module(name) if find_spec(name) else None
