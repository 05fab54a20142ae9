"""Which tasks an environment holds, and which item an index means."""

import operator
from collections.abc import Iterable, Sequence

from lawbench_core import catalog, scoring
from lawbench_core.data import packs
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Message, Task


def named_tasks(names: str | Iterable[str], suite: str | None = None) -> list[Task]:
    """What a caller in Python names: a list of ids, or one text with commas."""
    listed = names.replace(",", " ").split() if isinstance(names, str) else names
    if not (tasks := [catalog.get_task(catalog.task_id(name, suite)) for name in listed]):
        raise InputError("env.no_tasks")
    return list(dict.fromkeys(tasks))


def filter_tasks(tasks: str | Iterable[str] | None, level: str | None, suite: str | None) -> list[Task]:
    """The tasks that pass every filter given, in task order."""
    found = list(catalog.tasks() if suite is None else catalog.get_suite(suite).tasks)
    if level is not None:
        levels = list(dict.fromkeys(task.level for task in found))
        if level not in levels:
            raise InputError("env.unknown_level", level=excerpt(level), known=", ".join(levels))
        found = [task for task in found if task.level == level]
    if tasks is not None:
        named = named_tasks(tasks, suite)
        found = [task for task in found if task in named]
    if not found:
        raise InputError("env.no_tasks")
    return found


def choose_tasks(found: Sequence[Task], split: str | None, reading: str | None, *, named: bool) -> list[Task]:
    """Those that have the split and the reading. A task that was asked for by name must have both."""
    if split is not None:
        having = with_split(found, split)
        lacking = [task for task in found if task not in having]
        if lacking and (named or not having):
            raise _no_such_split(lacking[0], split)
        found = having
    if not named:
        # Suites share the names of splits, and their rewards should not mix by accident. A pack may mix them.
        if split in (None, packs.STARTER, *catalog.get_suite(found[0].suite).splits):
            found = [task for task in found if task.suite == found[0].suite]
        found = [task for task in found if reading in catalog.get_suite(task.suite).readings] or found
    for task in found:
        scoring.resolve_reading(task.id, reading)
    return list(found)


def unfit_tasks(tasks: Iterable[Task], reading: str | None) -> dict[str, Message]:
    """Those that the reading cannot make safe to train on, each with the reason."""
    reasons = {task.id: catalog.get_suite(task.suite).unfit(task.id, reading) for task in tasks}
    return {task_id: reason for task_id, reason in reasons.items() if reason}


def with_split(tasks: Sequence[Task], split: str) -> list[Task]:
    public = any(split in suite.splits for suite in catalog.suites())
    if public or split == packs.STARTER or not packs.exists(split):
        return [task for task in tasks if split in catalog.splits(task.id)]
    in_pack = {example.task for example in packs.read(split).examples}
    return [task for task in tasks if task.id in in_pack]


def example_at(task_id: str, split: str | None, index: int) -> Example:
    examples = catalog.load(task_id, split)
    if isinstance(index, bool) or not hasattr(index, "__index__") or not 0 <= index < len(examples):
        raise InputError("env.no_index", task=task_id, index=excerpt(repr(index)), last=len(examples) - 1)
    return examples[operator.index(index)]


def _no_such_split(task: Task, split: str) -> InputError:
    if packs.exists(split):
        return InputError("data.pack.lacks_task", pack=excerpt(split), task=task.id)
    known = ", ".join(catalog.listed_splits(task.id))
    return InputError("core.unknown_split", split=excerpt(split), known=known)
