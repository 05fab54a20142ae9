"""Score one answer, and pool many scores, for any suite."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from math import fsum
from typing import Any, TypeVar

from lawbench_core import catalog, workers
from lawbench_core.errors import InputError, excerpt
from lawbench_core.resources import ASSETS
from lawbench_core.schema import JUDGE, Aggregate, Example, Score, Signature
from lawbench_core.version import __version__
from lawbench_core.wording import message

T = TypeVar("T")

MAX_ANSWER_LENGTH = 100_000
MAX_VISITORS_SENTENCE = 1_000  # aligning is quadratic; the longest sentence in the data has 452 characters
MAX_VISITORS_GOLD = 10_000  # comparing takes the product of two lengths; real golds have under 2,000
_COSTLY = 4_000  # work; a thread that does more keeps the interpreter from the others
_CELLS_A_CHARACTER = 20
# By suite and reading, a digest of its results on fixed answers. tests/test_fingerprints.py keeps it true.
FINGERPRINTS: dict[str, dict[str, str]] = json.loads((ASSETS / "fingerprints.json").read_bytes())


def score(task: str, answer: str, gold: str, question: str = "", reading: str | None = None) -> Score:
    """Score an answer against a gold. `reading` defaults to the suite's own: "official" for LawBench.

    >>> lb.score("3-4", "一年六个月", "刑期:18个月", reading="corrected").value
    1.0
    """
    return score_example(own_example(task, gold, question), answer, reading)


def own_example(task_id: str, gold: str, question: str = "") -> Example:
    """An example that belongs to no split."""
    _check_text("gold", gold)
    _check_text("question", question)
    return Example("", task_id, "", question, gold)


def visitors_example(task_id: str, gold: str, question: str, answer: str) -> Example:
    """`own_example` for a stranger on a server, whose texts must be quick to score."""
    if catalog.get_task(task_id).shape == "sentence":
        for role, text in {"answer": answer, "gold": gold, "question": question}.items():
            _check_text(role, text, MAX_VISITORS_SENTENCE)
    _check_text("gold", gold, MAX_VISITORS_GOLD)
    return own_example(task_id, gold, question)


def score_example(
    example: Example, answer: str, reading: str | None = None, *, explain: bool = True
) -> Score:
    """Without `explain` the value is the same, but evidence is left out, which is much faster."""
    task = catalog.get_task(example.task)
    reading = resolve_reading(task.id, reading)
    _check_text("answer", answer)
    if workers.at_hand() and reading != JUDGE and is_costly(example, answer):
        return workers.run(partial(score_example, explain=explain), example, answer, reading)
    result = catalog.suite_of(task.id).readings[reading](task, example, answer, explain)
    fields: dict[str, Any] = vars(result) | {"reading": reading}
    return Score(**fields)  # as `replace`, in half the time


def apart_if_costly(function: Callable[..., T], example: Example, answer: str, *more: object) -> T:
    """`function(example, answer, *more)`, which a server gives to a worker if the texts are long."""
    if is_costly(example, answer):
        return workers.run(function, example, answer, *more)
    return function(example, answer, *more)


def work(example: Example, answer: str) -> int:
    """What scoring costs, in characters of an ordinary answer. A sentence is aligned with the other texts."""
    texts = len(answer) + len(example.gold)
    if catalog.get_task(example.task).shape == "sentence":
        return texts + len(example.question) * texts // _CELLS_A_CHARACTER
    return texts


def is_costly(example: Example, answer: object) -> bool:
    """An answer that will be refused is not, and an item's long gold alone does not make it so."""
    if not isinstance(answer, str) or len(answer) > MAX_ANSWER_LENGTH:
        return False
    if example.id:
        return work(example, answer) - len(example.gold) > _COSTLY
    return work(example, answer) + len(example.question) > _COSTLY


def is_excluded(example: Example) -> bool:
    """Whether scoring leaves this item out, whatever the answer."""
    return catalog.suite_of(example.task).excludes(example)


def readings(task_id: str) -> list[str]:
    """The default first."""
    return list(catalog.suite_of(task_id).readings)


def free_readings(task_id: str) -> list[str]:
    """Those that call no model."""
    return [reading for reading in readings(task_id) if reading != JUDGE]


def resolve_reading(task_id: str, reading: str | None) -> str:
    known = readings(task_id)
    if reading is not None and reading not in known:
        raise InputError(
            "core.unknown_reading", reading=excerpt(reading), task=task_id, known=", ".join(known)
        )
    return reading or known[0]


def pool(task_id: str, scores: Sequence[Score]) -> float | None:
    """The task's score over the items that have a value."""
    pooling = catalog.get_task(task_id).pooling
    counts = [pooling.counts(item) for item in scores if item.value is not None]
    return pooling.combine([fsum(column) for column in zip(*counts, strict=True)]) if counts else None


def aggregate(task_id: str, scores: Sequence[Score], split: str, reading: str | None = None) -> Aggregate:
    statuses = [item.status for item in scores]
    graded = len(scores) - statuses.count("ungraded")
    depends_on = sorted({part for item in scores for part in item.depends_on})
    return Aggregate(
        task=task_id,
        n=len(scores),
        score=pool(task_id, scores),
        abstention_rate=statuses.count("abstained") / graded if graded else 0.0,
        signature=signature(task_id, split, reading, len(scores), depends_on),
        excluded=statuses.count("excluded"),
        ungraded=statuses.count("ungraded"),
    )


def signature(
    task_id: str, split: str, reading: str | None, n: int, depends_on: Sequence[str] = ()
) -> Signature:
    return Signature(
        suite=catalog.get_task(task_id).suite,
        split=catalog.split_name(split),
        data=catalog.data_version(task_id, split),
        reading=resolve_reading(task_id, reading),
        depends_on=tuple(depends_on),
        n=n,
        version=scorer_version(task_id, reading),
    )


def scorer_version(task_id: str, reading: str | None = None) -> str:
    """What a signature's `v:` carries: the release, and the reading's fingerprint where it has one."""
    suite = catalog.suite_of(task_id)
    fingerprint = FINGERPRINTS.get(suite.id, {}).get(resolve_reading(task_id, reading), suite.revision)
    return f"{__version__}+{fingerprint}" if fingerprint else __version__


def _check_text(role: str, text: object, limit: int = MAX_ANSWER_LENGTH) -> None:
    if not isinstance(text, str):
        raise InputError("core.not_text", role=message(f"core.role.{role}"), kind=type(text).__name__)
    if len(text) > limit:
        raise InputError("core.too_long", role=message(f"core.role.{role}"), length=len(text), limit=limit)
