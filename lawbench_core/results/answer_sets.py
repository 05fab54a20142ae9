"""The stages between a path and a result: answer file -> answer set -> task result."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from lawbench_core import catalog
from lawbench_core.data.sources import PublicFile
from lawbench_core.schema import Aggregate, Example, Message

UNFINISHED = "tmp_"  # OpenCompass's prefix for a file, until its last answer is in
ANY_TASK = "?"


class Part(NamedTuple):
    name: str  # for messages
    source: Path | bytes | PublicFile

    @property
    def unfinished(self) -> bool:
        name = PurePath(self.name)
        return name.name.startswith(UNFINISHED) and name.suffix in (".json", ".jsonl")


@dataclass(frozen=True)
class AnswerFile:
    """One file or its shards, with what its name and folder say. Its records may say otherwise."""

    model: str
    parts: tuple[Part, ...]
    origin: str = ""  # the folder, which tells models of one name apart
    task: str | None = None
    split: str | None = None
    likely_split: str | None = None  # if neither the names nor the records say
    planned: int | None = None  # how many items a run set out to answer
    data_version: str = ""  # of the items that a run asked
    sampled: bool = False
    guessed: bool = False  # found in a folder, with nothing in its name to say that it holds answers
    only_tasks: tuple[str, ...] = ()
    setup: str = ""  # how a run asked, as parts of a signature
    samples: int = 1  # that a run set out to draw of each item
    vote: bool = False  # whether an item's samples vote, in place of being averaged
    itemised: bool = False  # whether its results keep every answer, as `rows`
    reader: str = ""  # the model that settles what the rules cannot
    run_reading: str | None = None  # the one that its run was scored under
    run_vote: bool = False
    both_readings: bool = False  # whether a result under the default reading gets the lenient one's score
    checks_law: bool = False  # whether its citations are checked against the statute book

    @property
    def name(self) -> str:
        return self.parts[0].name


def sample_key(example_id: str, sample: int) -> str:
    return example_id if sample == 1 else f"{example_id}#{sample}"


@dataclass(frozen=True, slots=True)
class Answer:
    example: Example  # with the file's own gold, if it has one
    text: str | None  # None for a call that failed
    place: Message
    prompt: str = ""  # kept only where scoring reads the question from it
    reasoned: bool = False  # whether reasoning was set aside from the text
    fault: Message | None = None  # why there is no text, if the file tells
    marks: object = None  # what graders gave it, as JSON data
    sample: int = 1  # an item that was asked several times has an Answer for each

    @property
    def key(self) -> str:
        return sample_key(self.example.id, self.sample)

    def posed(self, reading: str) -> Example:
        """The example as this reading sees it."""
        task = self.example.task
        question = self.prompt and catalog.suite_of(task).question_in_prompt(task, self.prompt, reading)
        return replace(self.example, question=question) if question else self.example


@dataclass(frozen=True)
class Coverage:
    """How far a set of answers stands for the whole task."""

    expected: int | None = None  # items that there should be
    sampled: bool = False
    foreign: int = 0  # items, or golds, that are not the data's
    joined: bool = False  # whether the data was at hand to tell
    short: int = 0  # items with fewer samples than a run set out to draw
    unchecked: bool = False  # whether nothing was at hand to check the file's own golds against
    published: bool = False  # whether it differs from the data, and is a file that its suite published
    refused: str = (
        ""  # the tasks that its upload had and that were not kept, with spaces; ANY_TASK if unknown
    )


@dataclass(frozen=True)
class AnswerSet:
    """One model's answers to one task."""

    model: str
    origin: str
    file: str
    task: str
    split: str
    answers: tuple[Answer, ...]
    coverage: Coverage
    notes: tuple[Message, ...] = ()
    data_version: str = ""  # as a run recorded it, for a pack that is not here
    setup: tuple[str, ...] = ()  # see `setups`
    vote: bool = False
    itemised: bool = False


class ItemRow(NamedTuple):
    """One answer and its score, as a user gets it."""

    model: str
    task: str
    id: str
    answer: str | None
    gold: str
    read: object
    status: str
    value: float | None
    sample: int


def checksum(gold: str) -> int:
    return zlib.crc32("".join(gold.split()).encode("utf-8", "surrogatepass")) >> 1


class ItemScore(NamedTuple):
    """What resampling needs of an item that has a value."""

    id: str
    case: str
    gold: int  # a checksum, so that two files are paired only where they ask the same
    counts: tuple[float, ...]


@dataclass(frozen=True)
class TaskResult:
    model: str
    origin: str
    file: str
    split: str
    reading: str
    aggregate: Aggregate
    coverage: Coverage
    gave_up: int = 0  # items past a limit of their metric
    notes: tuple[Message, ...] = ()
    items: tuple[ItemScore, ...] = ()
    reasoned: int = 0  # answers whose reasoning was set aside
    empty: int = 0  # answers
    cautions: tuple[Message, ...] = ()  # those of the notes that bear on the score itself
    measures: Mapping[str, Sequence[float]] = field(default_factory=dict)  # the sums of `Suite.measures`
    rows: tuple[ItemRow, ...] = ()
    lenient: Aggregate | None = None  # the same answers, taken as they were meant

    @property
    def task(self) -> str:
        return self.aggregate.task

    @property
    def gap(self) -> float | None:
        """What the answers lose to their format."""
        if self.lenient is None or self.lenient.score is None or self.aggregate.score is None:
            return None
        return self.lenient.score - self.aggregate.score

    @property
    def is_of_older_data(self) -> bool:
        """Whether it is a published file with nearly as many items as the data has now."""
        return self.coverage.published and self.aggregate.n >= 0.95 * (self.coverage.expected or 0)

    @property
    def partial(self) -> bool:
        lacking = self.aggregate.ungraded + self.coverage.short
        is_short = self.aggregate.n < (self.coverage.expected or 0)
        return lacking > 0 or (is_short and not self.is_of_older_data)


def summed(fractions: Iterable[Mapping[str, Sequence[float]]]) -> dict[str, Sequence[float]]:
    sums: dict[str, Sequence[float]] = {}
    for each in fractions:
        for name, (part, whole) in each.items():
            before = sums.get(name, (0, 0))
            sums[name] = before[0] + part, before[1] + whole
    return sums


def pooled_measures(results: Iterable[TaskResult]) -> dict[str, float]:
    """Over all items of these tasks."""
    return {
        name: part / whole for name, (part, whole) in summed(r.measures for r in results).items() if whole
    }
