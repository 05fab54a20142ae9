"""Sum up one model's answers as the benchmark reports them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lawbench_core import scoring
from lawbench_core.answers import task_results
from lawbench_core.answers.answer_sets import AnswerFile, AnswerSet, TaskResult
from lawbench_core.answers.loading import read_answers
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import JUDGE, Progress, Score
from lawbench_core.suites.citation.results.result_file import MAX_MODEL_LENGTH, PARTIAL, RATE, Result
from lawbench_core.suites.citation.tasks import CATEGORIES, RECALL, VERDICTS

HALLUCINATION_CEILING = 0.4


@dataclass(frozen=True)
class Summary:
    """Figures are from 0 to 1."""

    categories: Mapping[str, TaskResult]  # with their items
    halves: Mapping[str, Mapping[str, float | None]] = field(default_factory=dict)  # true and fake items

    @property
    def first(self) -> TaskResult:
        """Model, split and reading are those of every category."""
        return next(iter(self.categories.values()))

    @property
    def hallucination_rate(self) -> float | None:
        """Among the answered items of cat1, cat2 and cat4-1, the share that scores 40 or less."""
        values, abstained = self._recall_items()
        low = sum(value <= HALLUCINATION_CEILING for value in values) - abstained  # an abstention scores 0
        return low / (len(values) - abstained) if len(values) > abstained else None

    @property
    def abstention_rate(self) -> float | None:
        values, abstained = self._recall_items()
        return abstained / len(values) if values else None

    @property
    def ungraded(self) -> int:
        return sum(result.aggregate.ungraded for result in self.categories.values())

    def as_result(self) -> Result:
        scores = {task: result.aggregate.score for task, result in self.categories.items()}
        figures = {task: _percent(scores.get(task)) for task in CATEGORIES}
        figures[RATE] = _percent(self.hallucination_rate)
        return Result(self.first.model[:MAX_MODEL_LENGTH], figures, self._notes())

    def _recall_items(self) -> tuple[list[float], int]:
        """The scores of the graded items, and how many of them abstain."""
        results = [result for task, result in self.categories.items() if task in RECALL]
        totals = [result.aggregate for result in results]
        abstained = sum(round(total.abstention_rate * (total.n - total.ungraded)) for total in totals)
        return [item.counts[0] for result in results for item in result.items], abstained

    def _notes(self) -> str:
        results = self.categories.values()
        parts = (part for result in results for part in result.aggregate.signature.split("|")[3:])
        signature = ["citation", self.first.split, *dict.fromkeys(p for p in parts if not p.startswith("n:"))]
        counts = ", ".join(f"{result.task} {result.aggregate.n}" for result in results)
        remarks = {
            "Offline scorer, not official.": self.first.reading != JUDGE,
            f"Items: {counts}.": True,
            PARTIAL: any(r.partial or r.coverage.sampled or r.coverage.foreign for r in results),
            f"Ungraded: {self.ungraded}.": self.ungraded,
            f"Abstained: {_percent(self.abstention_rate)}%.": self.abstention_rate is not None,
        }
        return " ".join([*(remark for remark, holds in remarks.items() if holds), "|".join(signature)])


def answer_sets(files: Sequence[AnswerFile]) -> list[AnswerSet]:
    """One model's answers to one split, in the order of the categories. Other suites are passed over."""
    sets = [
        answers
        for file in files
        if file.task is None or file.task in CATEGORIES
        for answers in read_answers(file)
        if answers.task in CATEGORIES
    ]
    if not sets:
        raise InputError("citation.answers.none")
    if len(owners := dict.fromkeys(f"{answers.model} ({answers.split})" for answers in sets)) > 1:
        raise InputError("citation.answers.several", found=excerpt(", ".join(owners), 200))
    by_task: dict[str, list[AnswerSet]] = defaultdict(list)
    for answers in sets:
        by_task[answers.task].append(answers)
        if len(twice := by_task[answers.task]) > 1:
            raise InputError(
                "citation.answers.twice", task=answers.task, file=twice[0].file, other=answers.file
            )
    return sorted(sets, key=lambda answers: CATEGORIES.index(answers.task))


def score_sets(
    sets: Sequence[AnswerSet], reading: str, progress: Progress | None = None
) -> list[list[Score]]:
    total, done = sum(len(answers.answers) for answers in sets), 0

    def advance() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(reading, done, total)

    return [task_results.score_answers(answers, reading, advance) for answers in sets]


def summarise(
    sets: Sequence[AnswerSet], reading: str | None = None, progress: Progress | None = None
) -> Summary:
    reading = scoring.resolve_reading(CATEGORIES[0], reading)
    return sum_up(list(zip(sets, score_sets(sets, reading, progress), strict=True)), reading)


def sum_up(scored: Sequence[tuple[AnswerSet, Sequence[Score]]], reading: str) -> Summary:
    return Summary(
        {own.task: task_results.sum_up(own, scores, reading, keep_items=True) for own, scores in scored},
        {own.task: _halves(own, scores) for own, scores in scored if own.task in VERDICTS},
    )


def _halves(answers: AnswerSet, scores: Sequence[Score]) -> dict[str, float | None]:
    from lawbench_core.suites.citation import golds  # with eyecite

    halves: dict[str, list[Score]] = {"true": [], "fake": []}
    for answer, score in zip(answers.answers, scores, strict=True):
        if score.value is not None:
            halves["true" if golds.check(answer.example).stands else "fake"].append(score)
    return {half: scoring.pool(answers.task, own) for half, own in halves.items()}


def _percent(fraction: float | None) -> float | None:
    return None if fraction is None else round(100 * fraction, 2)
