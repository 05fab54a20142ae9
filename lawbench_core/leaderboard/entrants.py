"""Whose answers there are to show: published models, the user's runs, a pack's samples, trivial baselines."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from lawbench_core import catalog, scoring
from lawbench_core.answers.answer_sets import Answer, AnswerFile, AnswerSet, Coverage, Part
from lawbench_core.answers.batch import Outcome
from lawbench_core.answers.discovery import Found, discover
from lawbench_core.answers.score_cache import cached
from lawbench_core.answers.stored import published_files, sample_label
from lawbench_core.answers.task_results import sum_up
from lawbench_core.data import download, packs
from lawbench_core.data.known_runs import known_runs
from lawbench_core.errors import InputError
from lawbench_core.leaderboard.baselines import baselines
from lawbench_core.schema import Message, Score
from lawbench_core.wording import message

# Any origin but these is the folder of a run.
Kind = Literal["published", "sample", "baseline", "upload", "run"]
_ORIGINS: tuple[Kind, ...] = ("published", "sample", "baseline", "upload")
BASELINES = ("best", "pasted_question")


def kind_of(origin: str) -> Kind:
    return next((kind for kind in _ORIGINS if kind == origin), "run")


def key_of(origin: str, model: str) -> str:
    """Names a contender in a link, without giving away a folder."""
    kind = kind_of(origin)
    if kind in ("run", "upload"):
        return f"{kind}:{hashlib.sha256(ascii((origin, model)).encode()).hexdigest()[:10]}"
    return f"{kind}:{model}"


def name_of(origin: str, model: str) -> Message:
    if origin == "sample":
        return sample_label(model)
    return message(f"board.baseline.{model}") if origin == "baseline" else message("board.name", name=model)


def published(split: str, *, stored_only: bool = False) -> list[AnswerFile]:
    return [
        AnswerFile(model, (Part(file.path, file),), "published", task, split)
        for model, by_task in published_files(split).items()
        for task, file in by_task.items()
        if not stored_only or download.is_stored(file)
    ]


def samples(split: str) -> list[AnswerFile]:
    """A pack's sample answers, as if each set were a model's."""
    found = []
    for task in catalog.tasks() if packs.exists(split) else ():
        if split not in packs.names(task.id):
            continue
        records = defaultdict(list)
        for example in catalog.load(task.id, split):
            for name, text in example.samples.items():
                records[name].append({"id": example.id, "prediction": text})
        for name, own in records.items():
            part = Part(f"{name}/{task.id}.json", json.dumps(own).encode())
            found.append(AnswerFile(name, (part,), "sample", task.id, split))
    return found


def named(name: str, split: str | None, tasks: Sequence[str]) -> list[AnswerFile]:
    """The files of the published model, or the set of samples, of this name."""
    candidates = [*published(split or "zero_shot"), *samples(split or packs.STARTER)]
    tasks = tasks or [task.id for task in catalog.get_suite("lawbench").tasks]
    return [file for file in candidates if file.model == name and file.task in tasks]


def runs(more: Sequence[Path] = (), split: str | None = None) -> Found:
    """The folders that `lawbench run` wrote, and further paths, which are of `split` unless they say."""
    found = discover(more) if more else Found()
    found.notes += [
        message("board.other_split", file=file.name, split=file.split)
        for file in {f.origin: f for f in found.files if f.split not in (None, split)}.values()
    ]
    found.files = [replace(file, likely_split=split) for file in found.files]
    given = {Path(file.origin).resolve() for file in found.files}
    try:
        folders = [folder for folder in known_runs() if folder.resolve() not in given]
    except InputError as error:
        found.notes.append(error.message)
        return found
    for folder in folders:
        try:
            run = discover([folder])
        except (InputError, OSError):  # it has no reply yet
            continue
        found.files += [file for file in run.files if file.planned is not None]
        found.notes += run.failures
    return found


def at_hand(split: str, own: Iterable[AnswerFile]) -> list[AnswerFile]:
    """Every file that can be scored for a split's board without a download."""
    mine = [file for file in own if file.split in (split, None)]
    return [*published(split, stored_only=True), *samples(split), *mine]


def baseline_answers(
    task_id: str, split: str, reading: str
) -> dict[str, tuple[AnswerSet, tuple[Score, ...]]]:
    examples, found = catalog.load(task_id, split), baselines(task_id, split, reading)
    pasted = [baseline for baseline in found if baseline.answer is None]
    answered = {}
    for model, baseline in zip(BASELINES, [*found[:1], *pasted], strict=False):
        answers = tuple(
            Answer(example, example.question if baseline.answer is None else baseline.answer, baseline.name)
            for example in examples
        )
        coverage = Coverage(len(examples), joined=True)
        own = AnswerSet(model, "baseline", model, task_id, split, answers, coverage, (baseline.name,))
        answered[model] = own, baseline.scores
    return answered


def baseline_results(task_id: str, split: str, reading: str | None) -> Outcome:
    resolved = scoring.resolve_reading(task_id, reading)

    def compute() -> Outcome:
        answered = baseline_answers(task_id, split, resolved).values()
        return Outcome([sum_up(answers, scores, resolved, keep_items=True) for answers, scores in answered])

    return cached(("baseline", task_id, split, resolved), catalog.data_version(task_id, split), compute)
