"""Two models on the same items: paired differences, corrected for the number of tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lawbench_core import catalog
from lawbench_core.errors import DataUnavailable, InputError, some
from lawbench_core.leaderboard import entrants
from lawbench_core.leaderboard.entrants import Entrant
from lawbench_core.leaderboard.rows import OVERALL
from lawbench_core.results import item_table, setups
from lawbench_core.results.answer_sets import ItemScore, TaskResult
from lawbench_core.schema import ItemId, Message, Progress
from lawbench_core.statistics.resampling import Difference, Pair, holm, paired_differences
from lawbench_core.wording import message

SIGNIFICANCE = 0.05
_MOST_OTHER_GOLDS = 0.1  # beyond this share, the items whose golds agree do so by chance


@dataclass(frozen=True)
class TaskComparison:
    task: str
    result: Difference
    p: float  # after Holm's correction

    @property
    def significant(self) -> bool:
        return self.p < SIGNIFICANCE


@dataclass(frozen=True)
class Comparison:
    tasks: tuple[TaskComparison, ...]
    overall: Difference
    levels: Mapping[str, Difference]
    averaged: int  # how many of the tasks are in that mean
    splits: tuple[str, ...]  # two if the sides differ
    reading: str
    notes: tuple[Message, ...]  # warnings
    asides: tuple[Message, ...]  # what is normal


def compare(a: Sequence[TaskResult], b: Sequence[TaskResult]) -> Comparison:
    """A minus B, on the items that both have a score for. The two may be of different splits."""
    notes: list[Message] = []
    first, second = _by_task(a, notes), _by_task(b, notes)
    asides = [entrants.label_of(r.origin, r.model) for r in (*a[:1], *b[:1]) if _is_third_partys(r)]
    asides = [message("board.compare.side", label=label) for label in asides]
    if alone := [task for task in first | second if task not in first or task not in second]:
        is_normal = all(_may_lack(b if task in first else a, task) for task in alone)
        (asides if is_normal else notes).append(
            message("board.compare.unshared_tasks", tasks=some(alone, 25))
        )
    shared = [task.id for task in catalog.tasks() if task.id in first and task.id in second]
    pairs = {task: _pairs(first[task], second[task], notes, asides) for task in shared}
    pairs = {task: own for task, own in pairs.items() if own}
    if not pairs:
        raise InputError("board.compare.nothing_shared")
    asked = [_setup([side[task] for task in pairs]) for side in (first, second)]
    if asked[0] != asked[1]:
        notes.append(message("board.compare.other_setup", a=asked[0] or "–", b=asked[1] or "–"))
    usual = catalog.averaged(pairs)
    levels: dict[str, list[str]] = {}
    for task in usual:
        levels.setdefault(catalog.get_task(task).level, []).append(task)
    found = paired_differences(pairs, {**levels, OVERALL: usual})
    corrected = holm([found[task].p for task in pairs])
    tasks = (TaskComparison(task, found[task], p) for task, p in zip(pairs, corrected, strict=True))
    sides = [side[next(iter(pairs))] for side in (first, second)]
    splits = dict.fromkeys(side.aggregate.signature.split for side in sides)
    return Comparison(
        tuple(tasks),
        found[OVERALL],
        {level: found[level] for level in levels},
        len(usual),
        tuple(splits),
        sides[0].reading,
        tuple(notes),
        tuple(asides),
    )


def compare_entrants(a: Entrant, b: Entrant, reading: str, progress: Progress) -> Comparison:
    shared = [task for task in a.tasks if task in b.tasks]
    sides: tuple[list[TaskResult], list[TaskResult]] = [], []
    notes: list[Message] = []
    for number, (entrant, results) in enumerate(zip((a, b), sides, strict=True)):
        for done, task in enumerate(shared, number * len(shared)):
            progress(task, done, 2 * len(shared))
            outcome = entrant.results(task, reading)
            if outcome.failures and entrant.kind == "published":  # the other downloads would fail too
                raise DataUnavailable("results.at", place=entrant.model, cause=outcome.failures[0])
            results += outcome.results
            notes += [*outcome.failures, *(note for result in outcome.results for note in result.cautions)]
    compared = compare(*sides)
    return replace(compared, notes=(*notes, *compared.notes))


def _by_task(results: Sequence[TaskResult], notes: list[Message]) -> dict[str, TaskResult]:
    by_task: dict[str, TaskResult] = {}
    for result in results:
        used = by_task.setdefault(result.task, result)
        if used is not result:
            notes.append(message("board.twice", file=result.file, used=used.file, task=result.task))
    return by_task


def _is_third_partys(result: TaskResult) -> bool:
    return bool(entrants.provenance_of(catalog.suite_of(result.task), result.origin, result.model))


def _may_lack(side: Sequence[TaskResult], task: str) -> bool:
    """Whether it is a published model, or lacks what most of those lack."""
    suite = catalog.suite_of(task)
    common = item_table.counted_tasks(suite, suite.default_split, suite.offered_readings[-1])
    return task not in common or all(result.origin == "published" for result in side)


def _pairs(a: TaskResult, b: TaskResult, notes: list[Message], asides: list[Message]) -> list[Pair]:
    theirs = {_own_id(item): item for item in b.items}
    by_id = [(item, theirs[_own_id(item)]) for item in a.items if _own_id(item) in theirs]
    pairs = [(x, y) for x, y in by_id if x.gold == y.gold]
    if len(by_id) - len(pairs) > _MOST_OTHER_GOLDS * len(by_id):
        notes.append(message("board.compare.other_items", task=a.task))
        return []
    if len(pairs) < max(len(a.items), len(b.items)):
        counts = {"count": len(pairs), "a": len(a.items), "b": len(b.items)}
        strays = catalog.suite_of(a.task).stray_items.get(a.task, 0)
        is_normal = len(pairs) == len(by_id) >= max(len(a.items), len(b.items)) - strays
        (asides if is_normal else notes).append(
            message("board.compare.unshared_items", task=a.task, **counts)
        )
    return pairs


def _setup(results: Sequence[TaskResult]) -> str:
    named = setups.named_in(" ".join(str(result.aggregate.signature) for result in results))
    return "|".join(f"{kind}:{value}" for kind, value in named.items())


def _own_id(item: ItemScore) -> str:
    return ItemId.parse(item.id).own
