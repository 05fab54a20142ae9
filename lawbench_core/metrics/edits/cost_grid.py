"""The substitution costs of all pairs of two texts' characters, as one byte a pair."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from lawbench_core.metrics.edits.costs import COST_OF_KIND, SubstitutionCosts, Traits

SAME = len(COST_OF_KIND)  # one more kind
_PAST_HAN = 0xA000


def kinds_of_pairs(source: str, target: str, costs: SubstitutionCosts) -> NDArray[np.uint8]:
    """A row for each character of the source, and a column for each of the target."""
    rows, columns = ({c: place for place, c in enumerate(dict.fromkeys(text))} for text in (source, target))
    old, new = list(map(costs.traits, rows)), list(map(costs.traits, columns))
    ours, theirs = _numbers(old)[:, :, None], _numbers(new)[:, None, :]
    levels = (ours[:3] != theirs[:3]).sum(axis=0, dtype=np.uint8)
    levels[(ours[0] == 0) | (theirs[0] == 0)] = 2
    kinds: NDArray[np.uint8] = 6 * levels + ours[3].astype(np.uint8) + theirs[3].astype(np.uint8)
    kinds[_alike(old, new)] += 3
    shared = rows.keys() & columns.keys()
    kinds[[rows[c] for c in shared], [columns[c] for c in shared]] = SAME
    return kinds.take([rows[c] for c in source], axis=0).take([columns[c] for c in target], axis=1)


def _numbers(characters: list[Traits]) -> NDArray[np.int64]:
    """Three rows for the levels of meaning, 0 where it is unknown, and one for punctuation."""
    return np.array([(*(c.meaning or (0, 0, 0)), c.is_punctuation) for c in characters], np.int64).T


def _alike(old: list[Traits], new: list[Traits]) -> NDArray[np.bool_]:
    """Whether two Han characters share a reading, or one is listed as looking like the other."""
    by_reading = defaultdict(list)
    for column, character in enumerate(new):
        for reading in character.readings:
            by_reading[reading].append(column)
    alike = _listed(old, new) | _listed(new, old).T
    pairs = alike.data
    for row, character in enumerate(old):
        for reading in character.readings:
            for column in by_reading.get(reading, ()):
                pairs[row, column] = True
    return alike


def _listed(old: list[Traits], new: list[Traits]) -> NDArray[np.bool_]:
    lists = [character.look_alikes for character in old]
    codes = np.frombuffer("".join(lists).encode("utf-32-le"), np.uint32)
    column_of = np.full(_PAST_HAN + 1, len(new), np.int32)  # the last column takes all that are not there
    column_of[[ord(c.han) for c in new if c.han]] = [place for place, c in enumerate(new) if c.han]
    listed = np.zeros((len(old), len(new) + 1), np.bool_)
    listed[np.arange(len(old)).repeat(list(map(len, lists))), column_of.take(codes, mode="clip")] = True
    return listed[:, :-1]
