"""The cost table of two texts, filled cell by cell, on as few diagonals as will do."""

from array import array
from collections import deque
from itertools import pairwise
from math import inf

from rapidfuzz.distance import Indel, Levenshtein

from lawbench_core.metrics.edits.costs import CHEAPEST_SUBSTITUTION, SubstitutionCosts
from lawbench_core.metrics.edits.full_table import full_table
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

_ROUNDING = 1e-3
_WORTH_PRICING = 60  # beyond this distance, the full table is filled anyway
# What the full table costs, in cells of the band: to begin, for each anti-diagonal, and for each cell.
_SETUP, _WAVE, _CELL = 100, 8, 0.03


def band_table(source: str, target: str, costs: SubstitutionCosts) -> StepTable:
    """The steps of the full table, for every cell that lies on a cheapest path."""
    shorter, longer = sorted((len(source), len(target)))
    gap = longer - shorter
    affordable = longer + shorter if shorter * longer <= MAX_CELLS else MAX_CELLS // shorter
    # No cheapest path costs more than a known one, and straying a diagonal further costs 2.
    known: float = Indel.distance(source, target, score_cutoff=2 * affordable)
    if gap + 2 <= known <= gap + _WORTH_PRICING:
        known = min(known, _price(source, target, costs) + 2 * _ROUNDING)
    margin = int(max(0, known - gap) // 2)
    cells, whole = 0, shorter * longer
    while True:
        cells += whole - (shorter - margin) * (shorter - margin - 1)
        if whole <= MAX_CELLS and cells > _SETUP + _WAVE * (shorter + longer) + _CELL * whole:
            return full_table(source, target, costs)
        if cells > MAX_CELLS:
            raise AlignmentTooLarge
        if table := _fill(source, target, costs, margin):
            return table
        margin = min(2 * margin + 2, shorter)


def _price(source: str, target: str, costs: SubstitutionCosts) -> float:
    """Of the path with the fewest steps."""
    return sum(
        costs.between(source[step.src_pos], target[step.dest_pos]) if step.tag == "replace" else 1.0
        for step in Levenshtein.editops(source, target)
    )


def _fill(source: str, target: str, costs: SubstitutionCosts, margin: int) -> StepTable | None:
    """Fill the band, or return None if cells outside it could have changed a cheapest path.

    A cell's outlook is its cost plus its distance from the last cell's diagonal; it never falls
    along a path. Every cell with an outlook below `exact_below` is as in the full table.
    """
    rows, gap = len(source), len(target) - len(source)
    lowest, highest = min(gap, 0) - margin, max(gap, 0) + margin
    is_whole = margin >= min(rows, len(target))
    exact_below = inf if is_whole else abs(gap) + 2 * margin + 2 - _ROUNDING
    blocks = transposable_blocks(source, target, margin)
    order, bounds = group_by(blocks.columns, len(target))
    block_rows, block_lengths = blocks.rows[order].data, blocks.lengths[order].data
    substitution = costs.between
    flags = bytearray()
    offsets = array("q", [0])
    column = [float(i) if -i >= lowest else inf for i in range(rows + 1)]
    # Earlier columns, as (first row, costs), as far back as a transposition reaches.
    history = deque([(0, array("d", column))], maxlen=max(block_lengths, default=0))

    for j, new in enumerate(target, 1):
        first, last = max(1, j - highest), min(rows, j - lowest)
        offsets.append(len(flags) - first)
        here = range(bounds[j], bounds[j + 1])
        ending = {block_rows[k]: block_lengths[k] for k in here} if here else {}
        diagonal = column[first - 1]
        cost = column[first - 1] = float(j) if j <= highest else inf
        for i, old in enumerate(source[first - 1 : last], first):
            left = column[i]
            if old == new:
                cost, steps = diagonal, MATCH
            else:
                inserted, deleted = left + 1.0, cost + 1.0
                if inserted < deleted:
                    cost, steps = inserted, INSERT
                else:
                    cost, steps = deleted, DELETE if deleted < inserted else INSERT | DELETE
                if (
                    diagonal + CHEAPEST_SUBSTITUTION <= cost
                    and diagonal + abs(gap - j + i) < exact_below
                    and (substituted := diagonal + substitution(old, new)) <= cost
                ):
                    steps = SUBSTITUTE if substituted < cost else steps | SUBSTITUTE
                    cost = substituted
                if i in ending:
                    length = ending[i]
                    top, earlier = history[-length]
                    transposed = earlier[i - length - top] + (length - 1)
                    if transposed <= cost:
                        passed = _costs_before(history, i, length)
                        distance = abs(gap - j + i)
                        if max(passed) + distance >= exact_below:
                            # Whether this step is allowed rests on costs that may be wrong.
                            exact_below = min(exact_below, transposed + distance - _ROUNDING)
                        if all(one != other for one, other in pairwise(passed)):
                            steps = TRANSPOSE if transposed < cost else steps | TRANSPOSE
                            cost = transposed
            flags.append(steps)
            column[i] = cost
            diagonal = left
        if history.maxlen:
            history.append((first - 1, array("d", column[first - 1 : last + 1])))

    if column[rows] >= exact_below:
        return None
    return lambda i, j: flags[offsets[j] + i]


def _costs_before(history: "deque[tuple[int, array[float]]]", i: int, length: int) -> list[float]:
    """The costs on the diagonal that leads to row i of the column being filled."""
    columns = zip(range(i - 1, i - length - 1, -1), reversed(history), strict=False)
    return [costs[row - top] for row, (top, costs) in columns]
