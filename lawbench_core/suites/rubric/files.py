"""The public tasks. They carry no licence, so they are downloaded only when the user asks for them."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from lawbench_core import settings
from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile, public_files
from lawbench_core.errors import DataUnavailable
from lawbench_core.schema import Document, Example, Progress, Task
from lawbench_core.suites.rubric.deal_points import fields, samples
from lawbench_core.wording import message

VERSIONS = {"biglaw": "a0bdafe", "plawbench": "f6ee07b"}
_TASK_FILES = {"biglaw": "blb-core/core-samples.csv", "plawbench": "practical_case_analysis_250.jsonl"}


def is_fetched(split: str) -> bool:
    return all(map(download.is_stored, public_files(split).values()))


def fetch(split: str, progress: Progress | None = None, *, scans: bool = False) -> int:
    """Download a split, extract its documents' text, and count its tasks. Reading `scans` takes minutes."""
    from lawbench_core.data import documents

    for file in public_files(split).values():
        download.read(file, progress)
    examples = _examples(split, _task_file(split).local_path)
    for example in examples:
        for document in example.documents:
            if documents.is_scan(documents.pages_of(document)) and scans:
                documents.read_pages(document, progress)
    if split == samples.SPLIT and download.obtainable(samples.sheet()):
        samples.load(progress, fetching=True)
    return len(examples)


def load_examples(task: Task, split: str, progress: Progress | None) -> tuple[Example, ...]:
    if task == fields.TASK:
        here = download.is_stored(samples.sheet()) and samples.load(progress, fetching=False)
        # To have fetched the split, or to have set a mirror, is to have asked for it.
        wanted = is_fetched(split) or settings.mirror()
        if found := here or (wanted and samples.load(progress, fetching=True)):
            return found
        raise _not_fetched(split)
    if not is_fetched(split):
        raise _not_fetched(split)
    return _examples(split, _task_file(split).local_path)


def _task_file(split: str) -> PublicFile:
    return public_files(split)[_TASK_FILES[split]]


def _not_fetched(split: str) -> DataUnavailable:
    return DataUnavailable("rubric.not_fetched", name=message(f"rubric.split.{split}"), split=split)


@lru_cache(maxsize=4)
def _examples(split: str, path: Path) -> tuple[Example, ...]:
    from lawbench_core.suites.rubric import importing, task_files

    if (content := download.read_stored(_task_file(split))) is None:
        raise _not_fetched(split)
    examples = []
    for task in task_files.read_tasks(content, path.name)[0]:
        beside = [Document(d.name, path=str(path.parent / "documents" / d.name)) for d in task.documents]
        examples.append(importing.as_example(replace(task, documents=tuple(beside)), split))
    return tuple(examples)
