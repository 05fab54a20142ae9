"""The cost table of a short source and a far longer target, filled a whole row at a time.

No band helps there, since the surplus may be inserted anywhere.
"""

import numpy as np
from numpy.typing import NDArray

from lawbench_core.metrics.edits.costs import SubstitutionCosts
from lawbench_core.metrics.edits.steps import (
    DELETE,
    INSERT,
    MATCH,
    MAX_CELLS,
    SUBSTITUTE,
    TRANSPOSE,
    AlignmentTooLarge,
    StepTable,
)
from lawbench_core.metrics.edits.transpositions import group_by, transposable_blocks

_CELLS_FOR_THE_PRICE_OF_ONE = 8
_SHORTEST_STRETCH = 256

_Row = NDArray[np.float64]


def wide_table(source: str, target: str, costs: SubstitutionCosts) -> StepTable:
    """The steps of the full table."""
    rows, width = len(source), len(target)
    if rows * width > MAX_CELLS * _CELLS_FOR_THE_PRICE_OF_ONE:
        raise AlignmentTooLarge
    alphabet, letters = np.unique(np.fromiter(map(ord, target), np.int32), return_inverse=True)
    substitutions = costs.against("".join(map(chr, alphabet.tolist())))
    transpositions = _Transpositions(source, target)
    flags = np.empty((rows, width), np.uint8)
    positions = row = np.arange(width + 1, dtype=np.float64)
    for i, old in enumerate(source, 1):
        above = row
        matches = (alphabet == ord(old))[letters]
        transposed = transpositions.costs_into(i, above)
        substituted = above[:-1] + np.array(substitutions(old))[letters]
        deleted = above[1:] + 1
        direct = np.minimum(np.minimum(transposed, substituted), deleted)
        np.copyto(direct, above[:-1], where=matches)
        row = _with_insertions(i, direct, matches, positions)
        transpositions.note_levels(i, row[1:] == above[:-1])
        options = {TRANSPOSE: transposed, SUBSTITUTE: substituted, INSERT: row[:-1] + 1, DELETE: deleted}
        flags[i - 1] = sum((cost == row[1:]) * np.uint8(step) for step, cost in options.items())
        flags[i - 1, matches] = MATCH
    cells = flags.data
    return lambda i, j: cells[i - 1, j - 1]


def _with_insertions(i: int, direct: _Row, matches: NDArray[np.bool_], positions: _Row) -> _Row:
    """Row i, from each cell's cheapest cost without a final insertion.

    A running minimum guesses a stretch at once. The guess can be off by a rounding, or at a match,
    which takes no insertion; so it is kept only as far as the cell-by-cell rule confirms it.
    """
    row = np.concatenate(([i], direct))
    done, stretch = 0, _SHORTEST_STRETCH
    while done < len(direct):
        cells = slice(done, done + stretch + 1)
        guess = np.minimum.accumulate(row[cells] - positions[cells]) + positions[cells]
        guess[0] = row[done]
        own = direct[done : done + stretch]
        ruled = np.where(matches[done : done + stretch], own, np.minimum(own, guess[:-1] + 1))
        wrong = ruled != guess[1:]
        kept = int(wrong.argmax()) + 1 if wrong.any() else len(ruled)
        row[done + 1 : done + kept + 1] = ruled[:kept]
        done, stretch = done + kept, max(2 * kept, _SHORTEST_STRETCH)
    return row


class _Transpositions:
    """Carries the cost at the start of each transposable block down to the row where it ends."""

    def __init__(self, source: str, target: str) -> None:
        self._rows = rows = len(source)
        self._blocks = blocks = transposable_blocks(source, target, margin=rows)
        self._by_start = group_by(blocks.rows - blocks.lengths, rows)
        self._by_end = group_by(blocks.rows, rows)
        self._start_costs = np.empty(len(blocks.rows))
        # For each diagonal, the last row at which its cost stayed level: no block may cross that.
        self._last_level = np.zeros(rows + len(target) + 1, np.int32)

    def costs_into(self, i: int, above: _Row) -> _Row:
        """The cost of reaching each cell of row i by a transposition. Call it for every row."""
        _, columns, lengths = self._blocks
        order, bounds = self._by_start
        starting = order[bounds[i - 1] : bounds[i]]
        self._start_costs[starting] = above[columns[starting] - lengths[starting]]
        order, bounds = self._by_end
        ending = order[bounds[i] : bounds[i + 1]]
        ending = ending[self._last_level[columns[ending] - i + self._rows] <= i - lengths[ending]]
        costs = np.full(len(above) - 1, np.inf)
        costs[columns[ending] - 1] = self._start_costs[ending] + (lengths[ending] - 1)
        return costs

    def note_levels(self, i: int, is_level: NDArray[np.bool_]) -> None:
        self._last_level[np.flatnonzero(is_level) + 1 - i + self._rows] = i
