"""Score all of a suite's published answers, and write them as the table that `item_table` reads."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lawbench_core import catalog, scoring
from lawbench_core.answers.answer_sets import AnswerFile, Part, TaskResult, checksum
from lawbench_core.answers.batch import Outcome, noting_failure, score_files
from lawbench_core.answers.loading import content_of, read_answers
from lawbench_core.answers.task_results import score_answers, sum_up
from lawbench_core.data import download
from lawbench_core.errors import InputError
from lawbench_core.leaderboard import item_table, rows
from lawbench_core.leaderboard.item_table import ABSENT, STEPS, Table, pack
from lawbench_core.leaderboard.rules import rules_of
from lawbench_core.schema import MEAN, Message, Progress
from lawbench_core.suite import Suite
from lawbench_core.wording import message

Results = Mapping[str, Mapping[str, TaskResult]]  # by model and task


def build(suite: Suite, clone: Path, progress: Progress) -> tuple[bytes, list[Message]]:
    """The table's file, and what could not be scored."""
    split, files, failures = suite.default_split, [], []
    for model, by_task in suite.published_answers(split).items():
        for task, file in by_task.items():
            if (path := clone / file.path).is_file() and file.matches(
                content_of(part := Part(file.path, path))
            ):
                files.append(AnswerFile(model, (part,), "published", task, split))
            else:
                failures.append(message("board.table.lacks", file=file.path))
    if not files:
        raise InputError("board.table.no_clone", path=str(clone))
    for file in rules_of(suite.id).published_files(split):
        download.read(file)
    results: dict[str, dict[str, dict[str, TaskResult]]] = defaultdict(lambda: defaultdict(dict))
    outcome = score_files(files, None, progress, partial(_score, readings=rules_of(suite.id).readings))
    for result in outcome.results:
        if lack := suite.shortfall(result.aggregate.signature):
            raise InputError("results.shortfall", file=result.file, lack=lack)
        results[result.reading][result.model][result.task] = result
    return json.dumps(
        document_of(suite, results), separators=(",", ":")
    ).encode(), failures + outcome.failures


def document_of(suite: Suite, results: Mapping[str, Results]) -> dict[str, Any]:
    """`results` are by reading."""
    split, models = suite.default_split, list(results[suite.default_reading])
    answered = [
        t.id for t in suite.tasks if any(t.id in own for own in results[suite.default_reading].values())
    ]
    document: dict[str, Any] = {
        "version": item_table.VERSION,
        "models": models,
        "tasks": {task: _task(task, split, models, results) for task in answered},
        "rows": {name: dict.fromkeys(results) for name in (split, *suite.subsets)},
    }
    table = Table(document)
    published = {(own.reading, own.model): own for own in rules_of(suite.id).published(split)}
    for reading, by_model in results.items():
        made = {}
        for model, by_task in by_model.items():
            own, figures = {task: _plain(r) for task, r in by_task.items()}, published.get((reading, model))
            made[model] = (
                rows.of_figures(suite, "published", figures, own)
                if figures
                else rows.of_results(own, tuple(answered))
            )
        document["rows"][split][reading] = _cells(made)
        for subset in suite.subsets:
            found = {
                m: {t: r for t in answered if (r := table.result(m, t, subset, reading))} for m in models
            }
            document["rows"][subset][reading] = _cells(
                {m: rows.of_results(own, tuple(answered)) for m, own in found.items()}
            )
    return document


def _score(file: AnswerFile, _: str | None, readings: Sequence[str]) -> Outcome:
    """Each item's counts end with its value and abstention, as the table holds them."""
    outcome = Outcome()
    with noting_failure(file.name, outcome):
        for answers in read_answers(file, identify=True):
            for reading in readings:
                scores = score_answers(answers, reading)
                result = sum_up(answers, scores, reading, keep_items=True)
                valued = [score for score in scores if score.value is not None]
                packed = (2 * round(STEPS * (s.value or 0)) + (s.status == "abstained") for s in valued)
                items = (i._replace(counts=(*i.counts, n)) for i, n in zip(result.items, packed, strict=True))
                outcome.results.append(replace(result, items=tuple(items)))
    return outcome


def _plain(result: TaskResult) -> TaskResult:
    return replace(result, items=tuple(item._replace(counts=item.counts[:-1]) for item in result.items))


def _task(task_id: str, split: str, models: Sequence[str], results: Mapping[str, Results]) -> dict[str, Any]:
    examples = [example for example in catalog.load(task_id, split) if not scoring.is_excluded(example)]
    scores = {}
    for reading, by_model in results.items():
        entries = []
        for result in (by_model[model].get(task_id) for model in models):
            counts = {item.id: item.counts for item in result.items} if result else {}
            entries += [(own[-1], *own[:-1]) if (own := counts.get(e.id)) else (ABSENT,) for e in examples]
        width = 1 if catalog.get_task(task_id).pooling is MEAN else max(map(len, entries))
        scores[reading] = [pack([int((*entry, *[0] * width)[n]) for entry in entries]) for n in range(width)]
    return {
        "ids": " ".join(example.item.own for example in examples),
        "cases": " ".join(map(catalog.case_of, examples)),
        "golds": pack([checksum(example.gold) for example in examples]),
        "scores": scores,
    }


def _cells(made: Mapping[str, rows.Row]) -> dict[str, object]:
    def figures(cell: rows.Cell) -> list[float | None]:
        others = (cell.abstention_rate, *(cell.interval or (None, None)))
        return [round(cell.score, 12), *(None if own is None else round(own, 4) for own in others)]

    return {model: {name: figures(cell) for name, cell in row.cells.items()} for model, row in made.items()}
