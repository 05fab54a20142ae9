"""What a command is given: tasks by a file or a name, and marks."""

from pathlib import Path
from typing import Any

from lawbench_core.data import decoding, json_document, packs
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing.rubrics import attachments, task_files
from lawbench_core.schema import Example
from lawbench_core.suites.rubric import files
from lawbench_core.suites.rubric.rubrics import TASK


def tasks_in(source: str) -> dict[str, Example]:
    """By their own ids, the tasks of a task file, a pack or a public split. Documents are not opened."""
    path = Path(source)
    if not path.is_file() and source in files.VERSIONS:
        examples = files.load_examples(TASK, source, None)
    elif not path.is_file() and packs.exists(source):
        examples = packs.examples(source, TASK)
    else:
        content = decoding.read_bytes(path)
        if path.suffix.lower() == ".json" and b'"lawbench-pack"' in content[:200]:
            examples = packs.examples(str(path.absolute()), TASK)
        else:
            examples = tuple(
                attachments.as_example(task, "file") for task in task_files.read_tasks(content, path.name)[0]
            )
    return {example.item.own: example for example in examples}


def task_in(source: str, task_id: str | None) -> Example:
    """The id may be left out where there is only one task."""
    tasks = tasks_in(source)
    if task_id is None and len(tasks) == 1:
        return next(iter(tasks.values()))
    if task_id is None or task_id not in tasks:
        known = excerpt(", ".join(tasks), 200)
        raise InputError(
            "rubric.wrong.no_task", file=Path(source).name, task=excerpt(task_id or ""), known=known
        )
    return tasks[task_id]


def read_marks(given: str) -> tuple[dict[str, Any], str]:
    """A JSON object, from a file or written out, and its name for errors."""
    inline = given.lstrip().startswith("{")
    name = "--marks" if inline else Path(given).name
    text = given if inline else decoding.decode(decoding.read_bytes(Path(given)), name)
    if not isinstance(document := json_document.parse(text, name, str), dict):
        raise InputError("rubric.marks.shape", key=name)
    return document, name
