"""One answer under every reading that scores at once: for worked examples and the scratch pad."""

from dataclasses import dataclass

from lawbench_core import scoring
from lawbench_core.schema import MANUAL, Example, Message, Score


@dataclass(frozen=True)
class Demonstration:
    example: Example
    answer: str
    scores: tuple[Score, ...]  # the suite's default reading, then the corrected one if it differs
    cause: Message | None = None


def instant_readings(task_id: str) -> list[str]:
    return [reading for reading in scoring.free_readings(task_id) if reading != MANUAL]


def demonstrate(example: Example, answer: str) -> Demonstration:
    scores = tuple(
        scoring.score_example(example, answer, reading) for reading in instant_readings(example.task)
    )
    if len(scores) < 2:
        return Demonstration(example, answer, scores)
    from lawbench_core.suites.lawbench.corrected.differences import explain_difference

    difference = explain_difference(example, answer, *scores)
    if difference is None:
        return Demonstration(example, answer, scores[:1])
    return Demonstration(example, answer, scores, difference.message)


def worked_example(examples: list[Example]) -> Demonstration | None:
    """A flawed sample with partial credit if there is one, since that shows most of a metric."""
    shown = [demonstrate(e, e.samples["flawed"]) for e in examples if "flawed" in e.samples]
    return min(shown, key=lambda d: (not 0 < d.scores[0].reward < 1, len(d.scores)), default=None)
