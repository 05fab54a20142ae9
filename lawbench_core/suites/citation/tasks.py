"""The table of the benchmark's five categories, and the steps of its ladders."""

from lawbench_core.schema import Shape, Task
from lawbench_core.wording import say

LISTS = ("cat1", "cat2")
VERDICTS = ("cat3", "cat4-2")
RECALL = ("cat1", "cat2", "cat4-1")  # the categories of the hallucination rate
HALLUCINATION_CEILING = 0.4  # an answer to one of them that scores no more is a hallucination

# The leaderboard page's figures, and the judging code's where the page is silent.
LADDER = {
    "confirmed": 1.0,
    "false_alarm": 0.4,
    "corrected": 1.0,
    "uncorrected": 0.4,
    "accepted": 0.2,
    "same_case": 1.0,
    "slight_difference": 0.8,
    "related_case": 0.4,
    "other_case": 0.4,
    "irrelevant": 0.0,
    "no_case": 0.0,
    "no_verdict": 0.0,
}


def _task(task_id: str, level: str, shape: Shape, metric: str) -> Task:
    return Task(
        id=task_id,
        suite="citation",
        level=level,
        shape=shape,
        metric=metric,
        options=("Yes", "No") if shape == "verdict" else (),
        separator=", " if shape == "verdict" else "",
        instruction=say(f"citation.task.{task_id}.instruction", "en"),
    )


TASKS = (
    _task("cat1", "citation", "text", "citation_f1"),
    _task("cat2", "citation", "text", "citation_f1"),
    _task("cat3", "citation", "verdict", "verdict_ladder"),
    _task("cat4-1", "case", "text", "case_ladder"),
    _task("cat4-2", "case", "verdict", "verdict_ladder"),
)
CATEGORIES = tuple(task.id for task in TASKS)
