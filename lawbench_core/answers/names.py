"""The task and the split that a name gives: of a file, a sheet, a folder or another tool's task."""

import re

from lawbench_core import catalog

SPLIT = re.compile(r"(?<![a-z0-9])(?:(zero|0)|one|1)[-_ ]?shot(?![a-z])", re.IGNORECASE)

_IN_IDENTIFIER = re.compile(r"(?<=lawbench[-_])(\d)_(\d)")  # a function's name can have no hyphen


def is_task(name: str) -> bool:
    return any(task.id == name for task in catalog.tasks())


def task_in_name(stem: str) -> str | None:
    """The one task id that stands alone in a name: `2-10`, `lawbench-3-3-charge_prediction-0-shot`."""
    ids = "|".join(re.escape(task.id) for task in sorted(catalog.tasks(), key=lambda task: -len(task.id)))
    name = _IN_IDENTIFIER.sub(r"\1-\2", SPLIT.sub("", stem).lower())
    found = set(re.findall(rf"(?<![a-z0-9])(?<!\d[-.])({ids})(?![a-z0-9]|-\d)", name))
    return found.pop() if len(found) == 1 else None


def task_named_by(value: object) -> str | None:
    return task_in_name(value[:200]) if isinstance(value, str) else None


def split_in_name(name: str) -> str | None:
    match = SPLIT.search(name)
    return None if match is None else "zero_shot" if match[1] else "one_shot"
