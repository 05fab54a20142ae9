"""What a page says about an answer, and about the stored models' answers to the same item."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lawbench_core import access, catalog, scoring
from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Candidate, Difference, Example, Message, Score
from lawbench_core.ui.evidence import points
from lawbench_core.ui.questions import is_tapped

if TYPE_CHECKING:
    from lawbench_core.models.hosting import Caller
    from lawbench_core.results.stored import StoredAnswer

_warmed: set[str] = set()
_loaded: set[str] = set()
_loading: dict[str, threading.Lock] = {}


@dataclass(frozen=True)
class Marks:
    score: Score  # the one that counts: the lenient reading's, where the readings differ
    default: Score | None = None  # the default reading's, only where they differ
    difference: Difference | None = None
    agreed: bool = False
    judge_failure: Message | None = None  # why the judge that was asked for did not run
    judged: bool = False
    candidates: tuple[Candidate, ...] = ()  # where a reading could not tell which answer was meant


def usual_readings(task_id: str) -> list[str]:
    """Those that every answer gets: the default, then any lenient one. None calls a model."""
    free = scoring.free_readings(task_id)
    return [name for name in catalog.suite_of(task_id).offered_readings if name in free]


def paid_readings(task_id: str) -> list[str]:
    """Those that call a model, and so run only on request."""
    return [name for name in scoring.readings(task_id) if name not in scoring.free_readings(task_id)]


def mark(example: Example, answer: str, *, explain: bool = True) -> Marks:
    access.require_open(example)
    with first_alone(f"score of {example.task}"):
        return scoring.apart_if_costly(_mark, example, answer, explain)


@contextmanager
def first_alone(work: str) -> Iterator[None]:
    """Its first time loads dictionaries. A crowd would load them once for each visitor, in gigabytes."""
    if work not in _loaded:
        with _loading.setdefault(work, threading.Lock()):
            if work not in _loaded:
                yield
                _loaded.add(work)
                return
    yield


def _mark(example: Example, answer: str, explain: bool) -> Marks:
    task, suite = catalog.get_task(example.task), catalog.suite_of(example.task)
    readings = usual_readings(example.task)
    scores = [scoring.score_example(example, answer, name, explain=explain) for name in readings]
    if len(scores) < 2:
        return Marks(scores[0] if scores else Score("ungraded", None, task.metric))
    default, lenient = scores
    if points(default.value) == points(lenient.value):
        # A wrong answer that only the lenient reading reads as meant is better explained by that reading.
        misread = default.status != lenient.status or (is_tapped(task) and default.read != lenient.read)
        counted = lenient if misread else default
        return Marks(counted, agreed=True, candidates=lenient.candidates)
    difference = suite.difference(example, answer, default, lenient) if explain else None
    return Marks(lenient, default, difference, candidates=lenient.candidates)


def is_unsettled(answer: str, marks: Marks) -> bool:
    """Whether it is no attempt yet: it has rivals, or is empty where there is something to find."""
    return bool(marks.candidates) or not (answer.strip() or marks.score.reward)


def mark_by_judge(example: Example, answer: str, reading: str, caller: "Caller") -> Marks:
    from lawbench_core.models.judge import using_judge, visitor_judge

    access.require_open(example)
    try:
        with using_judge(visitor_judge(caller)):
            score = scoring.score_example(example, answer, reading)
    except LawBenchError as error:
        return replace(mark(example, answer), judge_failure=error.message)
    if score.status == "ungraded":  # its summary has the cause
        return replace(mark(example, answer), judge_failure=score.summary)
    return Marks(score, judged=True)


def sheet(example: Example, answer: str, score: Score) -> object:
    """For a task that is marked by hand: a sheet to tick, which the judge's marks fill in if asked."""
    marking = catalog.marking_of(example.task)
    return marking and marking.sheet(example, answer, marking.with_judge(example, None, score))


def stored_marks(example: Example, answer: "StoredAnswer") -> Marks:
    suite = catalog.suite_of(example.task)
    if marks := suite.sample_marks(example, answer.model):
        return Marks(suite.score_marks(example, answer.text, marks, False))
    return mark(example, answer.text)


def warm_up(example: Example) -> None:
    """A task's first score loads dictionaries, which can happen while the visitor reads."""

    def score_once() -> None:
        with suppress(LawBenchError):  # a real submit reports it
            mark(example, example.question[:40])

    if example.task not in _warmed:
        _warmed.add(example.task)
        threading.Thread(target=score_once, daemon=True).start()
