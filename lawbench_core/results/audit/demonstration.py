"""One answer under every reading that is free of charge: for worked examples and the scratch pad."""

from dataclasses import dataclass

from lawbench_core import catalog, scoring
from lawbench_core.schema import Example, Message, Score

_FREE_READINGS = ("official", "corrected", "offline")


@dataclass(frozen=True)
class Demonstration:
    example: Example
    answer: str
    scores: tuple[Score, ...]  # the suite's default reading, then the corrected one if it differs
    cause: Message | None = None


def free_readings(task_id: str) -> list[str]:
    readings = catalog.get_suite(catalog.get_task(task_id).suite).readings
    return [reading for reading in readings if reading in _FREE_READINGS]


def demonstrate(example: Example, answer: str) -> Demonstration:
    scores = tuple(scoring.score_example(example, answer, reading) for reading in free_readings(example.task))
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
