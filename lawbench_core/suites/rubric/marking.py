"""Marking by hand: the sheet that rubric/marking.html draws, and the marks that its form gives."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from lawbench_core.data.rubric_format import Criterion, Rubric, as_gold
from lawbench_core.errors import InputError
from lawbench_core.schema import Example, Message, Passage, Score
from lawbench_core.suites.rubric import agreement, arithmetic, deal_verdicts, grading, marks, mending
from lawbench_core.suites.rubric.deal_points import fields
from lawbench_core.suites.rubric.marks import Finding, Marks
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import from_gold
from lawbench_core.wording import message

_TRANSLATED = (
    "litigation",
    "transactional",
    "Document Review & Analysis",
    "Due Diligence",
    "Risk Assessment & Compliance",
    "Transcript Analysis",
    "Case Analysis",
    "Drafting",
    "Deal Points",
)


@dataclass(frozen=True)
class Sheet:
    example: Example
    answer: str
    rubric: Rubric
    graders: Graders
    marks: Marks  # those that count; blank if nobody has graded
    score: Score
    tally: arithmetic.Tally

    @property
    def points(self) -> list[deal_verdicts.Point]:
        """For deal points, which are drawn in place of the criteria."""
        is_deal = self.example.task == fields.TASK.id
        return deal_verdicts.points(self.example, self.answer, self.graders.marks) if is_deal else []

    def verdict(self, criterion: Criterion, given: Marks | None = None) -> str:
        return grading.verdict(criterion, given or self.marks)

    def findings(self, rule_id: str) -> list[Finding]:
        return [finding for finding in self._findings if finding.id == rule_id]

    @property
    def _findings(self) -> tuple[Finding, ...]:
        return self.graders.judge.findings if self.graders.judge else ()

    @property
    def passage(self) -> Passage:
        return grading.highlighted(self.answer, self._findings)

    @property
    def words(self) -> int:
        return arithmetic.count_words(self.answer)

    @property
    def citations(self) -> list[tuple[str, Message, str]]:
        return grading.checked_citations(self.example, self.answer)

    @property
    def agreement(self) -> list[Message]:
        return agreement.sentences(agreement.agreement(self.graders.twice(self.example, self.answer)))

    @property
    def judged(self) -> bool:
        return self.graders.judge is not None

    @property
    def ticked(self) -> bool:
        return self.graders.person is not None

    @property
    def judged_json(self) -> str:
        """For a page that keeps nothing on the server."""
        judge = self.graders.judge
        return json.dumps(judge and marks.to_json(replace(judge, findings=(), replies=())))


def sheet(example: Example, answer: str, graders: object = None) -> Sheet:
    """`graders` is a Graders or its JSON."""
    rubric = from_gold(example.gold)
    graders = graders if isinstance(graders, Graders) else Graders.of(example, graders)
    counted = graders.marks or Marks()
    sums = arithmetic.tally(rubric, counted, answer)
    return Sheet(example, answer, rubric, graders, counted, graders.score(example, answer), sums)


def with_form(example: Example, given: object, form: Mapping[str, object]) -> object:
    """The marks, with a person's from the sheet's form."""
    ticks = marks.from_form(from_gold(example.gold), form, in_part=example.task != fields.TASK.id)
    return replace(Graders.of(example, given), person=ticks).to_json()


def with_judge(example: Example, given: object, score: Score) -> object:
    """The marks, with those of a score under the reading "judge"."""
    return Graders.of(example, given).with_score(example, score).to_json()


def can_mend(example: Example) -> bool:
    return example.task != fields.TASK.id and rubric_of(example) is not None


def mended(example: Example, form: Mapping[str, object]) -> str:
    """The gold with the key points of rubric/marking.html's `editor`."""
    return as_gold(mending.from_form(from_gold(example.gold), form))


def carried_over(marked_by: Example, example: Example, given: object) -> object:
    """Marks that were given by one set of key points, for the mended ones."""
    old, new = from_gold(marked_by.gold), from_gold(example.gold)
    graders = Graders.of(marked_by, given)
    judge, person = (own and mending.carried_over(own, old, new) for own in (graders.judge, graders.person))
    return Graders(judge, person).to_json()


def judge_agreement(answers: Iterable[tuple[Example, str, object]]) -> list[Message]:
    """Over answers with their marks."""
    twice = (Graders.of(example, given).twice(example, text) for example, text, given in answers)
    return agreement.sentences(agreement.agreement(entry for entries in twice for entry in entries))


def rubric_of(example: Example) -> Rubric | None:
    with suppress(InputError):
        return from_gold(example.gold)
    return None


def grouped(rubric: Rubric) -> list[tuple[str, list[Criterion]]]:
    def heading(criterion: Criterion) -> str:
        return " · ".join(filter(None, (criterion.section, criterion.group)))

    return [(title, list(members)) for title, members in groupby(rubric.criteria, heading)]


def area_name(area: str) -> Message:
    """Of a practice area or a task type. The starter pack's have a text in both languages."""
    if area in _TRANSLATED:
        return message("rubric.area." + area.lower().replace(" & ", " ").replace(" ", "_"))
    return message("rubric.named", name=area) if area else message("rubric.unsorted")
