"""Both scores of a model, overall and by practice area and task type. Tasks weigh equally."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from lawbench_core import scoring
from lawbench_core.results.answer_sets import Answer, AnswerSet
from lawbench_core.results.task_results import score_answers
from lawbench_core.schema import JUDGE, MANUAL, Message, Score
from lawbench_core.suites.rubric.agreement import Agreement, agreement
from lawbench_core.suites.rubric.grades import graders_of, name_of
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import from_gold
from lawbench_core.wording import message


@dataclass(frozen=True)
class Means:
    n: int
    graded: int
    answer_score: float | None
    with_source: int  # tasks that have a source score
    source_score: float | None


@dataclass(frozen=True)
class ItemScores:
    id: str
    title: str
    area: str
    task_type: str
    answer_score: float | None
    source_score: float | None
    answered: bool
    grader: str  # the judge's model; empty for a person's marks or none


@dataclass(frozen=True)
class Report:
    name: str
    model: str
    split: str
    signature: str
    expected: int
    overall: Means
    by_area: dict[str, Means]
    by_type: dict[str, Means]
    items: tuple[ItemScores, ...]
    agreement: Agreement | None
    cautions: tuple[Message, ...]

    @property
    def complete(self) -> bool:
        return self.overall.graded == self.expected


def report(answers: AnswerSet) -> Report:
    scores, graders = score_answers(answers, MANUAL), [*map(graders_of, answers.answers)]
    items = tuple(map(_scores, answers.answers, scores, graders))
    cautions = []
    if any(same_model(item.grader, answers.model) for item in items):
        cautions.append(message("results.own_judge", model=answers.model))
    if unchecked := sum(bool(own.marks and own.marks.unchecked) for own in graders):
        cautions.append(message("rubric.board.unchecked", count=unchecked))
    if any(score.value is None and "fields" in score.parts for score in scores):
        right, graded, fields = (
            int(sum(score.parts.get(name, 0) for score in scores)) for name in ("right", "graded", "fields")
        )
        counts = {"right": right, "graded": graded, "fields": fields, "waiting": fields - graded}
        cautions.append(message("rubric.deal.incomplete", **counts))
    judged_by = {part for score in scores for part in score.depends_on}
    if judged_by and (overridden := sum(own.person is not None for own in graders)):
        judged_by.add(f"manual:{overridden}")
    reading = JUDGE if judged_by else MANUAL
    samples = max((answer.sample for answer in answers.answers), default=1)
    count = len({answer.example.id for answer in answers.answers})
    parts = [*sorted(judged_by), *answers.setup, *[f"samples:{samples}"] * (samples > 1)]
    twice = (own.twice(a.example, a.text or "") for own, a in zip(graders, answers.answers, strict=True))
    return Report(
        name=name_of(answers.model, answers.split),
        model=answers.model,
        split=answers.split,
        signature=str(scoring.signature(answers.task, answers.split, reading, count, parts)),
        expected=(answers.coverage.expected or count) * samples,
        overall=_means(items),
        by_area=_grouped(items, lambda item: item.area),
        by_type=_grouped(items, lambda item: item.task_type),
        items=items,
        agreement=agreement(entry for entries in twice for entry in entries),
        cautions=tuple(cautions),
    )


def standing(entry: Report) -> tuple[str, bool, bool, float]:
    """By split, best first. One with ungraded tasks stands below those with none."""
    return entry.split, not entry.complete, not entry.overall.graded, -(entry.overall.answer_score or 0)


def same_model(first: str, second: str) -> bool:
    """A provider's prefix does not make another model."""
    return bool(first) and first.rpartition("/")[2].casefold() == second.rpartition("/")[2].casefold()


def _scores(item: Answer, score: Score, graders: Graders) -> ItemScores:
    rubric = from_gold(item.example.gold)
    about = item.key, rubric.title, rubric.area, rubric.task_type
    source = None if score.value is None else score.parts.get("source")
    grader = graders.marks.judge if graders.marks else ""
    return ItemScores(*about, score.value, source, item.text is not None, grader)


def _means(items: Sequence[ItemScores]) -> Means:
    answers = [item.answer_score for item in items if item.answer_score is not None]
    sources = [item.source_score for item in items if item.source_score is not None]
    answer_score, source_score = (fmean(scores) if scores else None for scores in (answers, sources))
    return Means(len(items), len(answers), answer_score, len(sources), source_score)


def _grouped(items: Sequence[ItemScores], key: Callable[[ItemScores], str]) -> dict[str, Means]:
    """Names that differ only in case, or in "&" for "and", are one group."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item).casefold().replace(" and ", " & ")].append(item)
    return {key(members[0]): _means(members) for _, members in sorted(groups.items())}
