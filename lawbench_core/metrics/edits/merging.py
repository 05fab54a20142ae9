"""From the spans of the alignments to their edits."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from lawbench_core.metrics.edits.alignment import EDGE, Following, Span
from lawbench_core.metrics.edits.punctuation import MERGE_PUNCTUATION

_MOVES = {"DMI", "DTI", "IMD", "ITD"}


class Edit(NamedTuple):
    """Put `replacement` in the place of `source[start:end]`."""

    start: int
    end: int
    replacement: str


Ahead = tuple[Span, ...]  # the next span of a path, and the one after if that is already settled


def next_edits(
    ahead: Ahead, following: Following, source: str, target: str
) -> Iterator[tuple[Edit | None, Ahead]]:
    """Each edit that can come next, with what then lies ahead. None ends a path.

    Three neighbours that swap or move some text are one transposition.
    """
    waiting = [ahead]
    while waiting:
        first, *settled = waiting.pop()
        if first is EDGE:
            yield None, ()
            continue
        ways: list[tuple[Span, Ahead]] = []
        for second in settled or following[first]:
            if first.kind in "MT" or second is EDGE:
                ways.append((first, (second,)))
                continue
            for third in following[second]:
                if _is_reordering(first, second, third, source, target):
                    fused = Span("T", first.start, third.end, first.target_start, third.target_end)
                    ways += [(fused, (later,)) for later in following[third]]
                else:
                    ways.append((first, (second, third)))
        for span, rest in ways:
            if edit := _edit(span, source, target):
                yield edit, rest
            else:
                waiting.append(rest)


def _edit(span: Span, source: str, target: str) -> Edit | None:
    old, new = _texts(span, source, target)
    if old == new:
        return None
    if span.kind != "S":
        return Edit(span.start, span.end, new)
    prefix = Prefix.similarity(old, new)
    suffix = Postfix.similarity(old[prefix:], new[prefix:])
    return Edit(span.start + prefix, span.end - suffix, new[prefix : len(new) - suffix])


def _is_reordering(first: Span, second: Span, third: Span, source: str, target: str) -> bool:
    pattern = first.kind + second.kind + third.kind
    if pattern != "SMS" and pattern not in _MOVES:
        return False
    (old, new), (last_old, last_new) = _texts(first, source, target), _texts(third, source, target)
    if pattern == "SMS":
        return _is_swap(old, new, last_old, last_new)
    return _is_move(old or last_old, new or last_new)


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
