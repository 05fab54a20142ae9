"""What stored models answered: a suite's published answers, and the sample answers of packs.

These are as secret as a gold: pass the example through `access` before they leave a server.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from lawbench_core import catalog
from lawbench_core.answers.item_finder import ItemFinder
from lawbench_core.answers.records import read_records
from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile
from lawbench_core.errors import DataUnavailable
from lawbench_core.schema import Example, ItemId, Message
from lawbench_core.wording import message


@dataclass(frozen=True)
class StoredAnswer:
    model: str  # a published model's name, or a sample's name in its pack, such as "good"
    text: str
    kind: Literal["published", "sample"]

    @property
    def label(self) -> Message:
        """The name to show, which says where the answer comes from."""
        if self.kind == "sample":
            return sample_label(self.model)
        return message("results.stored.published", model=self.model)


def sample_label(name: str) -> Message:
    known = name in ("good", "flawed")
    return message(f"results.stored.{name}") if known else message("results.stored.sample", name=name)


def stored_answers(example: Example, fetch: bool = False) -> tuple[StoredAnswer, ...]:
    """The answers of every model whose file is here, the default models first; or the item's samples.

    With `fetch`, the default models' files for the task are downloaded if that is possible.
    """
    return _answers_to(example, _published(example.task, example.split, fetch))


def stored_answers_by_task(
    task_id: str, split: str, fetch: bool = False
) -> dict[str, tuple[StoredAnswer, ...]]:
    """The same for all items of a task, by example id."""
    published = _published(task_id, split, fetch)
    return {example.id: _answers_to(example, published) for example in catalog.load(task_id, split)}


def _answers_to(example: Example, published: Mapping[str, Mapping[str, str]]) -> tuple[StoredAnswer, ...]:
    return (
        *(
            StoredAnswer(m, by_id[example.id], "published")
            for m, by_id in published.items()
            if example.id in by_id
        ),
        *(StoredAnswer(name, text, "sample") for name, text in example.samples.items()),
    )


def _published(task_id: str, split: str, fetch: bool) -> dict[str, Mapping[str, str]]:
    found, suite = {}, catalog.suite_of(task_id)
    for model, by_task in suite.published_answers(split).items():
        if (file := by_task.get(task_id)) is None:
            continue
        if fetch and model in suite.usual_models:
            fetch = download.obtainable(file)  # after one failure the others would only wait as long
        if download.is_stored(file):
            try:
                found[model] = _answers_by_id(file, file.local_path, task_id, split)
            except DataUnavailable:
                continue
    return found


@lru_cache(maxsize=128)  # answers without their prompts: at most about 1 MB a file
def _answers_by_id(file: PublicFile, stored_at: Path, task_id: str, split: str) -> Mapping[str, str]:
    suite = catalog.suite_of(task_id)
    if split in suite.subsets:
        whole = _answers_by_id(file, stored_at, task_id, suite.default_split).items()
        return {str(ItemId.parse(item)._replace(split=split)): text for item, text in whole}
    examples = catalog.load(task_id, split)
    finder = ItemFinder(examples)
    answers: dict[str, str] = {}
    for position, record in enumerate(read_records(download.read(file), file.path)):
        example = finder.find("", record.prompt, examples[position] if position < len(examples) else None)
        if example and record.response.texts:
            answers.setdefault(example.id, record.response.texts[0])
    return answers
