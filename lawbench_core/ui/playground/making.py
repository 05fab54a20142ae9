"""`lb.playground`: checks what it is given, and builds the Blocks."""

from collections.abc import Iterable, Mapping

from lawbench_core import catalog
from lawbench_core.env.task_set import named_tasks
from lawbench_core.errors import InputError, excerpt
from lawbench_core.ui.playground import blocks
from lawbench_core.ui.playground.contestants import Contestants, Function
from lawbench_core.ui.playground.handlers import Desk


def make(
    models: Mapping[str, Function] | None = None, tasks: str | Iterable[str] | None = None
) -> blocks.Playground:
    if models is not None and not isinstance(models, Mapping):
        raise InputError("playground.bad_models", given=type(models).__name__)
    for name, function in (models or {}).items():
        if not (isinstance(name, str) and name.strip() and callable(function)):
            raise InputError("playground.bad_models", given=excerpt(f"{name!r}: {type(function).__name__}"))
    offered = catalog.tasks() if tasks is None else tuple(named_tasks(tasks))
    demo = blocks.build(Desk(offered, Contestants(dict(models or {}))))
    demo.space_id = None  # or the page loads the Space's header and fonts from other hosts
    return demo
