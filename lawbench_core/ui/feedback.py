"""What follows an answer, for Learn and the playground. components/feedback.html draws it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from lawbench_core import access, catalog, scoring
from lawbench_core.schema import Example, Language, Mark, Message, Score
from lawbench_core.ui import questions, scorecards, standing

# The book is imported by the first feedback, and not when the app starts.
if TYPE_CHECKING:
    from lawbench_core.law.lesson import Lesson


@dataclass(frozen=True)
class Feedback:
    example: Example
    answer: str
    marks: scorecards.Marks | None  # None where the gold was asked for without an answer
    choices: dict[str, Mark]  # where the answer is tapped: the choices that were made or are right
    sheet: object  # to tick, where the task is marked by hand

    @property
    def score(self) -> Score | None:
        return self.marks.score if self.marks else None

    @property
    def standing(self) -> Message | None:
        return standing.sentence(self.example, self.score)

    @property
    def ceiling(self) -> Message | None:
        """Why no text earns full marks."""
        return catalog.suite_of(self.example.task).ceiling(self.example)


def of(example: Example, answer: str, marks: scorecards.Marks | None) -> Feedback:
    access.require_open(example)
    score = marks.score if marks else None
    return Feedback(
        example,
        answer,
        marks,
        questions.marked_choices(example, score),
        scorecards.sheet(example, answer, score) if score else None,
    )


def lesson(example: Example, answer: str) -> "Lesson | None":
    """It may have to download a law, so a page asks for it after the score."""
    from lawbench_core.law import lesson

    access.require_open(example)
    # Scoring again can be costly, and tells nothing where the item has no law to set the answer against.
    free = scorecards.usual_readings(example.task)
    needed = free and answer.strip() and catalog.suite_of(example.task).grounds(example, None)
    # The most lenient reading has what was meant: the official one finds 盗窃 inside a longer charge.
    score = scoring.score_example(example, answer, free[-1], explain=False) if needed else None
    return scoring.apart_if_costly(lesson.lesson, example, answer, score)


def link(language: Language, path: str, **query: str | None) -> str:
    """From a page at the top of the site, for markup that is drawn without a request."""
    return f".{path}?" + urlencode(
        {name: value for name, value in query.items() if value} | {"lang": language}
    )
