"""One prompt, one answer, one reward."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from lawbench_core import catalog, scoring
from lawbench_core.data.reasoning import split_reasoning
from lawbench_core.env import task_set
from lawbench_core.env.score_json import reward_of
from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.results.setups import OPEN_BOOK
from lawbench_core.runs.prompting import opened_book
from lawbench_core.schema import Example, Message, Score, Status
from lawbench_core.wording import message, say

_claiming = threading.Lock()  # one for all, so that an episode is small and can be pickled


class EpisodeOver(LawBenchError):
    """The episode has had its one answer."""


@dataclass(frozen=True)
class Result:
    id: str
    reward: float | None  # in [0, 1]; None only if the status is "ungraded"
    status: Status
    metric: str
    parts: Mapping[str, float]
    summary: str
    score: Score = field(repr=False)


def without_reasoning(answer: str) -> tuple[str, tuple[Message, ...]]:
    """What is to be scored, and a note if that is not all. What is not text is left for scoring to refuse."""
    said, reasoning = split_reasoning(answer) if isinstance(answer, str) else (answer, "")
    return said, (message("env.reasoning"),) if reasoning else ()


class Episode:
    """Shows everything about an item but its gold."""

    __slots__ = ("_book", "_example", "_finished", "_reading")

    def __init__(self, example: Example, reading: str | None, book: str | None = None) -> None:
        self._example, self._reading, self._finished = example, reading, False
        self._book = book  # the statute book's date, if it is open

    @property
    def id(self) -> str:
        return self._example.id

    @property
    def task(self) -> str:
        return self._example.task

    @property
    def prompt(self) -> str:
        return catalog.model_prompt(self._example)

    @property
    def finished(self) -> bool:
        return self._finished

    def lookup(self, citation: str) -> str:
        """The text of the articles that a citation or a charge names, such as 刑法第266条."""
        from lawbench_core import law
        from lawbench_core.law.retrieval import as_text

        self._require_book()
        return as_text(law.show(citation)) or say("law.nothing_found")

    def search(self, words: str, top: int = 5) -> str:
        """The text of the articles that best fit some Chinese words."""
        from lawbench_core import law
        from lawbench_core.law.retrieval import as_text

        self._require_book()
        return as_text(law.search(words, top)) or say("law.nothing_found")

    def _require_book(self) -> None:
        if not self._book:
            raise InputError("env.closed_book")
        if self._finished:
            raise EpisodeOver("env.over")

    def _signed(self, score: Score) -> Score:
        book = [f"{OPEN_BOOK}:{self._book}"] if self._book else []
        return replace(score, depends_on=(*score.depends_on, *book))

    def submit(self, answer: str) -> Result:
        """Ends the episode, unless the answer is refused: it is not text, or is past the limit."""
        with self._turn():
            said, notes = without_reasoning(answer)
            score = scoring.score_example(self._example, said, self._reading)
        score = replace(self._signed(score), notes=(*notes, *score.notes))
        summary = say(score.summary) if score.summary else ""
        return Result(self.id, reward_of(score), score.status, score.metric, score.parts, summary, score)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Taken before scoring starts, so that two answers at once cannot both be scored."""
        with _claiming:
            if self._finished:
                raise EpisodeOver("env.over")
            self._finished = True
        try:
            yield
        except Exception:
            self._finished = False
            raise

    def __repr__(self) -> str:
        return f"Episode({self.id!r}, finished={self._finished})"


class Environment:
    """A split or pack as episodes. Iterating gives a new episode for each item, in task order.

    `split` and `reading` default to the suite's own: "zero_shot" and "official" for LawBench. `tasks`,
    `level` and `suite` are filters; `skip_excluded` drops the items that scoring leaves out. With
    `open_book`, episodes can `lookup` and `search` the statute book, and their scores say so.

    >>> episode = lb.Environment("starter", "strict").start("1-2", 0)
    >>> episode.submit("A or B").reward
    0.0
    """

    def __init__(
        self,
        split: str | os.PathLike[str] | None = None,
        reading: str | None = None,
        *,
        tasks: str | Iterable[str] | None = None,
        level: str | None = None,
        suite: str | None = None,
        skip_excluded: bool = False,
        open_book: bool = False,
    ) -> None:
        self._split = None if split is None else str(split)
        self._reading, self._suite, self._skip_excluded = reading, suite, skip_excluded
        self._book = opened_book() if open_book else None
        found = task_set.filter_tasks(tasks, level, suite)
        chosen = task_set.choose_tasks(found, self._split, reading, named=tasks is not None)
        self._unfit = task_set.unfit_tasks(chosen, reading)
        self._left_out = self._unfit if tasks is None else {}
        self._allowed = frozenset(task.id for task in found)
        self.tasks = tuple(task.id for task in chosen if task.id not in self._left_out)
        if not self.tasks:
            raise InputError("env.left_out", task=chosen[0].id, reason=self._left_out[chosen[0].id])

    @property
    def left_out(self) -> Mapping[str, str]:
        """The tasks that the reading cannot make safe and that were not named, each with the reason."""
        return {task: say(reason) for task, reason in self._left_out.items()}

    def start(self, task: str, index: int) -> Episode:
        """The index counts from 0 over all of the task's items, whatever is skipped."""
        task = catalog.task_id(task, self._suite)
        if task in self._left_out:
            raise InputError("env.left_out", task=task, reason=self._left_out[task])
        if catalog.get_task(task).id not in self._allowed:
            raise InputError("env.filtered_task", task=task, known=", ".join(self.tasks))
        example = task_set.example_at(task, self._split, index)
        if self._skips(example):
            raise InputError("env.skipped", item=excerpt(example.id))
        return Episode(example, scoring.resolve_reading(task, self._reading), self._book)

    def __iter__(self) -> Iterator[Episode]:
        return (Episode(example, self._reading, self._book) for example in self._examples())

    def __len__(self) -> int:
        return sum(1 for _ in self._examples())

    def _cautions(self) -> list[Message]:
        key = "env.left_out" if self._left_out else "env.unfit"
        return [message(key, task=task, reason=reason) for task, reason in self._unfit.items()]

    def _examples(self) -> Iterator[Example]:
        return (e for task in self.tasks for e in catalog.load(task, self._split) if not self._skips(e))

    def _skips(self, example: Example) -> bool:
        return self._skip_excluded and scoring.is_excluded(example)
