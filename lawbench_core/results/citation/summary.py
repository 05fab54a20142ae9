"""Sum up one model's answers as the benchmark reports them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from lawbench_core import scoring
from lawbench_core.errors import InputError, excerpt
from lawbench_core.results import marking
from lawbench_core.results.answer_sets import AnswerFile, AnswerSet, TaskResult
from lawbench_core.results.citation.result_file import MAX_MODEL_LENGTH, RATE, Result
from lawbench_core.results.reading import read_answers
from lawbench_core.schema import Example, Progress, Score
from lawbench_core.suites.citation import golds
from lawbench_core.suites.citation.tasks import CATEGORIES, RECALL, VERDICTS

HALLUCINATION_CEILING = 0.4


@dataclass(frozen=True)
class Summary:
    """Figures are from 0 to 1."""

    model: str
    split: str
    reading: str
    categories: Mapping[str, TaskResult]
    halves: Mapping[str, Mapping[str, float | None]]  # for cat3 and cat4-2: the true and the fake items
    hallucination_rate: float | None
    abstention_rate: float | None  # over the same three categories

    @property
    def ungraded(self) -> int:
        return sum(result.aggregate.ungraded for result in self.categories.values())

    def as_result(self) -> Result:
        scores = {task: result.aggregate.score for task, result in self.categories.items()}
        figures = {task: _percent(scores.get(task)) for task in CATEGORIES}
        figures[RATE] = _percent(self.hallucination_rate)
        return Result(self.model[:MAX_MODEL_LENGTH], figures, self._notes())

    def _notes(self) -> str:
        results = self.categories.values()
        parts = (part for result in results for part in result.aggregate.signature.split("|")[3:])
        signature = ["citation", self.split, *dict.fromkeys(p for p in parts if not p.startswith("n:"))]
        counts = ", ".join(f"{result.task} {result.aggregate.n}" for result in results)
        remarks = {
            "Offline scorer, not official.": self.reading != marking.JUDGE,
            f"Items: {counts}.": True,
            "Only a part of the items.": any(result.partial or result.coverage.sampled for result in results),
            "Some items or golds are not the data's.": any(result.coverage.foreign for result in results),
            f"Ungraded: {self.ungraded}.": self.ungraded,
            f"Abstained: {_percent(self.abstention_rate)}%.": self.abstention_rate is not None,
        }
        return " ".join([*(remark for remark, holds in remarks.items() if holds), "|".join(signature)])


def rates(scores: Iterable[Score]) -> tuple[float | None, float | None]:
    """The hallucination rate among answered items, and the abstention rate among graded ones."""
    graded = [score for score in scores if score.value is not None]
    answered = [score.reward for score in graded if score.status != "abstained"]
    low = sum(value <= HALLUCINATION_CEILING for value in answered)
    return (
        low / len(answered) if answered else None,
        (len(graded) - len(answered)) / len(graded) if graded else None,
    )


def answer_sets(
    files: Sequence[AnswerFile], allowed: Callable[[Example], bool] | None = None
) -> list[AnswerSet]:
    """One model's answers to one split, in the order of the categories. Other suites are passed over."""
    sets = [
        answers
        for file in files
        if file.task is None or file.task in CATEGORIES
        for answers in read_answers(file, identify=allowed is not None, allowed=allowed)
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

    return [marking.score_answers(answers, reading, advance) for answers in sets]


def summarise(
    sets: Sequence[AnswerSet], reading: str | None = None, progress: Progress | None = None
) -> Summary:
    reading = scoring.resolve_reading(CATEGORIES[0], reading)
    scored = list(zip(sets, score_sets(sets, reading, progress), strict=True))
    return Summary(
        sets[0].model,
        sets[0].split,
        reading,
        {
            answers.task: marking.sum_up(answers, scores, reading, keep_items=False)
            for answers, scores in scored
        },
        {answers.task: _halves(answers, scores) for answers, scores in scored if answers.task in VERDICTS},
        *rates(score for answers, scores in scored if answers.task in RECALL for score in scores),
    )


def _halves(answers: AnswerSet, scores: Sequence[Score]) -> dict[str, float | None]:
    halves: dict[str, list[Score]] = {"true": [], "fake": []}
    for answer, score in zip(answers.answers, scores, strict=True):
        if score.value is not None:
            halves["true" if golds.check(answer.example).stands else "fake"].append(score)
    return {half: scoring.pool(answers.task, own) for half, own in halves.items()}


def _percent(fraction: float | None) -> float | None:
    return None if fraction is None else round(100 * fraction, 2)
