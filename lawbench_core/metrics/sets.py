"""Precision, recall and F over sets and multisets."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Overlap(NamedTuple):
    """How much two sides share. `epsilon` is what some scorers add to the denominator of F."""

    shared: float
    answered: int
    expected: int
    epsilon: float = 0.0

    @property
    def precision(self) -> float:
        return self.shared / self.answered if self.answered else 0.0

    @property
    def recall(self) -> float:
        return self.shared / self.expected if self.expected else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall + self.epsilon) if self.shared else 0.0


def set_overlap(answer: Iterable[Hashable], gold: Iterable[Hashable]) -> Overlap:
    answered, expected = set(answer), set(gold)
    return Overlap(len(answered & expected), len(answered), len(expected))


def counted_characters(text: str) -> Counter[str]:
    """Letters and digits, in lower case."""
    return Counter({c: n for c, n in Counter(text.lower()).items() if c.isalpha() or c.isdigit()})


def character_overlap(answer: str, gold: str) -> Overlap:
    answered, expected = counted_characters(answer), counted_characters(gold)
    return Overlap((answered & expected).total(), answered.total(), expected.total())


def character_f1(answer: str, gold: str) -> float:
    overlap = character_overlap(answer, gold)
    return overlap.f1 if overlap.answered or overlap.expected else 1.0
