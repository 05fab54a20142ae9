"""The judge's marks and a person's for one answer, as a class keeps them beside its mark."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from lawbench_core.data import packs
from lawbench_core.data.rubric_format import Rubric
from lawbench_core.resources import ASSETS
from lawbench_core.schema import Example, Score
from lawbench_core.store import clock
from lawbench_core.suites.rubric import deal_verdicts, grading
from lawbench_core.suites.rubric.agreement import GradedTwice
from lawbench_core.suites.rubric.deal_points import fields
from lawbench_core.suites.rubric.marks import Marks, from_json, to_json
from lawbench_core.suites.rubric.rubrics import from_gold

SAMPLE_GRADER = "model-labelled"


@dataclass(frozen=True)
class Graders:
    judge: Marks | None = None
    person: Marks | None = None
    history: tuple[tuple[str, Marks | None], ...] = ()  # when the person's marks changed, and from what

    @classmethod
    def of(cls, example: Example, document: object) -> "Graders":
        """With no document, nobody has graded."""
        rubric = from_gold(example.gold)
        given = document if isinstance(document, Mapping) else {}

        def read(marks: object) -> Marks | None:
            return None if marks is None else from_json(rubric, marks, in_part=True)

        history = tuple((str(at), read(before)) for at, before in given.get("history", ()))
        return cls(read(given.get("judge")), read(given.get("person")), history)

    def to_json(self) -> dict[str, object]:
        marks = {"judge": self.judge and to_json(self.judge), "person": self.person and to_json(self.person)}
        history = [[at, before and to_json(before)] for at, before in self.history]
        return {**marks, "history": history} if history else {**marks}

    def with_person(self, new: Marks | None) -> "Graders":
        """The change is recorded. With None, the judge's marks count again."""
        if new == self.person:
            return self
        return Graders(
            self.judge, new, (*self.history, (clock.now().isoformat(timespec="seconds"), self.person))
        )

    @property
    def marks(self) -> Marks | None:
        """A person's marks override the judge's."""
        return self.person or self.judge

    def score(self, example: Example, answer: str, *, explain: bool = False) -> Score:
        return grading.score_marks(example, answer, self.marks, explain=explain)

    def with_score(self, example: Example, score: Score) -> "Graders":
        """With the marks of a score under the reading "judge". Those already here stay if they are fuller."""
        return self.with_judge(from_json(from_gold(example.gold), score.read) if score.read else None)

    def with_judge(self, new: Marks | None) -> "Graders":
        if not new or not new.judge or (self.judge and len(new.ungraded) > len(self.judge.ungraded)):
            return self
        return replace(self, judge=new)

    def twice(self, example: Example, answer: str) -> list[GradedTwice]:
        """For `agreement`: one entry if both have graded, else none."""
        if self.judge is None or self.person is None:
            return []
        rubric, judge, person = from_gold(example.gold), self.judge, self.person
        if example.task == fields.TASK.id:  # what code settled says nothing of the judge
            waiting = {point.field.id for point in deal_verdicts.points(example, answer) if not point.settled}
            if not waiting:
                return []
            rubric = Rubric(tuple(criterion for criterion in rubric.criteria if criterion.id in waiting))
            judge = replace(judge, awarded=dict.fromkeys(waiting.intersection(judge.awarded), 1))
            person = replace(person, awarded=dict.fromkeys(waiting.intersection(person.awarded), 1))
        return [GradedTwice(rubric, answer, judge, person)]


def of_sample(example: Example, sample: str) -> object:
    """The starter pack's sample answers come with marks that a model gave them."""
    given = _sample_marks().get(sample, {}).get(example.item.own) if example.split == packs.STARTER else None
    if given is None:
        return None
    return Graders(replace(from_json(from_gold(example.gold), given), judge=SAMPLE_GRADER)).to_json()


@cache
def _sample_marks() -> Any:
    return json.loads((ASSETS / "rubric" / "sample_marks.json").read_bytes())
