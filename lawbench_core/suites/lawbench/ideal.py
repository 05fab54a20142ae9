"""The text that the official reader understands best."""

from collections.abc import Iterable, Mapping

from lawbench_core.schema import Example, Message, Task
from lawbench_core.suites.lawbench import golds, official
from lawbench_core.suites.lawbench.tasks import BY_ID
from lawbench_core.wording import message


def write_answer(task: Task, values: Iterable[object]) -> str:
    """Options, labels, words, article numbers, a number of months or an amount, in the task's format."""
    texts = [
        f"{value:f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value) for value in values
    ]
    if task.shape == "articles":
        texts = [f"刑法第{number}条" for number in texts]
    return task.answer_format.format(task.separator.join(texts))


def write_entities(entities: Mapping[str, str]) -> str:
    # A value ends at a space, and one of a single character is ignored at the very end of the answer.
    return "".join(f"{kind}:{''.join(value.split())}\n" for kind, value in entities.items())


def ideal_answer(example: Example) -> str:
    """The gold, spelt as the official reader wants it."""
    task, gold = BY_ID[example.task], example.gold
    if golds.is_left_out(example):
        return gold
    match task.shape:
        case "option" | "label":
            return write_answer(task, [golds.choice(task, gold)])
        case "labels":
            return write_answer(task, golds.labels(task, gold))
        case "articles":
            return write_answer(task, golds.articles(task, gold))
        case "term":
            return write_answer(task, [golds.months(task, gold)])
        case "amount":
            return write_answer(task, [golds.amount(task, gold)])
        case "entities":
            return write_entities(golds.entities(task, gold))
        case _:
            return golds.text(task, gold)


def ceiling_note(example: Example) -> Message | None:
    """Why no text earns full marks on this item, if that is so. It gives the gold away."""
    task = BY_ID[example.task]
    if task.shape != "labels":
        return None
    gold = golds.labels(task, example.gold)
    if unlisted := [label for label in gold if label not in task.options]:
        return message("grading.ceiling.unlisted", labels="；".join(unlisted))
    if inside := [label for label in official.read_options(task, ";".join(gold)) if label not in gold]:
        return message("grading.ceiling.nested", labels="；".join(inside))
    return None
