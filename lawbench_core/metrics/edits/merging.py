"""From the spans of one alignment to its edits."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from lawbench_core.metrics.edits.alignment import Span
from lawbench_core.metrics.edits.punctuation import MERGE_PUNCTUATION

_MOVES = {"DMI", "DTI", "IMD", "ITD"}


class Edit(NamedTuple):
    """Put `replacement` in the place of `source[start:end]`."""

    start: int
    end: int
    replacement: str


def merge_spans(spans: list[Span], source: str, target: str) -> Iterator[Edit]:
    """The edits of one alignment, from left to right."""
    for kind, start, end, target_start, target_end in _fuse_reorderings(spans, source, target):
        if kind == "M":
            continue
        old, new = source[start:end], target[target_start:target_end]
        if old == new:
            continue
        if kind == "S":
            prefix = Prefix.similarity(old, new)
            suffix = Postfix.similarity(old[prefix:], new[prefix:])
            start, end, new = start + prefix, end - suffix, new[prefix : len(new) - suffix]
        yield Edit(start, end, new)


def _fuse_reorderings(spans: list[Span], source: str, target: str) -> Iterator[Span]:
    """Make one transposition of three neighbours that swap or move some text."""
    kinds = "".join([span.kind for span in spans])
    position = 0
    while position < len(spans):
        span, pattern = spans[position], kinds[position : position + 3]
        position += 1
        if pattern == "SMS" or pattern in _MOVES:
            last = spans[position + 1]
            old, new = _texts(span, source, target)
            last_old, last_new = _texts(last, source, target)
            if (
                _is_swap(old, new, last_old, last_new)
                if pattern == "SMS"
                else _is_move(old or last_old, new or last_new)
            ):
                span = Span("T", span.start, last.end, span.target_start, last.target_end)
                position += 2
        yield span


def _texts(span: Span, source: str, target: str) -> tuple[str, str]:
    return source[span.start : span.end], target[span.target_start : span.target_end]


def _is_swap(old: str, new: str, last_old: str, last_new: str) -> bool:
    if min(len(old), len(new), len(last_old), len(last_new)) == 1:
        return old == last_new and new == last_old
    return _nearly_equal(old, last_new) and _nearly_equal(new, last_old)


def _is_move(deleted: str, inserted: str) -> bool:
    if deleted in MERGE_PUNCTUATION or inserted in MERGE_PUNCTUATION:
        return False
    if min(len(deleted), len(inserted)) == 1:
        return deleted == inserted
    is_rotation = len(deleted) == len(inserted) and inserted in deleted * 2
    return is_rotation or _nearly_equal(deleted, inserted)


def _nearly_equal(one: str, other: str) -> bool:
    return Levenshtein.distance(one, other, score_cutoff=1) <= 1
