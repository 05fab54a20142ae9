"""Counting the edits between two texts, and comparing an answer's edits with the gold's."""

from collections import Counter, defaultdict

from lawbench_core.metrics.edits.alignment import EDGE, align
from lawbench_core.metrics.edits.costs import SubstitutionCosts
from lawbench_core.metrics.edits.merging import Ahead, Edit, next_edits

_State = frozenset[Ahead]


def count_edits(
    source: str, target: str, costs: SubstitutionCosts, *, every_path: bool = True
) -> Counter[Edit]:
    """The edits that turn source into target, each counted once for each edit list that has it.

    Only the first cheapest alignment is used without `every_path`, or if the lengths differ by
    more than 10. Raises `TooManyAlignments` or `AlignmentTooLarge`.
    """
    following = align(source, target, costs, every_path=every_path)
    if all(len(later) == 1 for later in following.values()):  # as for most sentences
        edits, ahead = [], tuple(following[EDGE])
        while ahead:
            ((edit, ahead),) = next_edits(ahead, following, source, target)
            edits += [edit] if edit else []
        return Counter(sorted(edits))
    # The lists are counted, never listed. All paths that have made the same edits so far share a state.
    moves: dict[_State, dict[Edit | None, _State]] = {}
    start: _State = frozenset((span,) for span in following[EDGE])
    layers = [{start: 1}]  # each state's ways in, by the number of edits made
    while layers[-1]:
        reached: dict[_State, int] = defaultdict(int)
        for state, ways in layers[-1].items():
            if state not in moves:
                found: dict[Edit | None, set[Ahead]] = defaultdict(set)
                for ahead in state:
                    for edit, rest in next_edits(ahead, following, source, target):
                        found[edit].add(rest)
                moves[state] = {edit: frozenset(rests) for edit, rests in found.items()}
            for edit, later in moves[state].items():
                if edit:
                    reached[later] += ways
        layers.append(reached)
    counts: dict[Edit, int] = defaultdict(int)
    ways_out: dict[_State, int] = {}
    for layer in reversed(layers):
        for state, ways in layer.items():
            ways_out[state] = sum([ways_out[later] if edit else 1 for edit, later in moves[state].items()])
            for edit, later in moves[state].items():
                if edit:
                    counts[edit] += ways * ways_out[later]
    return Counter({edit: counts[edit] for edit in sorted(counts)})


def match_edits(answer: Counter[Edit], gold: Counter[Edit]) -> tuple[int, int, int]:
    """True positives, false positives and false negatives. A hit counts as often as in the gold."""
    hits = sum(count for edit, count in gold.items() if edit in answer)
    extra = sum(count for edit, count in answer.items() if edit not in gold)
    return hits, extra, gold.total() - hits


def f_half(tp: int, fp: int, fn: int) -> tuple[float, float, float]:
    """Precision, recall and F0.5, unrounded."""
    precision = tp / (tp + fp) if fp else 1.0
    recall = tp / (tp + fn) if fn else 1.0
    if not precision + recall:
        return precision, recall, 0.0
    return precision, recall, 1.25 * precision * recall / (0.25 * precision + recall)
