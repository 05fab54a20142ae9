"""Intervals and tests, by resampling the counts of items. Nothing is scored again.

Cases are drawn, not items: those that rest on one case stay together, within a task and across tasks.
Every draw is seeded, so the same answers always give the same figures.
"""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist, fmean

import numpy as np
from numpy.typing import NDArray

from lawbench_core import catalog
from lawbench_core.results.answer_sets import ItemScore
from lawbench_core.schema import MEAN

TAIL = 0.025  # on each side of a 95% interval
RESAMPLES = 2_000
PAIRED_RESAMPLES = 10_000  # so that a p-value can still be small after a correction for 20 tasks
_BLOCK = 1_000_000  # weights drawn at a time
_CACHED = 16_000  # weights counted at a time, which then fit in the processor's cache

Floats = NDArray[np.float64]
Interval = tuple[float, float]
Pair = tuple[ItemScore, ItemScore]
# The weights of some cases in some resamples, given their numbers and a seed.
Draw = Callable[[int, int, tuple[int, int]], NDArray[np.uint8]]


@dataclass(frozen=True)
class Difference:
    a: float
    b: float
    interval: Interval | None  # of a - b; None with a single case
    p: float  # two-sided, not corrected
    n: int

    @property
    def difference(self) -> float:
        return self.a - self.b


@dataclass(frozen=True)
class _Counts:
    """A task's counts, summed by case."""

    cases: list[str]
    rows: Floats

    @classmethod
    def of(cls, cases: Sequence[str], counts: Sequence[Sequence[float]]) -> "_Counts":
        distinct, positions = np.unique(cases, return_inverse=True)
        rows = np.zeros((len(distinct), len(counts[0])))
        np.add.at(rows, positions, counts)
        return cls(distinct.tolist(), rows)


def score_intervals(
    items: Mapping[str, Sequence[ItemScore]],
    means: Mapping[str, Sequence[str]],
    unseen: Mapping[str, tuple[float, int]] | None = None,
) -> dict[str, Interval]:
    """95% intervals of each task's score, and of each named mean of tasks.

    `unseen` has the score and size of tasks without item scores. In a mean they count with the largest
    variance that items between 0 and 1 can have.
    """
    counts = {
        t: _Counts.of([i.case for i in own], [i.counts for i in own]) for t, own in items.items() if own
    }
    counts = {task: own for task, own in counts.items() if len(own.cases) > 1}
    sizes = {task: len(own.cases) for task, own in counts.items()}
    scores = {task: float(_pooled(task, own.rows.sum(axis=0)[None])[0]) for task, own in counts.items()}
    errors = {
        task: _errors(_pooled(task, sums), scores[task], sizes[task])
        for task, sums in _resampled_sums(counts, _with_replacement, RESAMPLES).items()
    }
    intervals = {task: _score_interval(scores[task], errors[task], sizes[task]) for task in counts}
    for task, (score, size) in (unseen or {}).items():
        spread = (max(0.0, score * (1 - score)) / size) ** 0.5
        errors[task] = np.random.default_rng(_seed(task)).normal(0, spread, RESAMPLES)
        scores[task], sizes[task] = score, size
    for name, tasks in means.items():
        if tasks and all(task in errors for task in tasks):
            mean_errors = np.mean([errors[task] for task in tasks], axis=0)
            size = sum(sizes[task] for task in tasks) - len(tasks) + 1
            intervals[name] = _score_interval(fmean(scores[task] for task in tasks), mean_errors, size)
    return intervals


