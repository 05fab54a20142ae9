"""LawBench (Fei et al., 2023): 20 tasks on Chinese law."""

from lawbench_core.schema import Example, Score, Suite, Task
from lawbench_core.suites.lawbench import content, files, golds
from lawbench_core.suites.lawbench.tasks import TASKS


# The readings are imported on first use, so that listing tasks costs nothing.
def _official(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench import official

    return official.score(task, example, answer, explain)


def _corrected(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.lawbench import corrected

    return corrected.score(task, example, answer, explain)


SUITE = Suite(
    id="lawbench",
    tasks=TASKS,
    splits=dict.fromkeys(files.SPLITS, files.DATA_VERSION),
    load=files.load_examples,
    readings={"official": _official, "corrected": _corrected},
    excludes=golds.is_left_out,
    case_text=content.case_text,
)
