"""Which items a run puts to which model."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lawbench_core import catalog
from lawbench_core.errors import InputError, excerpt
from lawbench_core.results.answer_sets import sample_key
from lawbench_core.runs.prompting import Prompting
from lawbench_core.schema import Example, Progress


class Call(NamedTuple):
    example: Example
    sample: int

    @property
    def key(self) -> str:
        return sample_key(self.example.id, self.sample)


@dataclass(frozen=True)
class Selection:
    split: str  # as given, so it may be the path of a pack
    items: Mapping[str, Sequence[Example]]  # by task
    available: Mapping[str, int]
    limit: int | None
    seed: int

    @property
    def split_name(self) -> str:
        return next(iter(self.items.values()))[0].split

    @property
    def size(self) -> int:
        return sum(map(len, self.items.values()))


@dataclass(frozen=True)
class Plan:
    """Everything that a reply depends on, and that therefore may not change on resume."""

    model: str
    base_url: str | None  # None for a function
    selection: Selection
    temperature: float | None = 0.0
    max_tokens: int | None = None
    top_p: float | None = None
    prompting: Prompting = field(default_factory=Prompting)
    samples: int = 1
    name: str | None = None  # in results, in place of the model's
    model_seed: int | None = None  # for an item's first sample; each further one gets the next number

    @property
    def size(self) -> int:
        return self.selection.size * self.samples

    def calls(self, task: str) -> list[Call]:
        return [Call(item, n + 1) for item in self.selection.items[task] for n in range(self.samples)]

    def settings(self) -> dict[str, object]:
        chosen = self.selection
        return {
            "model": self.model,
            "base_url": self.base_url,
            "split": chosen.split_name,
            "limit": chosen.limit,
            "seed": chosen.seed if chosen.limit else None,
            "model_seed": self.model_seed,
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
            "top_p": self.top_p,
            **vars(self.prompting),
            "samples": self.samples,
            "name": self.name,
            "tasks": {task: len(items) for task, items in chosen.items.items()},
            "data": {task: catalog.data_version(task, chosen.split) for task in chosen.items},
        }


def select(
    tasks: Sequence[str] = (),
    suite: str | None = None,
    split: str | None = None,
    limit: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Selection:
    """Without `tasks`: the suite's usual ones in the split. Without a suite too: the first that has any."""
    suites = catalog.suites() if suite is None else (catalog.get_suite(suite),)
    for task in tasks:
        if suite is not None and catalog.get_task(task).suite != suite:
            raise InputError("runs.not_in_suite", task=task, suite=suite)
    named = sorted({catalog.get_task(task) for task in tasks}, key=catalog.tasks().index)
    if split is None:
        defaults = {catalog.default_split(task.id) for task in named or suites[0].tasks}
        if len(defaults) > 1:
            raise InputError("runs.mixed_splits", splits=", ".join(sorted(defaults)))
        split = defaults.pop()
    loaded = {task.id: catalog.load(task.id, split, progress=progress) for task in named}
    for candidate in suites:
        loaded = loaded or _load_present([task.id for task in candidate.usual_tasks], split, progress)
    if not loaded:
        catalog.load(suites[0].tasks[0].id, split)  # raises with the splits that there are
    if not loaded or not all(loaded.values()):
        raise InputError("runs.no_items", split=excerpt(split))
    items = {task: sample(examples, limit, seed) for task, examples in loaded.items()}
    _require_prompts([example for examples in items.values() for example in examples])
    return Selection(split, items, {task: len(examples) for task, examples in loaded.items()}, limit, seed)


def sample(examples: Sequence[Example], limit: int | None, seed: int) -> Sequence[Example]:
    """Ranked by a hash: the same on every machine and in each split, and part of every larger sample."""
    if limit is None or limit >= len(examples):
        return examples

    def rank(position: int) -> bytes:
        return hashlib.sha256(ascii((seed, "/".join(examples[position].item[1:]))).encode()).digest()

    return [examples[position] for position in sorted(sorted(range(len(examples)), key=rank)[:limit])]


def _require_prompts(examples: Sequence[Example]) -> None:
    """Raises the suite's refusal if it refuses every item. Documents are read later, and skip only theirs."""
    for example in examples:
        try:
            if not example.documents:
                catalog.model_prompt(example)
            return
        except InputError:
            if example is examples[-1]:
                raise


def _load_present(
    tasks: Sequence[str], split: str, progress: Progress | None
) -> dict[str, Sequence[Example]]:
    loaded = {}
    for task in tasks:
        try:
            loaded[task] = catalog.load(task, split, progress=progress)
        except InputError as error:
            if error.message.key not in ("data.pack.lacks_task", "core.unknown_split"):
                raise
    return {task: examples for task, examples in loaded.items() if examples}
