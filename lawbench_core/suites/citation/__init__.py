"""LegalCiteBench: five closed-book tasks on citing US case law."""

from lawbench_core.schema import Example, Score, Suite, Task
from lawbench_core.suites.citation import files
from lawbench_core.suites.citation.tasks import TASKS
from lawbench_core.wording import message


def _lacks_gold(example: Example) -> bool:
    return not any(map(str.isalnum, example.gold))


def _excluded(task: Task) -> Score:
    return Score("excluded", None, task.metric, summary=message("citation.note.no_gold"))


# The scorers are imported on first use: eyecite is slow to load.
def _offline(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.citation import offline

    return _excluded(task) if _lacks_gold(example) else offline.score(task, example, answer, explain)


def _judge(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.citation import judged

    return _excluded(task) if _lacks_gold(example) else judged.score(task, example, answer, explain)


SUITE = Suite(
    id="citation",
    tasks=TASKS,
    splits={files.SPLIT: files.DATA_VERSION},
    load=files.load_examples,
    readings={"offline": _offline, "judge": _judge},
    excludes=_lacks_gold,
)
