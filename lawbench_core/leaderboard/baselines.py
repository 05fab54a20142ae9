"""What answers that need no knowledge of law would score."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low, mode

from lawbench_core import catalog, scoring
from lawbench_core.schema import Example, Message, Progress, Score, Task
from lawbench_core.suites.lawbench import golds, ideal
from lawbench_core.wording import message

KINDS = ("constant", "commonest_label", "every_label", "pasted_question")


@dataclass(frozen=True)
class Baseline:
    kind: str  # one of KINDS
    answer: str | None  # the same for every item; None for the pasted question
    score: float
    abstention_rate: float
    scores: tuple[Score, ...]

    @property
    def name(self) -> Message:
        return message(f"audit.baseline.{self.kind}")


def baselines(
    task_id: str, split: str, reading: str | None = None, progress: Progress | None = None
) -> list[Baseline]:
    """The best baseline of each kind that suits a LawBench task, best first."""
    task, examples = catalog.get_task(task_id), catalog.load(task_id, split, progress=progress)
    best: dict[str, Baseline] = {}
    for kind, answer in _candidates(task, [e for e in examples if not scoring.is_excluded(e)]):
        scores = tuple(
            scoring.score_example(e, e.question if answer is None else answer, reading, explain=False)
            for e in examples
        )
        total = scoring.aggregate(task_id, scores, split, reading)
        if total.score is not None and (kind not in best or total.score > best[kind].score):
            best[kind] = Baseline(kind, answer, total.score, total.abstention_rate, scores)
    return sorted(best.values(), key=lambda baseline: -baseline.score)


def _candidates(task: Task, examples: Sequence[Example]) -> Iterator[tuple[str, str | None]]:
    yield "pasted_question", None
    if not examples:
        return
    if task.shape in _LABELS:
        counts = Counter(label for example in examples for label in _LABELS[task.shape](task, example.gold))
        yield "commonest_label", ideal.write_answer(task, [counts.most_common(1)[0][0]])
        if task.shape in ("labels", "articles"):
            yield "every_label", ideal.write_answer(task, task.options or sorted(counts, key=int))
    elif task.shape == "term":
        terms = [golds.months(task, example.gold) for example in examples]
        yield "commonest_label", ideal.write_answer(task, [mode(terms)])
        yield "constant", ideal.write_answer(task, [median_low(terms)])  # the least distance from all
    elif task.shape in ("amount", "short_text", "words", "entities"):
        yield "constant", Counter(map(ideal.ideal_answer, examples)).most_common(1)[0][0]


_LABELS: dict[str, Callable[[Task, str], list[str]]] = {
    "option": lambda task, gold: [golds.choice(task, gold)],
    "label": lambda task, gold: [golds.choice(task, gold)],
    "labels": golds.labels,
    "articles": golds.articles,
}
