"""Counting the edits between two texts, and comparing an answer's edits with the gold's."""

from collections import Counter

from lawbench_core.metrics.edits.alignment import align
from lawbench_core.metrics.edits.costs import SubstitutionCosts
from lawbench_core.metrics.edits.merging import Edit, merge_spans


def count_edits(
    source: str, target: str, costs: SubstitutionCosts, *, every_path: bool = True
) -> Counter[Edit]:
    """The edits that turn source into target, each counted once for each edit list that has it.

    Only the first cheapest alignment is used without `every_path`, or if the lengths differ by
    more than 10. Raises `TooManyAlignments` or `AlignmentTooLarge`.
    """
    edit_lists = set()
    shared: dict[Edit, Edit] = {}  # The lists mostly hold the same edits: store each once.
    for spans in align(source, target, costs, every_path=every_path):
        edits = merge_spans(spans, source, target)
        edit_lists.add(tuple([shared.setdefault(edit, edit) for edit in edits]))
    counts = Counter(edit for edit_list in edit_lists for edit in edit_list)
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
