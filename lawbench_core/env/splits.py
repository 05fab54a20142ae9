"""What the ORS server offers: named splits, each one list of items in task order."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lawbench_core import catalog
from lawbench_core.data import packs
from lawbench_core.env import remote, task_set
from lawbench_core.env.episodes import Environment
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, ItemId, Message


@dataclass(frozen=True)
class _Items:
    in_order: Sequence[Example]
    by_id: Mapping[str, Example]


class Splits:
    """A split is read when it is first asked for, so the starter pack is served even with no data at hand."""

    def __init__(
        self,
        splits: Sequence[str] = (),
        reading: str | None = None,
        *,
        tasks: Sequence[str] | None = None,
        level: str | None = None,
        suite: str | None = None,
        skip_excluded: bool = False,
    ) -> None:
        self.reading = reading
        self._environments: dict[str, Environment] = {}
        self._items: dict[str, _Items] = {}
        self._loading: dict[str, asyncio.Lock] = {}
        for split in dict.fromkeys(splits or _usual_splits(tasks, level, suite)):
            environment = Environment(
                split, reading, tasks=tasks, level=level, suite=suite, skip_excluded=skip_excluded
            )
            for task in environment.tasks:
                remote.free_reading(task, reading)
            # A pack's items are named after the pack, whatever its file is called.
            name = split if split in catalog.splits(environment.tasks[0]) else packs.read(split).name
            if name in self._environments:
                raise InputError("env.ors.same_name", split=name)
            self._environments[name], self._loading[name] = environment, asyncio.Lock()

    @property
    def names(self) -> list[str]:
        return list(self._environments)

    @property
    def cautions(self) -> list[Message]:
        return next(iter(self._environments.values()))._cautions()

    async def examples(self, split: str) -> Sequence[Example]:
        return (await self._loaded(split)).in_order

    async def at(self, split: str, index: int) -> Example:
        examples = await self.examples(split)
        if not 0 <= index < len(examples):
            raise InputError("env.ors.no_index", split=split, index=excerpt(index), last=len(examples) - 1)
        return examples[index]

    async def named(self, spec: Mapping[str, object]) -> Example:
        """Clients send specs back and may make them up, so nothing in one is believed."""
        item = spec.get("id")
        if isinstance(item, str) and (split := ItemId.parse(item).split) in self._environments:
            example = (await self._loaded(split)).by_id.get(item)
            if example and all(pair in list(task_spec(example).items()) for pair in spec.items()):
                return example
        raise InputError("env.ors.invented", spec=excerpt(dict(spec), 120))

    async def _loaded(self, split: str) -> _Items:
        if split not in self._environments:
            raise InputError("env.ors.unknown_split", split=excerpt(split), known=", ".join(self.names))
        async with self._loading[split]:
            if split not in self._items:
                examples = await asyncio.to_thread(list, self._environments[split]._examples())
                self._items[split] = _Items(examples, {example.id: example for example in examples})
        return self._items[split]


def task_spec(example: Example) -> dict[str, str]:
    return {"id": example.id, "task": example.task}


def _usual_splits(tasks: Sequence[str] | None, level: str | None, suite: str | None) -> list[str]:
    """The suite's own and the starter pack. A pack, which may be private, or a subset has to be named."""
    first = task_set.filter_tasks(tasks, level, suite)[0]
    own = catalog.get_suite(first.suite)
    usual = [*(split for split in own.splits if split not in own.subsets), packs.STARTER]
    needed = tasks or [first.id]
    return [
        split for split in dict.fromkeys(usual) if all(split in catalog.splits(t) for t in needed)
    ] or usual
