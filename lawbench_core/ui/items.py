"""Items for a page: fetched in the background, passed through the access check, and put into English."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache

from lawbench_core import access, catalog, resources
from lawbench_core.data import packs
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, ItemId, Task
from lawbench_core.ui.jobs import Job, Jobs

# Seconds from the start of a fetch, so that a slow one keeps only its first visitors waiting.
DOWNLOAD_PATIENCE = 3.0
READ_PATIENCE = 8.0  # for a file that is here, on a busy machine

_fetches = Jobs[Sequence[Example]](remembered=200)


def fetch(task: Task, split: str, fresh_for: float = 0) -> Job[Sequence[Example]]:
    return _fetches.start(
        (task.id, split), lambda progress: catalog.load(task.id, split, progress=progress), fresh_for
    )


def at_hand(wanted: Iterable[tuple[str, str]], patience: float = READ_PATIENCE) -> list[Example]:
    """The items of each split and task that this server has, or gets in time. A stranger may name them."""
    pairs = dict.fromkeys(wanted)
    named = {task_id for _, task_id in pairs}
    # Only a known split is loaded, so that none names a file.
    known = {task.id: catalog.listed_splits(task.id) for task in catalog.tasks() if task.id in named}
    fetches = [fetch(catalog.get_task(task), split) for split, task in pairs if split in known.get(task, ())]
    for job in fetches:
        job.wait(patience - job.age)
    return [example for job in fetches for example in job.result or ()]


def open_examples(ids: Iterable[str]) -> dict[str, Example]:
    """By id and in the order given, those that are at hand and not withheld."""
    wanted = {example_id: ItemId.parse(example_id)[:2] for example_id in ids}
    found = {one.id: one for one in at_hand(wanted.values()) if one.id in wanted and access.is_open(one)}
    return {example_id: found[example_id] for example_id in wanted if example_id in found}


def open_example(example_id: str) -> Example:
    """To a visitor a private pack is not there, or its name could be found by guessing."""
    if packs.is_withheld(ItemId.parse(example_id).split):
        raise InputError("core.unknown_item", item=excerpt(example_id))
    example = catalog.find_example(example_id)
    access.require_open(example)
    return example


def english(example: Example) -> str:
    """A starter item's question in model-written English; empty for any other."""
    if example.split != packs.STARTER:
        return ""
    return _english(catalog.suite_of(example.task).id).get(example.task, {}).get(example.item.own, "")


@cache
def _english(suite_id: str) -> dict[str, dict[str, str]]:
    path = resources.find("english", f"{suite_id}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
