"""How far people or scorers agree.

Krippendorff's alpha comes from sums over each unit. The krippendorff package, which the tests compare it
with, holds units × values × values numbers: gigabytes for a study's ROUGE scores.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import isclose
from statistics import correlation, fmean


@dataclass(frozen=True)
class Paired:
    """Two scorers' values for the same answers. A figure is None where it is undefined."""

    mean_difference: float | None  # the first less the second
    mean_gap: float | None  # the same without its sign
    correlation: float | None


def paired(pairs: Sequence[tuple[float, float]]) -> Paired:
    if not pairs:
        return Paired(None, None, None)
    first, second = zip(*pairs, strict=True)
    return Paired(
        mean_difference=fmean(a - b for a, b in pairs),
        mean_gap=fmean(0.0 if isclose(a, b) else abs(a - b) for a, b in pairs),
        correlation=correlation(first, second) if len(set(first)) > 1 and len(set(second)) > 1 else None,
    )


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's. None if both gave one and the same verdict throughout."""
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    chance = sum(first[name] * second[name] for name in first) / len(pairs) ** 2
    return None if chance == 1 else (fmean(a == b for a, b in pairs) - chance) / (1 - chance)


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
    mean = fmean(values or [0.0])
    return 2 * len(values) * sum((value - mean) ** 2 for value in values) / max(1, len(values) - 1)