def paired_differences(
    pairs: Mapping[str, Sequence[Pair]], means: Mapping[str, Sequence[str]] = {}
) -> dict[str, Difference]:
    """For each task, and each named mean of tasks: a bootstrap interval, and a test that swaps the sides."""
    counts = {
        task: _Counts.of([a.case for a, _ in own], [(*a.counts, *b.counts) for a, b in own])
        for task, own in pairs.items()
    }
    resampled = _resampled_sums(counts, _with_replacement, PAIRED_RESAMPLES)
    swapped = _resampled_sums(counts, _coin_flips, PAIRED_RESAMPLES)
    found, errors, by_chance = {}, {}, {}
    for task, own in counts.items():
        total, size = own.rows.sum(axis=0)[None], len(own.cases)
        a, b = (float(_pooled(task, side)[0]) for side in np.hsplit(total, 2))
        errors[task] = _errors(_gaps(task, resampled[task]), a - b, size)
        moved = np.roll(swapped[task], total.size // 2, axis=1) - swapped[task]
        by_chance[task] = _gaps(task, total + moved)
        found[task] = _difference(a, b, errors[task], by_chance[task], size, len(pairs[task]))
    for name, tasks in means.items():
        found[name] = _difference(
            fmean(found[task].a for task in tasks),
            fmean(found[task].b for task in tasks),
            np.mean([errors[task] for task in tasks], axis=0),
            np.mean([by_chance[task] for task in tasks], axis=0),
            sum(len(counts[task].cases) - 1 for task in tasks) + 1,
            sum(len(pairs[task]) for task in tasks),
        )
    return found


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for the number of tests."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[position])
        corrected[position] = min(1.0, highest)
    return corrected


def _difference(a: float, b: float, errors: Floats, by_chance: Floats, cases: int, n: int) -> Difference:
    as_large = int(np.sum(np.abs(by_chance) >= abs(a - b) - 1e-12))
    interval = None
    if cases > 1:
        low, high = _interval(a - b, errors, cases)
        if low == high:
            low, high = sorted((a - b, (a - b) * (1 - _unseen_share(cases))))
        interval = max(low, min(-1.0, a - b)), min(high, max(1.0, a - b))
    return Difference(a, b, interval, (as_large + 1) / (len(by_chance) + 1), n)


def _score_interval(score: float, errors: Floats, cases: int) -> Interval:
    low, high = _interval(score, errors, cases)
    if high - low < 1e-12:
        unseen = _unseen_share(cases)
        low, high = score - unseen * abs(score), score + unseen * (1 - score)
    return max(low, 0.0) if score >= 0 else low, min(high, 1.0)


def _unseen_share(cases: int) -> float:
    """Equal items do not prove that all are: this share of others could have gone unseen."""
    return 1 - math.pow(TAIL, 1 / cases)


def _interval(estimate: float, errors: Floats, cases: int) -> Interval:
    """Percentiles, moved outwards as far as Student's t: plain ones are too close with few cases."""
    from scipy.special import stdtrit

    tail = NormalDist().cdf(float(stdtrit(cases - 1, TAIL)))
    low, high = np.nanquantile(errors, [tail, 1 - tail])
    return estimate + min(0.0, round(float(low), 12)), estimate + max(0.0, round(float(high), 12))


def _errors(replicates: Floats, estimate: float, cases: int) -> Floats:
    """Resampling n cases gives only (n - 1) / n of the variance."""
    return (replicates - estimate) * math.sqrt(cases / max(1, cases - 1))


def _gaps(task: str, sums: Floats) -> Floats:
    a, b = np.hsplit(sums, 2)
    return _pooled(task, a) - _pooled(task, b)


def _pooled(task: str, sums: Floats) -> Floats:
    pooling = catalog.get_task(task).pooling
    if pooling is MEAN:
        with np.errstate(invalid="ignore"):  # a resample may hold no case of a very small task
            return sums[:, 0] / sums[:, 1]
    return np.array([pooling.combine(row) for row in sums.tolist()])


def _resampled_sums(counts: Mapping[str, _Counts], draw: Draw, resamples: int) -> dict[str, Floats]:
    """For each task, the sums of its counts in each resample."""
    sums: dict[str, Floats] = {}
    for tasks, cases in _linked(counts):
        position = {case: n for n, case in enumerate(sorted(cases))}
        widths = [counts[task].rows.shape[1] for task in tasks]
        table = np.zeros((len(cases), sum(widths)))
        for task, columns in zip(tasks, np.hsplit(table, np.cumsum(widths)[:-1]), strict=True):
            columns[[position[case] for case in counts[task].cases]] = counts[task].rows
        step = max(1, _BLOCK // len(cases))
        blocks = [
            # einsum, since BLAS would start a thread for each core to multiply so little
            np.einsum("rc,kc->rk", weights.astype(float), np.ascontiguousarray(table.T))
            for start in range(0, resamples, step)
            for weights in [draw(len(cases), min(step, resamples - start), (_seed(tasks[0]), start))]
        ]
        sums.update(zip(tasks, np.hsplit(np.vstack(blocks), np.cumsum(widths)[:-1]), strict=True))
    return sums


def _linked(counts: Mapping[str, _Counts]) -> list[tuple[list[str], set[str]]]:
    """Groups of tasks that share cases, with those cases."""
    groups: list[tuple[list[str], set[str]]] = []
    for task, own in counts.items():
        tasks, cases = [task], set(own.cases)
        for group in [group for group in groups if not group[1].isdisjoint(own.cases)]:
            groups.remove(group)
            tasks, cases = tasks + group[0], cases | group[1]
        groups.append((sorted(tasks), cases))
    return groups


@lru_cache(maxsize=32)  # every model on a board draws the same
def _with_replacement(cases: int, resamples: int, seed: tuple[int, int]) -> NDArray[np.uint8]:
    chance, step, weights = np.random.default_rng(seed), max(1, _CACHED // cases), []
    for start in range(0, resamples, step):
        drawn = chance.integers(cases, size=(min(step, resamples - start), cases))
        drawn += np.arange(len(drawn))[:, None] * cases
        weights.append(np.bincount(drawn.ravel(), minlength=drawn.size).astype(np.uint8))
    return np.concatenate(weights).reshape(resamples, cases)


def _coin_flips(cases: int, resamples: int, seed: tuple[int, int]) -> NDArray[np.uint8]:
    return np.random.default_rng((*seed, 1)).integers(2, size=(resamples, cases), dtype=np.uint8)


def _seed(task: str) -> int:
    return zlib.crc32(task.encode())
