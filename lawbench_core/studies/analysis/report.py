"""All the figures of a study's report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lawbench_core import catalog
from lawbench_core.statistics import agreement
from lawbench_core.statistics.resampling import Floats, holm
from lawbench_core.studies import open_book
from lawbench_core.studies.analysis import grade_book, items, models
from lawbench_core.studies.analysis.estimates import Cells, Estimate, Gap
from lawbench_core.studies.analysis.items import ItemFigures
from lawbench_core.studies.analysis.models import Model
from lawbench_core.studies.analysis.outcomes import Graded, Grader, Outcome, grade_study
from lawbench_core.studies.analysis.place import Place, place_of
from lawbench_core.studies.definition import BackgroundQuestion, Option
from lawbench_core.studies.records import Response, Study


@dataclass(frozen=True)
class Comparison:
    model: Model
    gap: Gap
    p_holm: float | None  # corrected for the models of this standing
    complete: bool  # whether the model has every item that people answered


@dataclass(frozen=True)
class Standing:
    """People, and the models from best to worst. Those that lack items come last."""

    people: Estimate
    models: tuple[Comparison, ...]


@dataclass(frozen=True)
class TaskFigures:
    task: str
    standing: Standing | None  # None until an answer is graded
    statuses: Counter[str]
    alpha_of_answers: float | None
    alpha_of_scores: float | None
    median_seconds: float | None


@dataclass(frozen=True)
class Group:
    question: BackgroundQuestion
    option: Option | None  # None for those who did not say
    estimate: Estimate


@dataclass(frozen=True)
class Report:
    study: Study
    reading: str
    joined: int
    finished: int
    excluded: int
    reasons: Counter[str]  # a person can break several rules
    statuses: Counter[str]
    marked: int
    median_seconds: float | None
    overall: Standing | None  # the mean of the tasks
    tasks: tuple[TaskFigures, ...]
    groups: tuple[Group, ...]
    items: tuple[ItemFigures, ...]
    place: Place | None
    lookups: int
    totals: grade_book.Totals | None  # of a class
    earlier_scorers: tuple[str, ...]  # behind people's marks, while today's scores the models
    doubtful: int


def build(study_id: str, reading: str | None = None) -> Report:
    graded = grade_study(study_id, reading)
    study, people = graded.study, graded.collected.participants
    by_task: dict[str, list[tuple[Response, Outcome]]] = {i.example.task: [] for i in study.counted_items}
    for response, outcome in graded.counted:
        by_task[study.items[response.item].example.task].append((response, outcome))
    cells = _cells(graded, list(by_task))
    rivals = _rescored(graded, cells)
    return Report(
        study=study,
        reading=graded.reading,
        joined=len(people),
        finished=sum(person.finished_at is not None for person in people),
        excluded=len(graded.excluded),
        reasons=Counter(reason for reasons in graded.excluded.values() for reason in reasons),
        statuses=Counter(outcome.status for _, outcome in graded.counted),
        marked=sum(outcome.marked for _, outcome in graded.counted),
        median_seconds=items.median_seconds(graded.counted),
        overall=_standing(cells, rivals),
        tasks=tuple(
            _task_figures(task, answers, _standing(cells.where(cells.task == number), rivals))
            for number, (task, answers) in enumerate(by_task.items())
        ),
        groups=tuple(_groups(graded, cells)),
        items=tuple(items.analyse(graded)),
        place=place_of(graded),
        lookups=len(open_book.consultations(study.id)),
        totals=grade_book.totals(graded) if study.definition.is_class else None,
        earlier_scorers=tuple(graded.earlier_scorers),
        doubtful=sum(outcome.doubtful for _, outcome in graded.counted),
    )


def _cells(graded: Graded, tasks: Sequence[str]) -> Cells:
    study, answers = graded.study, [(r, o) for r, o in graded.counted if o.value is not None]
    item = np.array([response.item for response, _ in answers], dtype=np.intp)
    numbers = {task: number for number, task in enumerate(tasks)}
    return Cells(
        person=np.array([response.participant for response, _ in answers], dtype=np.intp),
        item=item,
        case=np.unique([own.case for own in study.items], return_inverse=True)[1][item],
        task=np.array([numbers.get(own.example.task, -1) for own in study.items])[item],
        earned=np.array([outcome.earned for _, outcome in answers]),
        possible=np.array([outcome.possible for _, outcome in answers]),
    )


def _rescored(graded: Graded, cells: Cells) -> dict[Model, Floats]:
    """Two rows for each model, earned and possible, by item number. NaN where it has no score."""
    study, rivals = graded.study, {}
    grader = Grader(study, graded.reading)
    for model, texts in models.answers_to(study.items[n] for n in np.unique(cells.item)).items():
        rivals[model] = np.full((2, len(study.items)), np.nan)
        for number, text in texts.items():
            if (outcome := grader.of_text(study.items[number], text)).value is not None:
                rivals[model][:, number] = outcome.earned, outcome.possible
    return rivals


def _standing(cells: Cells, rivals: Mapping[Model, Floats]) -> Standing | None:
    if not len(cells):
        return None
    gaps, subsets = {}, {}
    for model, (earned, possible) in rivals.items():
        if (shared := ~np.isnan(earned[cells.item])).any():
            if (key := shared.tobytes()) not in subsets:
                subsets[key] = cells.where(shared)
            gaps[model] = subsets[key].against(earned, possible)
    tested = {model: gap.p for model, gap in gaps.items() if gap.p is not None}
    corrected, people = dict(zip(tested, holm(list(tested.values())), strict=True)), cells.estimate()
    rows = [Comparison(m, gap, corrected.get(m), gap.model.items == people.items) for m, gap in gaps.items()]
    return Standing(people, tuple(sorted(rows, key=lambda row: (not row.complete, -row.gap.model.score))))


def _task_figures(
    task: str, answers: Sequence[tuple[Response, Outcome]], standing: Standing | None
) -> TaskFigures:
    choices, values = defaultdict(list), defaultdict(list)
    for response, outcome in answers:
        if outcome.value is not None:
            values[response.item].append(outcome.value)
        if outcome.choice:
            choices[response.item].append(outcome.choice)
    # Terms of 11 and 12 months nearly agree, which categories cannot say.
    categorical = catalog.get_task(task).shape != "term"
    return TaskFigures(
        task=task,
        standing=standing,
        statuses=Counter(outcome.status for _, outcome in answers),
        alpha_of_answers=agreement.nominal_alpha(choices.values()) if categorical else None,
        alpha_of_scores=agreement.interval_alpha(values.values()),
        median_seconds=items.median_seconds(answers),
    )


def _groups(graded: Graded, cells: Cells) -> Iterator[Group]:
    for question in graded.study.definition.background:
        options: dict[str | None, Option] = {option.id: option for option in question.options}
        members = defaultdict(list)
        for person in graded.collected.participants if options else ():
            said = (person.background or {}).get(question.id)
            members[said if said in options else None].append(person.number)
        for name in (*options, None):
            if (kept := np.isin(cells.person, members[name])).any():
                yield Group(question, options.get(name), cells.where(kept).estimate())
