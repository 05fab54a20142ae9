"""What every published model scored on every item: a bundled table of figures, which needs no download.

The table says how hard an item is, so pass an example through `access` before its figures leave a server.
"""

import base64
import json
import lzma
import struct
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from statistics import fmean
from typing import Any

from lawbench_core import catalog, resources, scoring
from lawbench_core.answers.answer_sets import Coverage, ItemScore, TaskResult, checksum
from lawbench_core.schema import Aggregate, Example, ItemId
from lawbench_core.suite import Suite

VERSION = 1
STEPS = 10_000  # a value is kept to four places
ABSENT = -(2**31)  # the model has no score for the item
FULL = 1 - 1e-4  # the soft metrics stop just short of 1


def pack(numbers: Sequence[int]) -> str:
    """As text, since a Space takes no binary file."""
    return base64.b85encode(lzma.compress(struct.pack(f">{len(numbers)}i", *numbers), preset=4)).decode()


@lru_cache(maxsize=128)
def _unpacked(text: str) -> Sequence[int]:
    content = lzma.decompress(base64.b85decode(text))
    return array("i", struct.unpack(f">{len(content) // 4}i", content))


@dataclass(frozen=True)
class Table:
    """One suite's. Items are those of its default split, and so of any subset of that."""

    document: Mapping[str, Any]

    @property
    def models(self) -> Sequence[str]:
        return list(self.document["models"])

    @cached_property
    def _positions(self) -> dict[str, dict[str, int]]:
        return {
            task: {own: n for n, own in enumerate(of["ids"].split())}
            for task, of in self.document["tasks"].items()
        }

    def covers(self, split: str, reading: str) -> bool:
        return reading in self.document["rows"].get(split, ())

    def cells(self, split: str, reading: str) -> Mapping[str, Mapping[str, Sequence[float | None]]]:
        """By model, then by task or mean: the score, the abstention rate and the interval's two ends."""
        return dict(self.document["rows"][split][reading]) if self.covers(split, reading) else {}

    def values(self, example: Example, reading: str) -> dict[str, float]:
        """By model. Empty for an item that the table does not have, or has with another gold."""
        position = self._positions.get(example.task, {}).get(example.item.own)
        if position is None or not self.covers(example.split, reading):
            return {}
        if self._golds(example.task)[position] != checksum(example.gold):
            return {}
        size, numbers = len(self._positions[example.task]), _column(self, example.task, reading, 0)
        given = zip(self.models, numbers[position::size], strict=True)
        return {model: (number >> 1) / STEPS for model, number in given if number != ABSENT}

    def result(self, model: str, task_id: str, split: str, reading: str) -> TaskResult | None:
        if model not in self.models or task_id not in self._positions or not self.covers(split, reading):
            return None
        of, positions = self.document["tasks"][task_id], self._positions[task_id]
        start, subset = (
            self.models.index(model) * len(positions),
            catalog.suite_of(task_id).subsets.get(split),
        )
        values, *counts = (_column(self, task_id, reading, n) for n in range(len(of["scores"][reading])))
        cases, golds, items, abstained = of["cases"].split(), self._golds(task_id), [], 0
        for own in subset[task_id] if subset else positions:
            if (number := values[start + (at := positions[own])]) != ABSENT:
                own_counts = tuple(column[start + at] for column in counts) or ((number >> 1) / STEPS, 1.0)
                items.append(ItemScore(str(ItemId(split, task_id, own)), cases[at], golds[at], own_counts))
                abstained += number & 1
        if not items:
            return None
        score = catalog.get_task(task_id).pooling.combine(
            [*map(sum, zip(*(i.counts for i in items), strict=True))]
        )
        signature = scoring.signature(task_id, split, reading, len(items))
        aggregate = Aggregate(task_id, len(items), score, abstained / len(items), signature)
        file = f"{model}/{task_id}"
        return TaskResult(
            model, "published", file, split, reading, aggregate, Coverage(joined=True), items=tuple(items)
        )

    def _golds(self, task_id: str) -> Sequence[int]:
        return _unpacked(self.document["tasks"][task_id]["golds"])


def _column(table: Table, task_id: str, reading: str, number: int) -> Sequence[int]:
    """Model after model, item after item: first the values, then the counts of a task that pools them."""
    return _unpacked(table.document["tasks"][task_id]["scores"][reading][number])


@cache
def table_of(suite_id: str) -> Table | None:
    path = resources.find("item_scores", f"{suite_id}.json")
    return Table(json.loads(path.read_bytes())) if path.is_file() else None


def counted_tasks(suite: Suite, split: str, reading: str) -> tuple[str, ...]:
    """Those that make an overall score. Beside the table's models, only those that they have a score for."""
    table = table_of(suite.id)
    rows = table.cells(split, reading).values() if table else ()
    return tuple(task.id for task in suite.usual_tasks if not rows or any(task.id in cells for cells in rows))


def results(suite: Suite, tasks: Sequence[str], split: str, reading: str) -> list[TaskResult]:
    """Every model's."""
    table = table_of(suite.id)
    found = (
        (table.result(model, task, split, reading) for model in table.models for task in tasks)
        if table
        else ()
    )
    return [result for result in found if result]


def values(example: Example, reading: str | None = None) -> dict[str, float]:
    """What each published model scored on the item; by default, with its answer taken as it was meant."""
    suite = catalog.suite_of(example.task)
    table = table_of(suite.id)
    return table.values(example, reading or suite.lenient_reading or suite.default_reading) if table else {}


def difficulty(example: Example) -> float | None:
    """From 0, where every model earns full marks, to 1, where none earns anything."""
    scored = values(example).values()
    return 1 - fmean(max(0.0, value) for value in scored) if scored else None


def means(examples: Sequence[Example], reading: str | None = None) -> dict[str, float]:
    """Each model's mean reward on exactly these items. A model that lacks one of them is left out."""
    by_item = [values(example, reading) for example in examples]
    whole = [model for model in (by_item[0] if by_item else ()) if all(model in own for own in by_item)]
    return {model: fmean(max(0.0, own[model]) for own in by_item) for model in whole}
