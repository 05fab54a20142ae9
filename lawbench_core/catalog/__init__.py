"""Look up suites, tasks and examples, whichever suite or pack they come from."""

import copyreg
import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from lawbench_core.catalog import plugins
from lawbench_core.catalog.board_rules import BoardRules
from lawbench_core.catalog.hooks import Marking
from lawbench_core.catalog.suite import Suite
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import DataUnavailable, InputError, excerpt
from lawbench_core.schema import Example, ItemId, Message, Progress, Task
from lawbench_core.wording import message

UNKNOWN = "unknown"  # the version of a pack that is not here

# Named here, since a Space runs the app without installing it and so has no entry points.
_BUILT_IN = ("lawbench", "citation", "rubric", "exam")


@cache
def _built_in() -> tuple[Suite, ...]:
    return tuple(import_module(f"lawbench_core.suites.{name}").SUITE for name in _BUILT_IN)


@cache
def suites() -> tuple[Suite, ...]:
    found = *_built_in(), *plugins.load(_built_in())
    for suite in found:  # each process has one of each, so only the id travels to a worker and back
        copyreg.pickle(type(suite), lambda own: (get_suite, (own.id,)))
    return found


def _searched() -> Iterator[Suite]:
    """Looking for plug-ins takes time, which the built-in tasks need not wait for."""
    yield from _built_in()
    yield from suites()[len(_BUILT_IN) :]


def get_suite(suite_id: str | None = None) -> Suite:
    """Without an id, the first."""
    for suite in _searched():
        if suite_id in (suite.id, None):
            return suite
    raise InputError("core.unknown_suite", suite=excerpt(suite_id), known=", ".join(s.id for s in suites()))


def averaged(task_ids: Collection[str]) -> tuple[str, ...]:
    """Those that make a mean. A task that is run only on request counts only among its own kind."""
    return tuple(task for task in task_ids if not get_task(task).on_request) or tuple(task_ids)


@cache
def suite_of(task_id: str) -> Suite:
    return get_suite(get_task(task_id).suite)


def suite_with(split: str | None) -> Suite:
    """The suite that has this split of its own, or else the first."""
    return next((suite for suite in _searched() if split in suite.splits), get_suite())


@cache
def rules_of(suite_id: str) -> BoardRules:
    suite = get_suite(suite_id)
    with plugins.guarding(suite):
        return suite.board_rules()
    return BoardRules(suite)


def marking_of(task_id: str) -> Marking | None:
    return suite_of(task_id).marking()


@cache
def tasks() -> tuple[Task, ...]:
    return tuple(task for suite in suites() for task in suite.tasks)


@cache
def get_task(task_id: str) -> Task:
    for suite in _searched():
        for task in suite.tasks:
            if task.id == task_id:
                return task
    raise InputError("core.unknown_task", task=excerpt(task_id), known=", ".join(t.id for t in tasks()))


def task_id(name: str, suite_id: str | None = None) -> str:
    """The id that a user means. Any may have its suite's before it, and within a suite none needs to."""
    for suite in [get_suite(suite_id)] if suite_id else _searched():
        for task in suite.tasks:
            if name in (task.id, f"{suite.id}-{task.short_id}") or (suite_id and name == task.short_id):
                return task.id
    return name


def choice_task(options: int = 2) -> Task:
    """The first multiple-choice task with at least so many options, or else with the most."""
    choices = [task for task in get_suite().tasks if task.shape == "option"]
    return max(choices, key=lambda task: min(len(task.options), options))


def levels(suite_id: str) -> dict[str, list[Task]]:
    grouped: dict[str, list[Task]] = {}
    for task in get_suite(suite_id).tasks:
        grouped.setdefault(task.level, []).append(task)
    return grouped


def default_split(task_id: str) -> str:
    return suite_of(task_id).default_split


def splits(task_id: str) -> list[str]:
    """The suite's splits, then the packs that have items of this task."""
    return [*_suites_splits(task_id), *packs.names(task_id)]


def listed_splits(task_id: str) -> list[str]:
    """Those that a list or an error may name to anyone: `splits`, without private packs."""
    return [*_suites_splits(task_id), *packs.published(task_id)]


def _suites_splits(task_id: str) -> tuple[str, ...]:
    suite, task = suite_of(task_id), get_task(task_id)
    return tuple(split for split in suite.splits if task in suite.tasks_in(split))


def split_name(split: str) -> str:
    """A pack file goes by its name, not by where it lies."""
    if not packs.is_name(split):
        with suppress(InputError):
            return packs.read(split).name
    return split


def split_label(suite_id: str, split: str) -> Message:
    if split in get_suite(suite_id).splits:
        return message(f"{suite_id}.split.{split}")
    return message("core.starter") if split == packs.STARTER else message("core.named", name=split)


def load(task: str, split: str | None = None, *, progress: Progress | None = None) -> Sequence[Example]:
    """A task's examples, fetched on first use.

    `split` is one of the suite's splits, "starter", the name of an installed pack or the path of a pack file.

    >>> len(lb.load("3-3", "starter"))
    10
    """
    row, suite = get_task(task), suite_of(task)
    split = suite.default_split if split is None else str(split)
    if split in suite.subsets:
        whole = {example.item.own: example for example in suite.load(row, suite.default_split, progress)}
        return tuple(
            replace(whole[own], id=str(ItemId(split, task, own))) for own in suite.subsets[split][task]
        )
    if split in suite.splits and row in suite.tasks_in(split):
        try:
            return suite.load(row, split, progress)
        except OSError as error:  # a plug-in's own file
            raise DataUnavailable(
                "data.unreadable", file=str(error.filename), cause=error.strerror
            ) from error
    if not packs.exists(split):
        raise InputError("core.unknown_split", split=excerpt(split), known=", ".join(listed_splits(task)))
    return packs.examples(split, row)


def install_pack(pack: Pack, *, published: bool = False) -> Path:
    """Unless `published` it is private: classes and runs can use it, but no visitor sees it."""
    if any(pack.name.casefold() == split.casefold() for suite in suites() for split in suite.splits):
        raise InputError("data.pack.reserved", pack=pack.name)
    return packs.install(pack, withheld=not published)


def find_example(example_id: str) -> Example:
    """The example with a stored id. The id never names a file, so it may come from a stranger."""
    split, task, own = ItemId.parse(example_id)
    if own and (split in _suites_splits(task) or packs.has(split, task)):
        for example in load(task, split):
            if example.id == example_id:
                return example
    raise InputError("core.unknown_item", item=excerpt(example_id))


def data_version(task_id: str, split: str) -> str:
    """A short name for the exact content of a split or pack."""
    suite = suite_of(task_id)
    if split in suite.splits:
        return suite.splits[split]
    return packs.version(split, task_id) if packs.exists(split) else UNKNOWN


def case_of(example: Example) -> str:
    """A key that is equal for items that rest on the same case, in whichever task or split."""
    if example.case:
        return example.case
    text = "".join(suite_of(example.task).case_text(example).split())
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def model_prompt(example: Example) -> str:
    """All that a model is sent, documents included. Raises InputError if the item cannot be put to one."""
    return suite_of(example.task).model_prompt(example)
