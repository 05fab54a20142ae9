"""The table of LawBench's 20 tasks."""

from collections.abc import Sequence

from lawbench_core.schema import MEAN, Pooling, Shape, Task
from lawbench_core.suites.lawbench.labels import LABELS
from lawbench_core.wording import say

LEVELS = {"1": "memorization", "2": "understanding", "3": "applying"}


def _pooled_f_half(sums: Sequence[float]) -> float:
    from lawbench_core.metrics.edits import f_half

    return round(f_half(*map(round, sums))[2], 4)


POOLED_EDITS = Pooling(
    lambda score: (score.parts["tp"], score.parts["fp"], score.parts["fn"]), _pooled_f_half
)


def _task(
    task_id: str,
    shape: Shape,
    metric: str,
    tag: str = "",
    separator: str = "",
    letters: str = "",
    unit: str = "",
    pooling: Pooling = MEAN,
) -> Task:
    options = tuple(letters) or LABELS.get(task_id, ())
    return Task(
        id=task_id,
        suite="lawbench",
        level=LEVELS[task_id[0]],
        shape=shape,
        metric=metric,
        options=options,
        answer_format=f"[{tag}]{{}}{unit}<eoa>" if tag else "{}",
        separator=separator,
        instruction=say(f"lawbench.task.{task_id}.instruction", "zh", options="、".join(options)),
        pooling=pooling,
    )


TASKS = (
    _task("1-1", "text", "rouge_l"),
    _task("1-2", "option", "choice_accuracy", "正确答案", letters="ABCD"),
    _task("2-1", "sentence", "edit_f05", pooling=POOLED_EDITS),
    _task("2-2", "label", "choice_accuracy", "争议焦点"),
    _task("2-3", "labels", "set_f1", "类别", separator="、"),
    _task("2-4", "label", "choice_accuracy", "类别"),
    _task("2-5", "short_text", "character_f1"),
    _task("2-6", "entities", "ie_soft_f1", separator="\n"),
    _task("2-7", "text", "rouge_l"),
    _task("2-8", "option", "choice_accuracy", "正确答案", letters="ABCDE"),
    _task("2-9", "labels", "set_f1", separator=";"),
    _task("2-10", "words", "trigger_soft_f1", separator=";"),
    _task("3-1", "articles", "article_f1", "法条", separator="、"),
    _task("3-2", "text", "rouge_l"),
    _task("3-3", "labels", "accusation_f1", "罪名", separator=";"),
    _task("3-4", "term", "log_distance", "刑期", unit="月"),
    _task("3-5", "term", "log_distance", "刑期", unit="月"),
    _task("3-6", "option", "choice_accuracy", "正确答案", letters="ABCD"),
    _task("3-7", "amount", "number_accuracy", "金额", unit="元"),
    _task("3-8", "text", "rouge_l"),
)
BY_ID = {task.id: task for task in TASKS}
