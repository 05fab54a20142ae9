"""What stored models answered: a suite's published answers, and the sample answers of packs.

These are as secret as a gold: pass the example through `access` before they leave a server.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from lawbench_core import catalog
from lawbench_core.catalog.suite import Suite
from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile
from lawbench_core.errors import DataUnavailable
from lawbench_core.results.files.item_finder import ItemFinder
from lawbench_core.results.files.records import read_records
from lawbench_core.schema import Example, ItemId, Message
from lawbench_core.wording import message


@dataclass(frozen=True)
class StoredAnswer:
    model: str  # a published model's name, or a sample's name in its pack, such as "good"
    text: str
    kind: Literal["published", "sample"]
    reasoning: str = ""  # what the model wrote before its answer; it is never scored
    provenance: Message | None = None  # who ran it and when, if not the benchmark's authors

    @property
    def label(self) -> Message:
        """The name to show, which says where the answer comes from."""
        if self.kind == "sample":
            return sample_label(self.model)
        if self.provenance:
            return message("results.stored.remarked", model=self.model, remark=self.provenance)
        return message("results.stored.published", model=self.model)


def provenance(suite: Suite, model: str) -> Message | None:
    """The mark of a published model that a third party ran."""
    month = suite.third_party_runs.get(model)
    return message("results.stored.third_party", month=month) if month else None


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


def _answers_to(
    example: Example, published: Sequence[Mapping[str, StoredAnswer]]
) -> tuple[StoredAnswer, ...]:
    return (
        *(by_id[example.id] for by_id in published if example.id in by_id),
        *(StoredAnswer(name, text, "sample") for name, text in example.samples.items()),
    )


def _published(task_id: str, split: str, fetch: bool) -> list[Mapping[str, StoredAnswer]]:
    found, suite = [], catalog.suite_of(task_id)
    published = suite.published_answers(split).items()
    for model, by_task in sorted(published, key=lambda entry: entry[0] not in suite.usual_models):
        is_here = download.obtainable if fetch and model in suite.usual_models else download.is_stored
        if (file := by_task.get(task_id)) and is_here(file):
            with suppress(DataUnavailable):
                found.append(_answers_by_id(model, file, file.local_path, task_id, split))
    return found


@lru_cache(maxsize=128)  # answers without their prompts: at most about 2 MB a file
def _answers_by_id(
    model: str, file: PublicFile, stored_at: Path, task_id: str, split: str
) -> Mapping[str, StoredAnswer]:
    suite = catalog.suite_of(task_id)
    if split in suite.subsets:
        whole = _answers_by_id(model, file, stored_at, task_id, suite.default_split).items()
        return {str(ItemId.parse(item)._replace(split=split)): answer for item, answer in whole}
    examples, mark = catalog.load(task_id, split), provenance(suite, model)
    finder = ItemFinder(examples)
    answers: dict[str, StoredAnswer] = {}
    for position, record in enumerate(read_records(download.read(file), file.path)):
        example = finder.find("", record.prompt, examples[position] if position < len(examples) else None)
        if example and record.response.texts:
            text, reasoning = record.response.texts[0], record.label("reasoning")
            answers.setdefault(example.id, StoredAnswer(model, text, "published", reasoning, mark))
    return answers
