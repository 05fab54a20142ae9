"""Every response of a study with what it earned, and whom the exclusion rules leave out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from lawbench_core import catalog
from lawbench_core.answers.setups import OPEN_BOOK
from lawbench_core.errors import InputError, excerpt
from lawbench_core.studies import collection, grading
from lawbench_core.studies.collection import Collected
from lawbench_core.studies.definition import study_readings
from lawbench_core.studies.records import Item, Response, Study
from lawbench_core.studies.selection import reading_for


class Outcome(NamedTuple):
    """A task's score is the sum of `earned` over the sum of `possible`."""

    status: Literal["scored", "abstained", "dont_know", "skipped", "ungraded"]
    value: float | None = None
    earned: float = 0.0
    possible: float = 0.0
    choice: str = ""  # what was read, for a closed shape


@dataclass(frozen=True)
class Graded:
    collected: Collected
    reading: str
    outcomes: tuple[tuple[Response, Outcome], ...]  # of last attempts, whatever the item or person
    excluded: Mapping[int, list[grading.Reason]]

    @property
    def study(self) -> Study:
        return self.collected.study

    @cached_property
    def counted(self) -> list[tuple[Response, Outcome]]:
        """Responses to main items that are not dropped, by people who are not excluded."""
        items = {item.number for item in self.study.counted_items}
        return [(r, o) for r, o in self.outcomes if r.item in items and r.participant not in self.excluded]


def grade_study(study_id: str, reading: str | None = None) -> Graded:
    collected = collection.collect(study_id)
    study, by_person = collected.study, defaultdict(list)
    grader = Grader(study, reading)
    for response in collected.responses:
        by_person[response.participant].append(response)
    broken = {p.number: grading.exclusions(study, p, by_person[p.number]) for p in collected.participants}
    outcomes = tuple((response, grader.outcome(response)) for response in collected.responses)
    return Graded(collected, grader.reading, outcomes, {n: rules for n, rules in broken.items() if rules})


class Grader:
    """Scores each distinct answer to an item once."""

    def __init__(self, study: Study, reading: str | None = None) -> None:
        if reading and reading not in study_readings():
            raise InputError(
                "reports.unknown_reading", reading=excerpt(reading), known=", ".join(study_readings())
            )
        self.study, self.reading = study, reading or study.definition.reading
        self._known: dict[tuple[object, ...], Outcome] = {}

    def outcome(self, response: Response) -> Outcome:
        key = (response.item, response.kind, response.answer, response.mark)
        if key not in self._known:
            self._known[key] = self._grade(self.study.items[response.item], response)
        return self._known[key]

    def of_text(self, item: Item, text: str) -> Outcome:
        """A model's answer goes the same way as a person's."""
        return self.outcome(Response(0, item.number, "answer", text))

    def _grade(self, item: Item, response: Response) -> Outcome:
        try:
            # A check is read as the exclusion rules read it.
            score = grading.grade(item, response, None if item.role == "check" else self.reading)
        except InputError:
            return Outcome("ungraded")
        if score is None:
            return Outcome("skipped")
        if score.value is None:
            return Outcome("ungraded")
        unknown = response.kind == "dont_know"
        pooling = catalog.get_task(item.example.task).pooling
        earned, possible = pooling.share(score, unknown or grading.given_mark(item, response) is not None)
        earned, possible = earned * item.example.points, possible * item.example.points
        if unknown:
            return Outcome("dont_know", score.value, earned, possible)
        status: Literal["scored", "abstained"] = "abstained" if score.status == "abstained" else "scored"
        return Outcome(status, score.value, earned, possible, grading.choice(item.example, score))


def basis(study: Study, reading: str) -> tuple[str, str]:
    """The splits or packs that a study's scores rest on, and their readings. Every export names both.

    An open book is named with the readings.
    """
    book = [OPEN_BOOK] * study.definition.open_book
    main = [item for item in study.items if item.role == "main"]
    readings = {"marks" if grading.by_hand(i) else reading_for(i.example.task, reading) for i in main}
    return "+".join(sorted({item.example.split for item in main})), "+".join(sorted(readings) + book)
