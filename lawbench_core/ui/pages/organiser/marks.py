"""Answers as the organiser sees them, and the ways to mark one: a number, ticked criteria, or the judge."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from lawbench_core import scoring
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Message, Score
from lawbench_core.studies import grading
from lawbench_core.studies.records import Item, Participant, Response, Study
from lawbench_core.suites.rubric import agreement, rubrics
from lawbench_core.suites.rubric import marks as rubric_marks
from lawbench_core.suites.rubric.overrides import Graders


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
    def score(self) -> Score | None:
        return grading.grade(self.item, self.response)

    @property
    def has_criteria(self) -> bool:
        return grading.by_hand(self.item) and self.response.kind == "answer"

    @property
    def waiting(self) -> bool:
        """Whether it has no score until someone marks it."""
        return self.has_criteria and self.response.mark is None and bool(self.response.answer.strip())

    @property
    def graders(self) -> Graders:
        return Graders.from_json(rubrics.from_gold(self.item.example.gold), self.response.mark_detail)


def item_of(study: Study, number: int) -> Item:
    from lawbench_core.studies.lookup import NotFound

    if not 0 <= number < len(study.items):
        raise NotFound("core.unknown_item", item=excerpt(number))
    return study.items[number]


def answers_to(study: Study, item: int | None) -> list[Answer]:
    """In the order of joining. With None, the answers to every item."""
    from lawbench_core.studies import collection

    found = collection.collect(study.id, item)
    people = {person.number: person for person in found.participants}
    return [Answer(study, study.items[r.item], people[r.participant], r) for r in found.responses]


def answers_of(study: Study, number: int) -> tuple[Participant, list[Answer], list[grading.Reason]]:
    """A person, their answers, and the exclusion rules that they have broken by the end."""
    from lawbench_core.store import database
    from lawbench_core.studies import lookup, seats

    with database.reading() as connection:
        who = seats.by_number(connection, study, number, lock=False).participant
        responses = list(lookup.responses_of(connection, study.id, number).values())
    broken = grading.exclusions(study, who, responses) if who.finished_at else []
    return who, [Answer(study, study.items[r.item], who, r) for r in responses], broken


def answer_of(study: Study, item: int, participant: int) -> Answer:
    from lawbench_core.studies.lookup import NotFound

    for answer in answers_to(study, item_of(study, item).number):
        if answer.who.number == participant:
            return answer
    raise NotFound("studies.no_response")


def twins(answer: Answer) -> list[Answer]:
    """Every answer to the item with the same text, this one included."""
    given = answer.response.kind, answer.response.answer.strip()
    others = answers_to(answer.study, answer.item.number)
    return [other for other in others if (other.response.kind, other.response.answer.strip()) == given]


def next_waiting(answer: Answer) -> Answer | None:
    waiting = [a for a in answers_to(answer.study, answer.item.number) if a.waiting and a.who != answer.who]
    return min(waiting, key=lambda other: other.who.number < answer.who.number, default=None)


def give_points(answers: Iterable[Answer], typed: str) -> None:
    """Out of 100. With nothing typed, the scorer's value counts again."""
    try:
        points = float(typed) if typed else None
    except ValueError:
        points = -1
    if points is not None and not 0 <= points <= 100:
        raise InputError("organiser.answer.bad_points", typed=excerpt(typed))
    for answer in answers:
        _store(answer, None if points is None else points / 100)


def tick(answer: Answer, form: Mapping[str, object]) -> None:
    ticks = rubric_marks.from_form(rubrics.from_gold(answer.item.example.gold), form)
    _store_graders(answer, replace(answer.graders, person=ticks))


def valid_ticks(answer: Answer, form: Mapping[str, object]) -> Graders:
    """What can be kept of a marking form that was refused."""
    rubric, kept = rubrics.from_gold(answer.item.example.gold), {}
    for name, value in form.items():
        with suppress(InputError):
            rubric_marks.from_form(rubric, {name: value})
            kept[name] = value
    with suppress(InputError):
        return replace(answer.graders, person=rubric_marks.from_form(rubric, kept))
    return answer.graders


def ask_judge(answer: Answer) -> None:
    """The organiser's own ticks still count, also those made while the judge was thinking."""
    if not answer.has_criteria:
        raise InputError("organiser.answer.no_criteria")
    example = answer.item.example
    score = scoring.score_example(example, answer.response.answer, "judge")
    if score.value is None:
        raise InputError("organiser.answer.judge_failed", cause=next(iter(score.notes), score.summary or ""))
    latest = answer_of(answer.study, answer.item.number, answer.who.number)
    require_attempt(latest, str(answer.response.attempt))
    _store_graders(latest, latest.graders.with_score(example, score))


def require_attempt(answer: Answer, seen: str) -> None:
    if seen and seen != str(answer.response.attempt):
        raise InputError("organiser.answer.changed")


def judge_agreement(answers: Iterable[Answer]) -> list[Message]:
    found = agreement.agreement(
        entry
        for answer in answers
        if answer.has_criteria and answer.response.mark_detail
        for entry in answer.graders.twice(answer.item.example, answer.response.answer)
    )
    return agreement.sentences(found) if found else []


def _store_graders(answer: Answer, graders: Graders) -> None:
    _store(answer, graders.score(answer.item.example, answer.response.answer).value, graders.to_json())


def _store(answer: Answer, mark: float | None, detail: object = None) -> None:
    from lawbench_core.studies import organising

    organising.override_mark(answer.study.id, answer.who.number, answer.item.number, mark, detail)
