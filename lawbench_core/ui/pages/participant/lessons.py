"""The law in a participant's feedback. Laws are fetched in the background, so nobody waits for a download."""

from dataclasses import replace

from lawbench_core import scoring, settings
from lawbench_core.law import book
from lawbench_core.law.lesson import Lesson, lesson
from lawbench_core.schema import Example, Score
from lawbench_core.ui.jobs import Jobs

RETRY_SECONDS = 300

_fetching = Jobs[object](in_turn=True, remembered=1_000)


def prepare(example: Example) -> None:
    """While someone answers an item, the law of its gold arrives."""
    _fetch(example, "", None)


def at_hand(example: Example, answer: str, score: Score | None) -> Lesson | None:
    """For an item whose gold may be shown. How to get the book is no student's concern."""
    found = scoring.apart_if_costly(_without_fetching, example, answer, score)
    if found and found.missing:
        _fetch(example, answer, score)
        found = replace(found, missing=None)
    return None if found == Lesson() else found


def _without_fetching(example: Example, answer: str, score: Score | None) -> Lesson | None:
    with book.at_hand():
        return lesson(example, answer, score)


def _fetch(example: Example, answer: str, score: Score | None) -> None:
    if not settings.offline() or settings.mirror():
        key = settings.home(), example.id, bool(answer)
        _fetching.start(key, lambda progress: lesson(example, answer, score), RETRY_SECONDS)
