"""Look up suites, tasks and examples, whichever suite or pack they come from."""

import hashlib
from collections.abc import Sequence
from functools import cache

from lawbench_core.data import packs
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Progress, Suite, Task
from lawbench_core.suites import citation, lawbench, rubric


def suites() -> tuple[Suite, ...]:
    return lawbench.SUITE, citation.SUITE, rubric.SUITE


def get_suite(suite_id: str) -> Suite:
    for suite in suites():
        if suite.id == suite_id:
            return suite
    raise InputError("core.unknown_suite", suite=excerpt(suite_id), known=", ".join(s.id for s in suites()))


@cache
def tasks() -> tuple[Task, ...]:
    return tuple(task for suite in suites() for task in suite.tasks)


def get_task(task_id: str) -> Task:
    for task in tasks():
        if task.id == task_id:
            return task
    raise InputError("core.unknown_task", task=excerpt(task_id), known=", ".join(t.id for t in tasks()))


def default_split(task_id: str) -> str:
    suite = get_suite(get_task(task_id).suite)
    return suite.default_split or next(iter(suite.splits))


def splits(task_id: str) -> list[str]:
    """The suite's splits, then the packs that have items of this task."""
    return [*get_suite(get_task(task_id).suite).splits, *packs.names(task_id)]


def load(task: str, split: str | None = None, *, progress: Progress | None = None) -> Sequence[Example]:
    """A task's examples, fetched on first use.

    `split` is one of the suite's splits, "starter", the name of an installed pack or the path of a pack file.
    """
    row = get_task(task)
    suite = get_suite(row.suite)
    split = default_split(task) if split is None else str(split)
    if split in suite.splits:
        return suite.load(row, split, progress)
    if not packs.exists(split):
        raise InputError("core.unknown_split", split=excerpt(split), known=", ".join(splits(task)))
    return packs.examples(split, row)


def find_example(example_id: str) -> Example:
    """The example with a stored id. The id never names a file, so it may come from a stranger."""
    split, _, rest = example_id.partition("/")
    task, _, own_id = rest.partition("/")
    if own_id and split in splits(task):
        for example in load(task, split):
            if example.id == example_id:
                return example
    raise InputError("core.unknown_item", item=excerpt(example_id))


def data_version(task_id: str, split: str) -> str:
    """A short name for the exact content of a split or pack."""
    suite = get_suite(get_task(task_id).suite)
    if split in suite.splits:
        return suite.splits[split]
    return packs.version(split, task_id) if packs.exists(split) else "unknown"


def case_of(example: Example) -> str:
    """A key that is equal for items that rest on the same case, in whichever task or split."""
    if example.case:
        return example.case
    text = "".join(_suite_of(example).case_text(example).split())
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def model_prompt(example: Example) -> str:
    """All that a model is sent, documents included. Raises InputError if the item cannot be put to one."""
    return _suite_of(example).model_prompt(example)


def _suite_of(example: Example) -> Suite:
    return get_suite(get_task(example.task).suite)
