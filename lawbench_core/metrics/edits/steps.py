"""What the tables share: the kinds of step, and the limit on their size.

Cell (i, j) of a table aligns the first i characters of the source with the first j of the target.
"""

from collections.abc import Callable

# About a microsecond each, when filled one at a time.
MAX_CELLS = 15_000_000

# Bit flags, in the order of preference.
MATCH, TRANSPOSE, SUBSTITUTE, INSERT, DELETE = 1, 2, 4, 8, 16

# The flags of the cheapest steps into a cell, for i and j from 1.
StepTable = Callable[[int, int], int]


class AlignmentTooLarge(ValueError):
    """Two texts are so long and so different that aligning them would stall."""

    def __init__(self, message: str = "The texts are too long and too different to align.") -> None:
        super().__init__(message)
