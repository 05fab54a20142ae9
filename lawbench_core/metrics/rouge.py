"""ROUGE over words, with the values of rouge_chinese 1.0.3."""

from collections.abc import Sequence
from itertools import chain, count, pairwise, repeat
from typing import Literal

from rapidfuzz.distance import LCSseq
from rouge_chinese import Rouge

from lawbench_core.metrics.sets import Overlap, set_overlap

EPSILON = 1e-8
MAX_TRACED_PAIRS = 400_000_000  # tracing the subsequence keeps one bit for each pair of words

_SENTENCES = Rouge()


def rouge_tokens(spaced: str) -> list[str]:
    """The tokens that rouge_chinese sees in jieba's words. A blank segment yields an empty one."""
    if "......" in spaced:
        segments = _SENTENCES.cut_sent(spaced)
    else:  # every other end of a sentence is a word by itself
        for stop in "。！？?":
            spaced = spaced.replace(f"{stop} ", f"{stop}\n ")
        segments = spaced.rstrip().split("\n")
    return list(chain.from_iterable([segment.split() or [""] for segment in segments if segment]))


def rouge_l(answer: Sequence[str], gold: Sequence[str], epsilon: float = EPSILON) -> Overlap:
    return Overlap(LCSseq.similarity(*_numbered(answer, gold)), len(answer), len(gold), epsilon)


def rouge_n(answer: Sequence[str], gold: Sequence[str], n: Literal[1, 2]) -> float:
    """Each n-gram counts once."""
    overlap = set_overlap(answer, gold) if n == 1 else set_overlap(pairwise(answer), pairwise(gold))
    return overlap._replace(epsilon=EPSILON).f1


def traced_rouge_l(
    answer: Sequence[str], gold: Sequence[str], epsilon: float = EPSILON
) -> tuple[Overlap, list[slice], list[slice]]:
    """With where one longest common subsequence lies on each side; nowhere if both sides are huge."""
    if len(answer) * len(gold) > MAX_TRACED_PAIRS:
        return rouge_l(answer, gold, epsilon), [], []
    steps = LCSseq.editops(*_numbered(answer, gold))
    blocks = steps.as_matching_blocks()[:-1]  # the last is empty
    return (
        Overlap((len(answer) + len(gold) - len(steps)) // 2, len(answer), len(gold), epsilon),
        [slice(block.a, block.a + block.size) for block in blocks],
        [slice(block.b, block.b + block.size) for block in blocks],
    )


def _numbered(answer: Sequence[str], gold: Sequence[str]) -> tuple[list[int], list[int]]:
    """rapidfuzz would compare words by their hashes, which differ from process to process."""
    numbers = dict(zip(gold, count(1)))
    return list(map(numbers.get, answer, repeat(0))), list(map(numbers.__getitem__, gold))
