"""Scores, intervals and paired tests that allow for the choice of both people and items.

The variance is a two-way jackknife (MacKinnon, Nielsen and Webb, 2024): leave out each person, then each
case, and take off the noise of single answers, which both of those count. It needs no random draw, and its
time is linear in the answers.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from lawbench_core.statistics.resampling import TAIL, Floats, Interval

Numbers = NDArray[np.intp]
_NOTHING = 1e-12


@dataclass(frozen=True)
class Estimate:
    score: float
    interval: Interval | None  # None with a single person or case
    people: int
    items: int
    answers: int


@dataclass(frozen=True)
class Gap:
    """People minus a model, on the same items."""

    people: float
    model: Estimate
    interval: Interval | None
    p: float | None  # two-sided, not corrected

    @property
    def difference(self) -> float:
        return self.people - self.model.score


@dataclass(frozen=True)
class Cells:
    """One entry for each graded answer. Items weigh what is possible on them, and tasks the same."""

    person: Numbers
    item: Numbers
    case: Numbers
    task: Numbers
    earned: Floats
    possible: Floats

    def __len__(self) -> int:
        return len(self.item)

    def where(self, kept: NDArray[np.bool_]) -> "Cells":
        if kept.all():
            return self
        columns = self.person, self.item, self.case, self.task
        person, item, case, task = (column[kept] for column in columns)
        return Cells(person, item, case, task, self.earned[kept], self.possible[kept])

    def estimate(self) -> Estimate:
        score, shifts = self._own
        people, cases, _ = (way.size for way in self._ways)
        interval = None
        if min(people, cases) > 1:
            interval = _score_interval(score, *self._variance(shifts), min(people, cases))
        return Estimate(score, interval, people, self._items, len(self))

    def against(self, earned: Floats, possible: Floats) -> Gap:
        """Takes a model's counts by item number."""
        earned, possible = earned[self.item], possible[self.item]
        (own, own_shifts), (score, shifts) = self._own, self._jackknife(earned, possible)
        people, cases, _ = (way.size for way in self._ways)
        variance = float(shifts[1] @ shifts[1])
        interval = _score_interval(score, variance, self._case_freedom, cases) if cases > 1 else None
        model = Estimate(score, interval, 1, self._items, self._items)
        if min(people, cases) < 2:
            return Gap(own, model, None, None)
        variance, freedom = self._variance([a - b for a, b in zip(own_shifts, shifts, strict=True)])
        # A few cases can all agree by luck, so allow at least for one case that goes the other way.
        reach = round(float(np.ptp(_ratio(earned, possible))), 6) or 1.0
        error = max(math.sqrt(variance), reach / cases)
        gap, margin = own - score, critical(freedom) * error
        interval = max(gap - margin, min(-1.0, gap)), min(gap + margin, max(1.0, gap))
        return Gap(own, model, interval, float(2 * stdtr(freedom, -abs(gap) / error)))

    @cached_property
    def _tasks(self) -> Numbers:
        return _renumbered(self.task)

    @cached_property
    def _weights(self) -> Floats:
        return 1 / np.bincount(self.item)[self.item]

    @cached_property
    def _items(self) -> int:
        return int(np.count_nonzero(np.bincount(self.item)))

    @cached_property
    def _ways(self) -> list["_Way"]:
        return [_Way(self._tasks, groups) for groups in (self.person, self.case, np.arange(len(self)))]

    @cached_property
    def _own(self) -> tuple[float, list[Floats]]:
        return self._jackknife(self.earned, self.possible)

    @property
    def _case_freedom(self) -> int:
        """Each task's mean costs one; tasks of a single case are compared with each other."""
        cases = self._ways[1]
        lone = int(np.sum(cases.per_task == 1))
        return max(1, min(cases.size - 1, int(np.sum(cases.per_task - 1)) + max(0, lone - 1)))

    def _jackknife(self, earned: Floats, possible: Floats) -> tuple[float, list[Floats]]:
        earned, possible = earned * self._weights, possible * self._weights
        score = _ratio(_sums(self._tasks, earned), _sums(self._tasks, possible)).mean()
        return float(score), [way.shifts(earned, possible) for way in self._ways]

    def _variance(self, shifts: list[Floats]) -> tuple[float, float]:
        """With its degrees of freedom, after Satterthwaite."""
        by_person, by_case, by_answer = (float(own @ own) for own in shifts)
        variance = max(by_person + by_case - by_answer, by_person, by_case)
        freedoms = self._ways[0].size - 1, self._case_freedom
        if variance < _NOTHING:
            return 0.0, min(freedoms)
        freedom = variance**2 / (by_person**2 / freedoms[0] + by_case**2 / freedoms[1])
        return variance, max(freedom, min(freedoms))


class _Way:
    """One way to leave answers out: by person, by case or singly. A unit is a group's part in one task."""

    def __init__(self, tasks: Numbers, groups: Numbers) -> None:
        groups = _renumbered(groups)
        self.size = int(groups.max()) + 1
        units, self._unit = np.unique(tasks * self.size + groups, return_inverse=True)
        self._task, self._group = np.divmod(units, self.size)
        self.per_task = np.bincount(self._task)

    def shifts(self, earned: Floats, possible: Floats) -> Floats:
        """How the mean of tasks moves without each group, scaled so that the squares sum to the variance."""
        above, below = _sums(self._unit, earned), _sums(self._unit, possible)
        all_above, all_below = _sums(self._task, above), _sums(self._task, below)
        scores, task, tasks = _ratio(all_above, all_below), self._task, len(self.per_task)
        without, units = _ratio(all_above[task] - above, all_below[task] - below), self.per_task[task]
        within = (without - scores[task]) * np.sqrt((units - 1) / units)
        # Leaving out a task's only unit leaves out the task.
        between = (scores.mean() - scores[task]) * math.sqrt(tasks / max(1, tasks - 1))
        return _sums(self._group, np.where(units > 1, within, between)) / tasks


def critical(freedom: float) -> float:
    return -float(stdtrit(freedom, TAIL))


def _score_interval(score: float, variance: float, freedom: float, units: int) -> Interval:
    """Wilson's, for as many right-or-wrong answers as would give this variance. It stays within 0 and 1."""
    t = critical(freedom)
    if score < -_NOTHING:  # penalties, or a prison term that is very far off
        margin = t * (math.sqrt(variance) or 1 / units)
        return score - margin, min(1.0, score + margin)
    spread = max(0.0, score * (1 - score))
    pull = t * t * (variance / spread if min(variance, spread) > _NOTHING else 1 / units)
    centre, margin = score + pull / 2, math.sqrt(pull * spread + pull * pull / 4)
    low, high = (centre - margin) / (1 + pull), (centre + margin) / (1 + pull)
    return min(score, max(0.0, low)), max(score, min(1.0, high))


def _ratio(above: Floats, below: Floats) -> Floats:
    """With nothing to correct and nothing changed, F0.5 is 1."""
    return np.asarray(np.divide(above, below, out=np.ones(len(above)), where=below > 1e-9))


def _sums(groups: Numbers, values: Floats) -> Floats:
    return np.asarray(np.bincount(groups, values), dtype=np.float64)


def _renumbered(numbers: Numbers) -> Numbers:
    return (np.cumsum(np.bincount(numbers) > 0) - 1)[numbers]
