"""Faults of the data, found by looking at it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lawbench_core import catalog
from lawbench_core.answers.records import read_records
from lawbench_core.answers.stored import published_files
from lawbench_core.data import download
from lawbench_core.errors import DataUnavailable
from lawbench_core.schema import Example, Message
from lawbench_core.suites.lawbench import files, golds, ideal, prompts
from lawbench_core.suites.lawbench.tasks import TASKS
from lawbench_core.wording import message


@dataclass(frozen=True)
class Fault:
    kind: str
    task: str
    count: int
    items: tuple[str, ...] = ()  # ids
    other: str = ""  # the other task, or the model

    @property
    def message(self) -> Message:
        return message(f"audit.fault.{self.kind}", count=self.count, other=self.other)


def find_faults(task_id: str, split: str) -> list[Fault]:
    """The faults within one task."""
    examples = catalog.load(task_id, split)
    first = {example.question: example for example in reversed(examples)}
    found = {
        "left_out": [example for example in examples if golds.is_left_out(example)],
        "duplicate": [example for example in examples if first[example.question] is not example],
        "empty_gold": [example for example in examples if not example.gold.strip()],
        "no_full_marks": [example for example in examples if ideal.ceiling_note(example)],
        "in_worked_example": [e for e in _one_shot(task_id, split) if e.question.strip() in e.instruction],
    }
    faults = [_fault(kind, task_id, members) for kind, members in found.items() if members]
    return [*faults, *_answer_file_faults(task_id, split, examples)]


def find_shared_cases(split: str, task_ids: Sequence[str] = ()) -> list[Fault]:
    """Cases that two tasks share, and golds of one that the other's question prints."""
    tasks = task_ids or [task.id for task in TASKS]
    by_case = {task: {catalog.case_of(e): e for e in catalog.load(task, split)} for task in tasks}
    faults = []
    for position, task in enumerate(tasks):
        for other in tasks[position + 1 :]:
            if shared := [example for case, example in by_case[task].items() if case in by_case[other]]:
                faults.append(_fault("shared_case", task, shared, other))
        for other in (other for other in tasks if other != task):
            twins = ((e, by_case[other].get(case)) for case, e in by_case[task].items())
            # A gold with its prefix, such as 法条:…, stands in a question only if it was printed there.
            if leaked := [e for e, twin in twins if twin and ":" in e.gold and e.gold in twin.question]:
                faults.append(_fault("gold_printed", task, leaked, other))
    return faults


def _fault(kind: str, task_id: str, examples: Sequence[Example], other: str = "") -> Fault:
    return Fault(kind, task_id, len(examples), tuple(example.id for example in examples), other)


def _one_shot(task_id: str, split: str) -> Sequence[Example]:
    if split in files.SPLITS and download.obtainable(files.data_file(task_id, "one_shot")):
        return catalog.load(task_id, "one_shot")
    return ()


def _answer_file_faults(task_id: str, split: str, examples: Sequence[Example]) -> Iterator[Fault]:
    """In the usual models' answers to the two tasks that have such faults, and in any others at hand."""
    if task_id not in ("2-1", "2-2"):
        return
    foreign: Counter[int] = Counter()
    known = {example.gold for example in examples}
    for model, by_task in published_files(split).items():
        file = by_task[task_id]
        if not (download.obtainable if model in files.DEFAULT_MODELS else download.is_stored)(file):
            continue
        try:
            records = read_records(download.read(file), file.path)
        except DataUnavailable:
            continue
        if task_id == "2-1" and (count := sum(prompts.has_chat_template(r.prompt) for r in records)):
            yield Fault("chat_template", task_id, count, other=model)
        foreign[sum(record.gold not in known for record in records)] += 1
    if task_id == "2-2" and (count := max(foreign, default=0)):
        yield Fault("not_in_data", task_id, count)
