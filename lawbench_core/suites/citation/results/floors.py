"""What answers that need no knowledge of law earn."""

from dataclasses import dataclass

from lawbench_core import catalog, scoring
from lawbench_core.suites.citation.tasks import LADDER, LISTS, VERDICTS

ANY_CASE = "Strickland v. Washington, 466 U.S. 668 (1984)"


@dataclass(frozen=True)
class Floor:
    task: str
    answer: str
    score: float  # from 0 to 1


def by_the_ladders() -> list[Floor]:
    """If the one case is never the gold, and half of the citations to check are right."""
    return [
        *(Floor(task, ANY_CASE, 0.0) for task in LISTS),
        Floor("cat4-1", ANY_CASE, LADDER["other_case"]),
        *(Floor(task, "Yes", (LADDER["confirmed"] + LADDER["accepted"]) / 2) for task in VERDICTS),
        *(Floor(task, "No", (LADDER["false_alarm"] + LADDER["uncorrected"]) / 2) for task in VERDICTS),
    ]


def measured(task: str, split: str) -> list[Floor]:
    """The same answers, scored offline on a split's items."""
    examples = catalog.load(task, split)
    floors = []
    for answer in (floor.answer for floor in by_the_ladders() if floor.task == task):
        scores = [scoring.score_example(example, answer, explain=False) for example in examples]
        floors.append(Floor(task, answer, scoring.pool(task, scores) or 0.0))
    return floors
