"""Both scores of a model, overall and by practice area and task type. Tasks weigh equally."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from lawbench_core.schema import Message
from lawbench_core.suites.rubric.agreement import Agreement, agreement
from lawbench_core.suites.rubric.kept_grades import Graded, Grades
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


def report(grades: Grades) -> Report:
    items = tuple(map(_scores, grades.items))
    twice = (entry for item in grades.items for entry in item.graders.twice(item.example, item.answer or ""))
    cautions = []
    if any(same_model(item.grader, grades.model) for item in items):
        cautions.append(message("rubric.note.own_judge", model=grades.model))
    if unchecked := sum(bool(item.graders.marks and item.graders.marks.unchecked) for item in grades.items):
        cautions.append(message("rubric.board.unchecked", count=unchecked))
    return Report(
        *(grades.name, grades.model, grades.split, grades.signature, grades.expected, _means(items)),
        by_area=_grouped(items, lambda item: item.area),
        by_type=_grouped(items, lambda item: item.task_type),
        items=items,
        agreement=agreement(twice),
        cautions=tuple(cautions),
    )


def ranked(reports: Sequence[Report]) -> dict[str, list[Report]]:
    """By split, best first. One with ungraded tasks stands below those with none."""
    by_split = defaultdict(list)
    for entry in sorted(
        reports, key=lambda r: (not r.complete, not r.overall.graded, -(r.overall.answer_score or 0))
    ):
        by_split[entry.split].append(entry)
    return dict(sorted(by_split.items()))


def same_model(first: str, second: str) -> bool:
    """A provider's prefix does not make another model."""
    return bool(first) and first.rpartition("/")[2].casefold() == second.rpartition("/")[2].casefold()


def _scores(item: Graded) -> ItemScores:
    rubric, score = item.rubric, item.score
    source = None if score.value is None else score.parts.get("source")
    grader = item.graders.marks.judge if item.graders.marks else ""
    return ItemScores(
        item.example.id,
        rubric.title,
        rubric.area,
        rubric.task_type,
        score.value,
        source,
        item.answer is not None,
        grader,
    )


def _means(items: Sequence[ItemScores]) -> Means:
    answers = [item.answer_score for item in items if item.answer_score is not None]
    sources = [item.source_score for item in items if item.source_score is not None]
    return Means(
        len(items),
        len(answers),
        fmean(answers) if answers else None,
        len(sources),
        fmean(sources) if sources else None,
    )


def _grouped(items: Sequence[ItemScores], key: Callable[[ItemScores], str]) -> dict[str, Means]:
    """Names that differ only in case, or in "&" for "and", are one group."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item).casefold().replace(" and ", " & ")].append(item)
    return {key(members[0]): _means(members) for _, members in sorted(groups.items())}
