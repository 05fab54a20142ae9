"""The starter pack's sample answers to rubric tasks, with bundled marks that a model gave them."""

import json
from dataclasses import replace
from functools import cache

from lawbench_core import catalog
from lawbench_core.data import packs
from lawbench_core.resources import ASSETS
from lawbench_core.schema import Example, Score
from lawbench_core.suites.rubric import TASK, marks
from lawbench_core.suites.rubric.kept_grades import Graded, Grades
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import from_gold

GRADER = "model-labelled"


@cache
def grades() -> tuple[Grades, ...]:
    """One for each kind of sample, whose name stands for the model's."""
    examples = catalog.load(TASK.id, packs.STARTER)

    def graded(example: Example, name: str, by_id: dict[str, object]) -> Graded:
        given = marks.from_json(from_gold(example.gold), by_id[example.id.rpartition("/")[2]])
        return Graded(example, example.samples[name], Graders(replace(given, judge=GRADER)))

    return tuple(
        Grades(name, packs.STARTER, len(examples), tuple(graded(e, name, by_id) for e in examples))
        for name, by_id in json.loads((ASSETS / "rubric" / "sample_marks.json").read_bytes()).items()
    )


def score(example: Example, name: str) -> Score | None:
    items = (item for sample in grades() if sample.model == name for item in sample.items)
    return next((item.score for item in items if item.example.id == example.id), None)
