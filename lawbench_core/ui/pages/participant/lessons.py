"""The law in a participant's feedback. Nobody waits for a download: the server gets the book as it starts."""

from dataclasses import replace

from lawbench_core import scoring
from lawbench_core.law import book
from lawbench_core.law.lesson import Lesson, lesson
from lawbench_core.schema import Example, Score


def at_hand(example: Example, answer: str, score: Score | None) -> Lesson | None:
    """For an item whose gold may be shown. How to get the book is no student's concern."""
    found = scoring.apart_if_costly(_without_fetching, example, answer, score)
    found = found and replace(found, missing=None)
    return None if found == Lesson() else found


def _without_fetching(example: Example, answer: str, score: Score | None) -> Lesson | None:
    with book.at_hand():
        return lesson(example, answer, score)
