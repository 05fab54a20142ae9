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
    return Counter(_counting(text))


def _counting(text: str) -> str:
    """Letters and digits, in lower case."""
    text = text.lower()
    return text if text.isalpha() else "".join([c for c in text if c.isalpha() or c.isdigit()])


def character_overlap(answer: str, gold: str) -> Overlap:
    answer, gold = _counting(answer), _counting(gold)
    if answer == gold:
        return Overlap(len(gold), len(gold), len(gold))
    return Overlap((Counter(answer) & Counter(gold)).total(), len(answer), len(gold))


def character_f1(answer: str, gold: str) -> float:
    return character_f1s([answer], [gold])[0][0]


def character_f1s(answers: Iterable[str], golds: Iterable[str]) -> list[list[float]]:
    """A row for each gold, a column for each answer. Each text is counted once, however many it meets."""
    columns = [_occurrences(answer) for answer in answers]
    return [
        [Overlap(len(row & column), len(column), len(row)).f1 if row or column else 1.0 for column in columns]
        for row in map(_occurrences, golds)
    ]


def _occurrences(text: str) -> set[tuple[str, int]]:
    """A multiset as a set: the first 甲, the second 甲, and so on."""
    return {(character, nth) for character, count in counted_characters(text).items() for nth in range(count)}
