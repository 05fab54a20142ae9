"""The benchmark's five public files. Only that of cat4-1 has been seen, so little is asked of a record."""

import json
from pathlib import Path

from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile, public_files
from lawbench_core.errors import InputError
from lawbench_core.schema import Example, ItemId, Progress, Task
from lawbench_core.suites.citation import records

SPLIT = "test"
DATA_VERSION = "d4e5830"
_REQUIRED = ("id", "qa_style", "question", "ground_truth")


def data_file(task_id: str) -> PublicFile:
    files = public_files("legalcitebench")
    return next(file for path, file in files.items() if f"/{task_id}_" in path)


def load_examples(task: Task, split: str, progress: Progress | None) -> tuple[Example, ...]:
    file = data_file(task.id)
    return download.examples(
        file, lambda content: read_examples(task, content, Path(file.path).name), progress
    )


def read_examples(task: Task, content: bytes, name: str) -> tuple[Example, ...]:
    """An item's number is its line's, from 0: a record's own id names the opinion, and repeats."""
    examples = []
    for number, line in enumerate(content.split(b"\n")):
        if not line.strip():
            continue
        try:
            record = json.loads(line.decode("utf-8-sig", "replace"), strict=False)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise InputError("citation.data.not_a_record", file=name, line=number + 1)
        if missing := [field for field in _REQUIRED if field not in record]:
            raise InputError("citation.data.lacks", file=name, line=number + 1, field=missing[0])
        try:
            gold = records.gold_text(task.id, record)
        except ValueError:
            gold = ""  # such an item is excluded, and the others keep their numbers
        item, question = str(ItemId(SPLIT, task.id, str(number))), str(record["question"])
        case = opinion_case(record.get("source_case_id") or record["id"])
        examples.append(Example(item, task.id, task.instruction, question, gold, case=case))
    return tuple(examples)


def opinion_case(opinion_id: object) -> str:
    """`Example.case` for every item that rests on one opinion of the Caselaw Access Project."""
    return f"cap:{opinion_id}"
