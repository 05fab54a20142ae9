"""Suites that other packages add, through the entry point group `lawbench.suites`."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lawbench_core import resources
from lawbench_core.errors import InputError, excerpt
from lawbench_core.suite import Suite
from lawbench_core.wording import say

GROUP = "lawbench.suites"


def load(built_in: Sequence[Suite]) -> list[Suite]:
    from importlib.metadata import entry_points

    found: list[Suite] = []
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        with warning_of_failure(f"{entry.name} ({entry.value})"):
            found.append(_checked(entry.load(), [*built_in, *found]))
    return found


@contextmanager
def warning_of_failure(name: str) -> Iterator[None]:
    """A plug-in may fail in any way, and costs only itself."""
    try:
        yield
    except Exception as error:
        cause = excerpt(f"{type(error).__name__}: {error}", 300)
        logging.getLogger(__name__).warning(say("core.plugin.failed", name=name, cause=cause))


def _checked(suite: object, others: Sequence[Suite]) -> Suite:
    if not isinstance(suite, Suite) or not suite.tasks or not suite.readings:
        raise InputError("core.plugin.no_suite")
    taken = {name for other in others for name in (other.id, *(task.id for task in other.tasks))}
    if clashes := taken & {suite.id, *(task.id for task in suite.tasks)}:
        raise InputError("core.plugin.taken", names=", ".join(sorted(clashes)))
    if suite.assets:
        resources.FOLDERS.append(suite.assets)
    say(suite.name)
    return suite
