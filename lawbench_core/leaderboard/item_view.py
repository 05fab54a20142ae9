"""One or two contenders' answers to a task, item by item, worst first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from lawbench_core import catalog, settings
from lawbench_core.answers.answer_sets import Answer, AnswerFile, AnswerSet, TaskResult
from lawbench_core.answers.batch import Outcome
from lawbench_core.answers.loading import read_answers
from lawbench_core.answers.score_cache import score_cached
from lawbench_core.answers.stored import published_files
from lawbench_core.answers.task_results import score_answers, sum_up
from lawbench_core.data import download, packs
from lawbench_core.errors import InputError
from lawbench_core.leaderboard import entrants
from lawbench_core.schema import Example, Message, Score
from lawbench_core.suites.lawbench import SUITE, files

CORRECTED = "corrected"
FULL = 1 - 1e-6  # the soft metrics stop just short of 1
_LEAST_LOSS = 0.1  # of an item's value, to count as lost to format


@dataclass
class MarkedAnswers:
    """An answer set that remembers its scores under each reading."""

    answers: AnswerSet
    scored: dict[str, Sequence[Score]] = field(default_factory=dict)

    def scores(self, reading: str) -> Sequence[Score]:
        if reading not in self.scored:
            self.scored[reading] = score_answers(self.answers, reading)
        return self.scored[reading]

    def result(self, reading: str) -> TaskResult:
        return sum_up(self.answers, self.scores(reading), reading, keep_items=True)


@dataclass(frozen=True)
class Contender:
    origin: str
    model: str
    split: str
    tasks: Mapping[str, AnswerFile | MarkedAnswers | None]  # None: a baseline, made when it is asked for

    @property
    def key(self) -> str:
        return entrants.key_of(self.origin, self.model)

    @property
    def name(self) -> Message:
        return entrants.name_of(self.origin, self.model)

    @property
    def kind(self) -> entrants.Kind:
        return entrants.kind_of(self.origin)

    @property
    def at_hand(self) -> bool:
        """Whether its answers are here, or belong to those that are fetched by default."""
        if self.kind != "published":
            return True
        stored = (download.is_stored(file) for file in published_files(self.split)[self.model].values())
        return all(stored) or self.model in files.DEFAULT_MODELS

    def marked(self, task_id: str, reading: str) -> MarkedAnswers:
        source = self.tasks[task_id]
        if isinstance(source, MarkedAnswers):
            return source
        if source is None:
            return _baselines(task_id, self.split, reading)[self.model]
        catalog.load(task_id, self.split)  # only the data can tell which items are withheld
        return _opened(source, stamp(source))

    def results(self, task_id: str, reading: str) -> Outcome:
        source = self.tasks[task_id]
        if isinstance(source, AnswerFile):
            return score_cached(source, reading)
        if source is None:
            both = entrants.baseline_results(task_id, self.split, reading)
            return Outcome([result for result in both.results if result.model == self.model])
        return Outcome([source.result(reading)])


def field_of(split: str, own: Sequence[AnswerFile]) -> list[Contender]:
    """Everyone with answers to a split, whether or not their files have been downloaded yet."""
    tasks: dict[tuple[str, str], dict[str, AnswerFile | None]] = {}
    for file in (*entrants.published(split), *entrants.samples(split), *own):
        if file.task and file.split == split:
            tasks.setdefault((file.origin, file.model), {}).setdefault(file.task, file)
    if split in SUITE.splits or split == packs.STARTER:
        tasks |= {
            ("baseline", model): dict.fromkeys(t.id for t in SUITE.tasks) for model in entrants.BASELINES
        }
    return [Contender(origin, model, split, by_task) for (origin, model), by_task in tasks.items()]


def stamp(file: AnswerFile) -> tuple[object, ...]:
    """Changes when the file does."""
    paths = [part.source for part in file.parts if isinstance(part.source, Path) and part.source.is_file()]
    return settings.home(), *((path.stat().st_mtime_ns, path.stat().st_size) for path in paths)


@lru_cache(maxsize=24)
def _opened(file: AnswerFile, stamp: object) -> MarkedAnswers:
    for answers in read_answers(file, identify=True):
        if (answers.task, answers.split) == (file.task, file.split):
            return MarkedAnswers(answers)
    raise InputError("results.no_files_for_task", path=file.name, task=file.task)


@lru_cache(maxsize=4)
def _baselines(task_id: str, split: str, reading: str) -> dict[str, MarkedAnswers]:
    answered = entrants.baseline_answers(task_id, split, reading)
    return {model: MarkedAnswers(answers, {reading: scores}) for model, (answers, scores) in answered.items()}


@dataclass(frozen=True)
class Side:
    answer: Answer
    score: Score
    corrected: Score | None  # where the other reading would score it clearly higher


@dataclass(frozen=True)
class Item:
    a: Side
    b: Side | None

    @property
    def example(self) -> Example:
        return self.a.answer.example

    @property
    def gap(self) -> float:
        """How far A is ahead, where both have a score."""
        if self.b is None or self.a.score.value is None or self.b.score.value is None:
            return 0.0
        return self.a.score.reward - self.b.score.reward


def filters(task_id: str, reading: str, *, paired: bool) -> dict[str, Callable[[Item], bool]]:
    found: dict[str, Callable[[Item], bool]] = {
        "all": lambda item: True,
        "wrong": lambda item: item.a.score.status == "scored" and item.a.score.reward < FULL,
        "abstained": lambda item: item.a.score.status == "abstained",
    }
    if _has_lenient_reading(task_id, reading):
        found["format"] = lambda item: item.a.corrected is not None
    if paired:
        found |= {"behind": lambda item: item.gap < FULL - 1, "ahead": lambda item: item.gap > 1 - FULL}
    return found


def _has_lenient_reading(task_id: str, reading: str) -> bool:
    return reading != CORRECTED and CORRECTED in catalog.get_suite(catalog.get_task(task_id).suite).readings


def items(
    a: MarkedAnswers, b: MarkedAnswers | None, reading: str, allowed: Callable[[Example], bool]
) -> list[Item]:
    """A's worst first; items without a score come last."""
    others = {side.answer.example.id: side for side in _sides(b, reading)} if b else {}
    found = [
        Item(side, others.get(side.answer.example.id))
        for side in _sides(a, reading)
        if allowed(side.answer.example)
    ]
    found = [
        item if item.b is None or allowed(item.b.answer.example) else Item(item.a, None) for item in found
    ]
    return sorted(found, key=lambda item: (item.a.score.value is None, item.a.score.value or 0.0, item.gap))


def _sides(marked: MarkedAnswers, reading: str) -> list[Side]:
    scores = marked.scores(reading)
    lenient = marked.scores(CORRECTED) if _has_lenient_reading(marked.answers.task, reading) else scores
    return [
        Side(answer, score, other if _lost(score, other) else None)
        for answer, score, other in zip(marked.answers.answers, scores, lenient, strict=True)
    ]


def _lost(score: Score, corrected: Score) -> bool:
    gain = corrected.reward - score.reward
    return score.value is not None and (gain >= _LEAST_LOSS or score.reward < FULL <= corrected.reward)
