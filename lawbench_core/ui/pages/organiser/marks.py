"""Answers as the organiser sees them, and the ways to mark one: a number, ticked criteria, or the judge."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lawbench_core import catalog, scoring
from lawbench_core.catalog.hooks import Marking
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import JUDGE, Example, Message
from lawbench_core.studies import changes, collection, grading, lookup
from lawbench_core.studies.assessing import Assessor
from lawbench_core.studies.records import Item, Participant, Response, Study
from lawbench_core.ui.pages.organiser.frame import StudyInPath


@dataclass(frozen=True)
class Answer:
    study: Study
    item: Item
    who: Participant
    response: Response

    @property
    def path(self) -> str:
        return f"/organiser/studies/{self.study.id}/items/{self.item.number}/answers/{self.who.number}"

    @cached_property
    def value(self) -> float | None:
        return grading.value_of(self.item, self.response)

    @property
    def given_mark(self) -> float | None:
        return grading.given_mark(self.item, self.response)

    @property
    def has_criteria(self) -> bool:
        return catalog.marking_of(self.item.example.task) is not None and self.response.kind == "answer"

    @property
    def waiting(self) -> bool:
        """Whether it has no score until someone marks it."""
        unmarked = grading.by_hand(self.item) and self.response.mark is None
        return unmarked and self.response.kind == "answer" and bool(self.response.answer.strip())

    @property
    def marking(self) -> Marking:
        return grading.marking_of(self.item)

    @property
    def overridden(self) -> bool:
        return grading.is_overridden(self.item, self.response)

    @property
    def by_judge(self) -> bool:
        sheet = self.sheet() if self.response.mark_detail else None
        return bool(sheet and sheet.judged and not sheet.ticked and not self.overridden)

    def sheet(self, marks: object = None) -> Any:
        """With the stored marks, unless others are given."""
        if not self.has_criteria:
            return None
        return self.marking.sheet(self.item.example, self.response.answer, marks or self.response.mark_detail)

    def with_form(self, form: Mapping[str, object]) -> object:
        return self.marking.with_form(self.item.example, self.response.mark_detail, form)


def answers_to(study: Study, *items: int, participant: int | None = None) -> list[Answer]:
    """In the order of joining."""
    found = collection.collect(study.id, *items, participant=participant)
    people = {person.number: person for person in found.participants}
    study = found.study
    return [Answer(study, study.items[r.item], people[r.participant], r) for r in found.responses]


def answer_of(study: StudyInPath, item: int, participant: int) -> Answer:
    for answer in answers_to(study, lookup.item(study, item).number, participant=participant):
        return answer
    raise lookup.NotFound("studies.no_response")


def twins(answer: Answer) -> list[Answer]:
    """The other answers to the item that say the same, and have no mark of their own."""
    say_the_same = Assessor().say_the_same
    return [
        other
        for other in answers_to(answer.study, answer.item.number)
        if other.who != answer.who and other.response.kind == "answer" and other.response.mark is None
        if say_the_same(answer.item, answer.response.answer, other.response.answer)
    ]


def next_waiting(answer: Answer) -> Answer | None:
    others = answers_to(answer.study, answer.item.number) if grading.by_hand(answer.item) else []
    waiting = [other for other in others if other.waiting and other.who != answer.who]
    return min(waiting, key=lambda other: other.who.number < answer.who.number, default=None)


def give_points(answer: Answer, typed: str, *, to_twins: bool = False) -> None:
    """Of the item's own points. With nothing typed, the scorer's value counts again."""
    most = answer.item.example.points
    try:
        points = float(typed) if typed else None
    except ValueError:
        points = -1
    if points is not None and not 0 <= points <= most:
        raise InputError("organiser.answer.bad_points", typed=excerpt(typed), most=most)
    value = None if points is None else points / most
    if to_twins and answer.response.kind == "answer":
        changes.accept(answer.study.id, answer.item.number, answer.response.answer, value)
        if answer.response.mark is None:
            return
    _store(answer, value, answer.response.mark_detail)


def tick(answer: Answer, form: Mapping[str, object]) -> None:
    _store_marks(answer, answer.with_form(form))


def valid_ticks(answer: Answer, form: Mapping[str, object]) -> object:
    """What can be kept of a marking form that was refused."""
    kept = {}
    for name, value in form.items():
        with suppress(InputError):
            answer.with_form({name: value})
            kept[name] = value
    with suppress(InputError):
        return answer.with_form(kept)
    return None


def ask_judge(answer: Answer) -> None:
    """The organiser's own ticks and total still count, also those given while the judge was thinking."""
    if not answer.has_criteria:
        raise InputError("organiser.answer.no_criteria")
    example = answer.item.example
    score = scoring.score_example(example, answer.response.answer, JUDGE)
    if score.value is None:
        raise InputError("organiser.answer.judge_failed", cause=next(iter(score.notes), score.summary or ""))
    latest = answer_of(answer.study, answer.item.number, answer.who.number)
    require_attempt(latest, str(answer.response.attempt))
    if latest.item.example != example:
        raise InputError("organiser.answer.key_changed")
    marks = latest.marking.with_judge(example, latest.response.mark_detail, score)
    if latest.overridden:
        return _store(latest, latest.response.mark, marks)
    _store_marks(latest, marks)


def require_attempt(answer: Answer, seen: str) -> None:
    if seen and seen != str(answer.response.attempt):
        raise InputError("organiser.answer.changed")


def judge_agreement(answers: Iterable[Answer]) -> list[Message]:
    marked: dict[Marking, list[tuple[Example, str, object]]] = {}
    for answer in answers:
        if answer.has_criteria and (marks := answer.response.mark_detail):
            marked.setdefault(answer.marking, []).append((answer.item.example, answer.response.answer, marks))
    return [sentence for marking, own in marked.items() for sentence in marking.judge_agreement(own)]


def _store_marks(answer: Answer, marks: object) -> None:
    _store(answer, grading.by_ticks(answer.item, answer.response.answer, marks), marks)


def _store(answer: Answer, mark: float | None, detail: object = None) -> None:
    changes.mark(
        answer.study.id, answer.who.number, answer.item.number, mark, detail, answer.item.example.gold
    )
