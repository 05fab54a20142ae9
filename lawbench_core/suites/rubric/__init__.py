"""Open-ended legal work, graded against criteria as BigLaw Bench and PLawBench do."""

from lawbench_core.data import packs
from lawbench_core.schema import Example, Score, Suite, Task
from lawbench_core.suites.rubric import files

TASK = Task(id="rubric", suite="rubric", level="work", shape="text", metric="answer_score")


# The rest is imported on first use, so that listing tasks costs nothing.
def _manual(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.rubric import grading

    return grading.unmarked(example, answer, explain)


def _judge(task: Task, example: Example, answer: str, explain: bool) -> Score:
    from lawbench_core.suites.rubric import judging

    return judging.score(example, answer, explain)


def _model_prompt(example: Example) -> str:
    from lawbench_core.suites.rubric import prompts

    return prompts.model_prompt(example)


SUITE = Suite(
    id="rubric",
    tasks=(TASK,),
    splits=files.VERSIONS,
    default_split=packs.STARTER,
    load=files.load_examples,
    readings={"manual": _manual, "judge": _judge},
    case_text=lambda example: "".join([example.question, *(document.name for document in example.documents)]),
    model_prompt=_model_prompt,
)
