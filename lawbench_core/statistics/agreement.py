"""Krippendorff's alpha, from sums over each unit, so that its time is linear in the values."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np


def nominal_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """A unit holds the values that people gave to one item. None if no two can differ."""
    pairable = [unit for unit in units if len(unit) > 1]
    pooled = [value for unit in pairable for value in unit]
    return _alpha([_unequal_pairs(unit) for unit in pairable], _unequal_pairs(pooled))


def interval_alpha(units: Iterable[Sequence[float]]) -> float | None:
    pairable = [unit for unit in units if len(unit) > 1]
    pooled = [value for unit in pairable for value in unit]
    return _alpha([_squared_distances(unit) for unit in pairable], _squared_distances(pooled))


def _alpha(within: Sequence[float], by_chance: float) -> float | None:
    return 1 - sum(within) / by_chance if by_chance > 1e-9 else None


# Both sum over ordered pairs, and divide by the number of partners that a value has.
def _unequal_pairs(values: Sequence[Hashable]) -> float:
    equal = sum(count * count for count in Counter(values).values())
    return (len(values) ** 2 - equal) / max(1, len(values) - 1)


def _squared_distances(values: Sequence[float]) -> float:
    return 2 * len(values) * float(np.var(values, ddof=1)) if values else 0.0
