"""Every response of a study with what it earned, and whom the exclusion rules leave out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from lawbench_core import scoring
from lawbench_core.errors import InputError, excerpt
from lawbench_core.results.setups import OPEN_BOOK
from lawbench_core.studies import assessing, collection, grading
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
    scorer: str = ""  # its version, unless a person gave the value
    doubtful: bool = False
    marked: bool = False  # whether the organiser gave the value


@dataclass(frozen=True)
class Graded:
    collected: Collected
    reading: str
    outcomes: tuple[tuple[Response, Outcome], ...]  # of last attempts, whatever the item or person
    excluded: Mapping[int, list[grading.Reason]]

    @property
    def study(self) -> Study:
        return self.collected.study

    @property
    def earlier_scorers(self) -> list[str]:
        """The versions behind counted marks, where today's scorer is another."""
        used = {(self.study.items[r.item].example.task, o.scorer) for r, o in self.counted if o.scorer}
        today = {task: scoring.scorer_version(task, reading_for(task, self.reading)) for task, _ in used}
        return sorted({scorer for task, scorer in used if scorer != today[task]})

    @cached_property
    def by_person(self) -> Mapping[int, list[tuple[Response, Outcome]]]:
        """Responses to main items that are not dropped, those of excluded people too."""
        found = defaultdict(list)
        for response, outcome in self.outcomes:
            if response.item in self.study.counted:
                found[response.participant].append((response, outcome))
        return found

    @cached_property
    def counted(self) -> list[tuple[Response, Outcome]]:
        """Those of `by_person` whom no rule excludes."""
        return [own for person, each in self.by_person.items() if person not in self.excluded for own in each]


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
    """People's stored marks. Today's scorer takes models' answers, and people's under another reading."""

    def __init__(self, study: Study, reading: str | None = None) -> None:
        if reading and reading not in study_readings():
            raise InputError(
                "reports.unknown_reading", reading=excerpt(reading), known=", ".join(study_readings())
            )
        self.study, self.reading = study, reading or study.definition.reading
        self._assessor = assessing.Assessor()
        # A check is read as the exclusion rules read it.
        self._items = [
            item
            if item.role == "check" or self.reading == study.definition.reading
            else replace(item, reading=reading_for(item.example.task, self.reading))
            for item in study.items
        ]

    def outcome(self, response: Response) -> Outcome:
        item = self._items[response.item]
        is_stored = item.reading == self.study.items[response.item].reading
        rescored = None if is_stored else self._assessor.grade(item, response.answer)
        if (grade := grading.earned(item, response, rescored)) is None:
            return Outcome("skipped")
        if grade.value is None:
            return Outcome("ungraded")
        shares = grade.earned * item.example.points, grade.possible * item.example.points
        marked = grading.given_mark(item, response) is not None
        if response.kind == "dont_know":
            return Outcome("dont_know", grade.value, *shares, marked=marked)
        status: Literal["scored", "abstained"] = "abstained" if grade.status == "abstained" else "scored"
        scorer = "" if marked else grade.scorer
        doubtful = grade.doubtful and not self.study.definition.simulated
        return Outcome(status, grade.value, *shares, grade.choice, scorer, doubtful, marked)

    def of_text(self, item: Item, text: str) -> Outcome:
        """A model's answer goes the same way as a person's."""
        response = Response(0, item.number, "answer", text)
        return self.outcome(
            replace(response, record=self._assessor.completed(self._items[item.number], response))
        )


def basis(study: Study, reading: str) -> tuple[str, str]:
    """The splits or packs that a study's scores rest on, and their readings. Every export names both.

    An open book is named with the readings.
    """
    book = [OPEN_BOOK] * study.definition.open_book
    main = [item for item in study.items if item.role == "main"]
    readings = {"marks" if grading.by_hand(i) else reading_for(i.example.task, reading) for i in main}
    return "+".join(sorted({item.example.split for item in main})), "+".join(sorted(readings) + book)
