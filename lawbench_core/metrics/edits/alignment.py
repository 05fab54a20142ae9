"""The cheapest alignments of two texts, as a graph of spans."""

from collections import Counter
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from lawbench_core.metrics.edits.costs import SubstitutionCosts
from lawbench_core.metrics.edits.steps import DELETE, INSERT, MATCH, SUBSTITUTE, TRANSPOSE, StepTable

MAX_PATHS = 20_000

_MAX_GAP_FOR_EVERY_PATH = 10
_WIDE_FROM = 300  # Surplus characters from which filling whole rows is the faster way.
_CHANGES = ((SUBSTITUTE, 1, 1), (INSERT, 0, 1), (DELETE, 1, 0))
_ORIGIN = (0, 0)

_Cell = tuple[int, int]


class TooManyAlignments(ValueError):
    """Two texts have more than `MAX_PATHS` cheapest alignments."""


class Span(NamedTuple):
    """A run of matches (M), a transposition (T), or a run of changes (S, I or D)."""

    kind: Literal["M", "T", "S", "I", "D"]
    start: int
    end: int
    target_start: int
    target_end: int


EDGE = Span("M", -1, -1, -1, -1)  # before the first span, and after the last
Following = dict[Span, list[Span]]  # for each span, those that can come next


def align(source: str, target: str, costs: SubstitutionCosts, *, every_path: bool) -> Following:
    """The spans of the cheapest paths, without the shared suffix."""
    every_path = every_path and abs(len(source) - len(target)) <= _MAX_GAP_FOR_EVERY_PATH
    paths = _CheapestPaths(source, target, costs, every_path)
    if every_path and paths.outnumber(MAX_PATHS):
        raise TooManyAlignments(f"The texts have more than {MAX_PATHS:,} cheapest alignments.")
    return paths.spans()


def _step_table(source: str, target: str, costs: SubstitutionCosts) -> StepTable:
    if not source or not target:
        return lambda i, j: 0
    # The tables need numpy, which is slow to import.
    from lawbench_core.metrics.edits.band_table import band_table
    from lawbench_core.metrics.edits.wide_table import wide_table

    is_wide = len(target) - len(source) >= max(_WIDE_FROM, len(source))
    return (wide_table if is_wide else band_table)(source, target, costs)


class _CheapestPaths:
    """The graph of cheapest steps, walked back from the last cell."""

    def __init__(self, source: str, target: str, costs: SubstitutionCosts, every_path: bool) -> None:
        # Equal characters always match, so every path runs straight through a shared suffix.
        suffix = Postfix.similarity(source, target)
        self._source = source[: len(source) - suffix]
        self._target = target[: len(target) - suffix]
        self._end = (len(self._source), len(self._target))
        self._every_path = every_path
        self._prefix = prefix = Prefix.similarity(self._source, self._target)
        self._table = _step_table(self._source[prefix:], self._target[prefix:], costs)

    def outnumber(self, limit: int) -> bool:
        """Whether there are more than `limit` paths."""
        ways = {self._end: 1}
        waiting = [(-self._end[0], -self._end[1])]
        total = 1
        while waiting and total <= limit:
            i, j = heappop(waiting)
            cell = (-i, -j)
            if min(cell) <= self._prefix:
                continue  # From here there is one way back.
            arriving, earlier = ways.pop(cell), self._cells_before(cell)
            total += arriving * (len(earlier) - 1)
            for before in earlier:
                if before not in ways:
                    heappush(waiting, (-before[0], -before[1]))
                ways[before] = ways.get(before, 0) + arriving
        return total > limit

    def spans(self) -> Following:
        """Walk span by span: most ties lie inside a run of changes and need not be told apart."""
        following: Following = {EDGE: []}
        waiting = [(EDGE, self._end)]
        while waiting:
            later, cell = waiting.pop()
            if cell == _ORIGIN:
                following[EDGE].append(later)
                continue
            for span in self._spans_into(cell, changes=later.kind in "MT"):
                if span not in following:
                    waiting.append((span, (span.start, span.target_start)))
                following.setdefault(span, []).append(later)
        return following

    def _spans_into(self, cell: _Cell, *, changes: bool) -> list[Span]:
        i, j = cell
        steps = self._steps(i, j)
        if steps == MATCH:
            start, target_start = self._matched_from(i, j)
            return [Span("M", start, i, target_start, j)]
        spans = []
        if steps & TRANSPOSE:
            start, target_start = self._transposed_from(i, j)
            spans.append(Span("T", start, i, target_start, j))
        if changes:
            # An insertion beside a deletion is dearer than a substitution, so a run that
            # covers characters on both sides always holds a substitution.
            spans += [
                Span("I" if start == i else "D" if target_start == j else "S", start, i, target_start, j)
                for start, target_start in self._starts_of_changes(cell)
            ]
        return spans

    def _starts_of_changes(self, end: _Cell) -> set[_Cell]:
        """The cells at which a run of changes that reaches `end` can have begun."""
        starts = set()
        seen = set()
        waiting = [end]
        while waiting:
            i, j = cell = waiting.pop()
            steps = self._steps(i, j)
            while steps == INSERT:  # The bulk of a very long target.
                j -= 1
                cell, steps = (i, j), self._steps(i, j)
            if cell in seen:
                continue
            seen.add(cell)
            if cell != end and (cell == _ORIGIN or steps & (MATCH | TRANSPOSE)):
                starts.add(cell)
            waiting += self._changed_from(i, j)
        return starts

    def _cells_before(self, cell: _Cell) -> list[_Cell]:
        i, j = cell
        steps = self._steps(i, j)
        if steps == MATCH:
            return [self._matched_from(i, j)]
        changed = self._changed_from(i, j)
        return [self._transposed_from(i, j), *changed] if steps & TRANSPOSE else changed

    def _changed_from(self, i: int, j: int) -> list[_Cell]:
        steps = self._steps(i, j)
        return [(i - up, j - back) for step, up, back in _CHANGES if steps & step]

    def _matched_from(self, i: int, j: int) -> _Cell:
        source, target = self._source, self._target
        while i and j and source[i - 1] == target[j - 1]:
            i, j = i - 1, j - 1
        return i, j

    def _transposed_from(self, i: int, j: int) -> _Cell:
        surplus: Counter[str] = Counter()
        while True:
            i, j = i - 1, j - 1
            for character, change in (self._source[i], 1), (self._target[j], -1):
                surplus[character] += change
                if not surplus[character]:
                    del surplus[character]
            if not surplus:
                return i, j

    def _steps(self, i: int, j: int) -> int:
        prefix = self._prefix
        if i > prefix and j > prefix:
            steps = self._table(i - prefix, j - prefix)
            return steps if self._every_path else steps & -steps
        # A path may leave the diagonal inside the shared prefix, where a cell costs |i - j|.
        if i and j and self._source[i - 1] == self._target[j - 1]:
            return MATCH
        return INSERT if j > i else DELETE if i > j else 0
