"""Read a gold. The benchmark's own spelling works, and so does the bare value that a teacher would write."""

import re

from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Message, Task
from lawbench_core.wording import message

_LEAD = re.compile(r"^(?:\[[^\[\]]{2,4}\]|(?:正确答案|争议焦点类别|类别|罪名|法条|刑期)\s*[:：])")


def why_left_out(example: Example) -> Message | None:
    if example.task == "2-2" and _bare(example.gold) == "赔偿":
        return message("grading.left_out.not_an_option")
    if example.task in ("3-4", "3-5") and ("死刑" in example.gold or "无期" in example.gold):
        return message("grading.left_out.no_months")
    return None


def is_left_out(example: Example) -> bool:
    return why_left_out(example) is not None


def text(task: Task, gold: str) -> str:
    """The gold of a task that is answered in prose."""
    wanted = gold.replace({"1-1": "答案:", "2-5": "回答:"}.get(task.id, ""), "")
    if task.metric == "rouge_l" and not wanted.strip():
        raise _unreadable(task, gold)
    return wanted


def choice(task: Task, gold: str) -> str:
    option = _bare(gold).upper()
    if option not in task.options:
        raise _unreadable(task, gold)
    return option


def labels(task: Task, gold: str) -> list[str]:
    # Some charges have 、 in their names.
    parts = re.split("[;；]" if task.metric == "accusation_f1" else "[;；、]", _bare(gold))
    found = list(dict.fromkeys(filter(None, map(str.strip, parts))))
    if not found:
        raise _unreadable(task, gold)
    return found


def entities(task: Task, gold: str) -> dict[str, str]:
    # A value ends at a second colon, as in the original scorer.
    fields = [
        part.split(":") if ":" in part else part.split("：") for part in gold.split(";") if part.strip()
    ]
    if any(len(field) < 2 for field in fields):
        raise _unreadable(task, gold)
    return {field[0].strip(): field[1] for field in fields}


def triggers(task: Task, gold: str) -> list[str]:
    if not gold.strip():
        raise _unreadable(task, gold)
    return gold.split(";")


def articles(task: Task, gold: str) -> list[str]:
    numbers = re.findall(r"\d+", gold)
    if not numbers or max(map(len, numbers)) > 9:
        raise _unreadable(task, gold)
    return list(dict.fromkeys(str(int(number)) for number in numbers))


def months(task: Task, gold: str) -> int:
    found = re.fullmatch(r"(\d{1,9})\s*(?:个?月)?", _bare(gold))
    if not found:
        raise _unreadable(task, gold)
    return int(found[1])


def amount(task: Task, gold: str) -> float:
    found = re.fullmatch(r"\D*(\d{1,18}(?:\.\d*)?)\s*元?", _bare(gold))
    if not found:
        raise _unreadable(task, gold)
    return float(found[1])


def _bare(gold: str) -> str:
    return _LEAD.sub("", gold.strip()).removesuffix("<eoa>").strip().removesuffix("。")


def _unreadable(task: Task, gold: str) -> InputError:
    form = message(f"grading.gold_form.{task.shape}", options="、".join(task.options))
    return InputError("grading.unreadable_gold", gold=excerpt(gold), task=task.id, form=form)
