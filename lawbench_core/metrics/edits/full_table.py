"""The whole cost table of two texts, filled an anti-diagonal at a time.

The cells of one anti-diagonal do not depend on each other, so each gets the very sums, and so the very
roundings, that it would get alone.
"""

import numpy as np
from numpy.typing import NDArray

from lawbench_core.metrics.edits.cost_grid import SAME, kinds_of_pairs
from lawbench_core.metrics.edits.costs import COST_OF_KIND, SubstitutionCosts
from lawbench_core.metrics.edits.steps import DELETE, INSERT, MATCH, SUBSTITUTE, TRANSPOSE, StepTable
from lawbench_core.metrics.edits.transpositions import group_by, transposable_blocks

_SUBSTITUTIONS = np.array([*COST_OF_KIND, 0.0])
_GAPS = np.where(np.arange(SAME + 1) == SAME, np.inf, 1.0).astype(np.float32)  # Equals always match.


def full_table(source: str, target: str, costs: SubstitutionCosts) -> StepTable:
    """The steps of the full table, each worked out from the costs when it is asked for."""
    width = len(target) + 1
    grid = np.zeros((len(source) + 1, width), np.uint8)
    grid[1:, 1:] = kinds_of_pairs(source, target, costs)
    table, transposed = _fill(source, target, grid.ravel())
    cost_at, kind_at, transposed_at = table.data, grid.ravel().data, transposed.data

    def steps(i: int, j: int) -> int:
        cell = i * width + j
        kind, cost = kind_at[cell], cost_at[cell]
        if kind == SAME:
            return MATCH
        return int(
            TRANSPOSE * transposed_at[cell]
            + SUBSTITUTE * (cost_at[cell - width - 1] + COST_OF_KIND[kind] == cost)
            + INSERT * (cost_at[cell - 1] + 1 == cost)
            + DELETE * (cost_at[cell - width] + 1 == cost)
        )

    return steps


def _fill(
    source: str, target: str, kinds: NDArray[np.uint8]
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each cell's cost, row after row, and whether a transposition reaches it at that cost."""
    rows, columns = len(source), len(target)
    width = columns + 1
    # Until its turn comes, a cell holds the cost of its substitution.
    table, gaps, transposed = _SUBSTITUTIONS[kinds], _GAPS[kinds], np.zeros(len(kinds), np.bool_)
    table[:width], table[::width] = np.arange(width), np.arange(rows + 1)
    blocks = transposable_blocks(source, target, margin=min(rows, columns))
    order, bounds = group_by(blocks.rows + blocks.columns, rows + columns)
    end_rows, end_columns, lengths = (values[order] for values in blocks)
    ends, diagonals = end_rows * width + end_columns, end_rows - end_columns + columns
    starts, begun, prices = ends - lengths * (width + 1), end_rows + end_columns - 2 * lengths, lengths - 1.0
    # For each diagonal, the last anti-diagonal at which its cost stayed level: no block may cross that.
    last_level = np.zeros(rows + width, np.int32)

    for wave in range(2, rows + width):
        top, bottom = max(1, wave - columns), min(rows, wave - 1)
        first, stop = top * columns + wave, bottom * columns + wave + 1
        cells, before = table[first:stop:columns], table[first - width - 1 : stop - width - 1 : columns]
        gap = np.minimum(table[first - 1 : stop - 1 : columns], table[first - width : stop - width : columns])
        gap += gaps[first:stop:columns]
        np.minimum(gap, before + cells, out=cells)
        if bounds[wave] < bounds[wave + 1]:
            here = slice(bounds[wave], bounds[wave + 1])
            cost = table.take(starts[here]) + prices[here]
            taken = (cost <= table.take(ends[here])) & (last_level.take(diagonals[here]) <= begun[here])
            reached = ends[here][taken]
            table[reached], transposed[reached] = cost[taken], True
        if bounds[wave + 1] < len(ends):
            last_level[2 * top - wave + columns : 2 * bottom - wave + width : 2][cells == before] = wave
    return table, transposed
