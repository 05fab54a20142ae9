"""LawBench's public files: the two splits, the published answers and results, and the tables of task 2-1."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile, public_files
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, ItemId, Progress, Task

SPLITS = ("zero_shot", "one_shot")
MINI = "mini"  # ten items of each task of the first
ITEMS = 500  # in every task of both splits
DATA_VERSION = "e30981b"
DEFAULT_MODELS = ("GPT4", "qwen-7b-chat-hf", "chatlaw-13b-hf")


def data_file(task_id: str, split: str) -> PublicFile:
    return public_files("lawbench")[f"data/{SPLITS[0] if split == MINI else split}/{task_id}.json"]


def results_file(split: str) -> PublicFile:
    return public_files("lawbench")[f"predictions/{split}/results.csv"]


def table_files() -> tuple[PublicFile, PublicFile]:
    files = public_files("lawbench")
    return files["evaluation/utils/data/cilin.txt"], files["evaluation/utils/data/confusion_dict.txt"]


@cache
def published_models(split: str) -> tuple[str, ...]:
    paths = (path.split("/") for path in public_files("lawbench"))
    return tuple(sorted({p[2] for p in paths if p[:2] == ["predictions", split] and len(p) == 4}))


def answer_files(model: str, split: str) -> dict[str, PublicFile]:
    """By task, a model's published answers. No model has any for 2-9 or 2-10."""
    if model not in published_models(split):
        raise InputError("data.unknown_model", model=excerpt(model), known=", ".join(published_models(split)))
    folder = f"predictions/{split}/{model}/"
    return {
        Path(path).stem: file for path, file in public_files("lawbench").items() if path.startswith(folder)
    }


@cache
def published_answers(split: str) -> dict[str, dict[str, PublicFile]]:
    split = SPLITS[0] if split == MINI else split
    models = sorted(published_models(split), key=lambda model: (*DEFAULT_MODELS, model).index(model))
    return {model: answer_files(model, split) for model in models}


def load_examples(task: Task, split: str, progress: Progress | None) -> tuple[Example, ...]:
    def parse(content: bytes) -> tuple[Example, ...]:
        return tuple(
            Example(
                str(ItemId(split, task.id, str(number))),
                task.id,
                row["instruction"],
                row["question"],
                row["answer"],
            )
            for number, row in enumerate(json.loads(content))
        )

    return download.examples(data_file(task.id, split), parse, progress)


def usual_files(splits: Sequence[str] = (), models: Sequence[str] = ()) -> list[PublicFile]:
    """The data, tables and results, with the answers of some models: by default zero-shot, of three."""
    splits = [SPLITS[0] if split == MINI else split for split in splits]
    chosen = splits or SPLITS
    data = [
        file
        for path, file in public_files("lawbench").items()
        if path.split("/")[:2] in [["data", s] for s in chosen]
    ]
    answers = [
        file
        for split in splits or SPLITS[:1]
        for model in models or DEFAULT_MODELS
        for file in answer_files(model, split).values()
    ]
    return [*data, *table_files(), *map(results_file, chosen), *answers]


def by_folder() -> dict[str, list[PublicFile]]:
    """Of the models' folders, only those of which something is here."""
    folders: dict[str, list[PublicFile]] = {}
    for path, file in public_files("lawbench").items():
        folders.setdefault(f"lawbench/{path.rpartition('/')[0]}", []).append(file)
    return {
        name: members
        for name, members in folders.items()
        if not (name.startswith("lawbench/predictions/") and name.count("/") == 3)
        or any(map(download.is_stored, members))
    }
