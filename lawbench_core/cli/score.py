"""`lawbench score`: score answer files."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from lawbench_core import catalog
from lawbench_core.cli import law_rates, terminal
from lawbench_core.cli.options import (
    ReadingOption,
    SplitOption,
    SuiteOption,
    TaskOption,
    VoteFlag,
    report,
    task_list,
    tasks_of,
)
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Message
from lawbench_core.wording import message, points, say, signed

if TYPE_CHECKING:
    from lawbench_core.results.answer_sets import TaskResult

_ITEM_FILES = (".csv", ".xlsx", ".jsonl", ".json")


def register(app: typer.Typer) -> None:
    app.command()(score)


def score(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Answer files, a model's folder, or a folder of models.")
    ] = None,
    input_folder: Annotated[
        Path | None, typer.Option("-i", "--input_folder", help="The original scorer's way to give a path.")
    ] = None,
    outfile: Annotated[
        Path | None, typer.Option("-o", "--outfile", help="Also write the original scorer's CSV here.")
    ] = None,
    suite: SuiteOption = None,
    reading: ReadingOption = None,
    task: TaskOption = None,
    split: SplitOption = None,
    reader: Annotated[
        str | None,
        typer.Option(help="A model that picks what was meant where the corrected reading cannot tell."),
    ] = None,
    vote: VoteFlag = False,
    items: Annotated[
        Path | None,
        typer.Option(help="Also write each answer's score to a .csv, .xlsx, .jsonl or .json file."),
    ] = None,
    by_subject: Annotated[
        bool,
        typer.Option(
            "--by-subject", help="Also score the bar-exam tasks by legal subject, and on sound items alone."
        ),
    ] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Score answer files: JSON, JSON Lines, CSV, TSV, xlsx, or another evaluation tool's logs."""
    from lawbench_core.results.file_scoring import score_with_marks, with_options
    from lawbench_core.results.files.discovery import discover
    from lawbench_core.results.law_citations import has_book

    paths = [*(paths or []), *([input_folder] if input_folder else [])]
    if not paths:
        raise InputError("results.no_path")
    if outfile and outfile.is_dir():
        raise InputError("results.out_is_folder", path=str(outfile))
    if items and items.suffix.lower() not in _ITEM_FILES:
        raise InputError("tables.unknown_format", format=excerpt(items.suffix), known=", ".join(_ITEM_FILES))
    found = discover(paths, task_list(task, suite) or tasks_of(suite), split)
    if reader:
        from lawbench_core.results.model_reader import reader_named

        reader_named(reader)  # a missing endpoint is said once, not for every file
    files = with_options(found.files, vote=vote, itemised=bool(items), both_readings=not reading)
    checks_law = has_book()
    files = [replace(file, reader=reader or "", checks_law=checks_law) for file in files]
    with terminal.progress_bar() as progress:
        outcome = score_with_marks(files, reading, progress, keep_items=bool(items) or by_subject)
    results, failures = outcome.results, found.failures + outcome.failures
    notes = [*found.notes, *outcome.notes, *(note for result in results for note in result.notes)]
    notes += _repeated_tasks(results)
    if not task and all(path.is_dir() for path in paths):
        runs = {file.origin for file in found.files if file.planned}  # these say themselves what they lack
        notes += _absent_tasks([result for result in results if result.origin not in runs])
    report(notes, failures)
    if not results:
        if not failures:
            raise InputError("results.no_files", path=", ".join(map(str, paths)))
        raise typer.Exit(2)
    if as_json:
        cited = law_rates.as_json(outcome.citations)
        document = {"results": [_as_json(result) for result in results], "law_citations": cited}
        document["remarks"] = [
            {"model": own[0].model, "text": line} for own in _by_model(results) if (line := _aside(own))
        ]
        document |= {"subjects": _subject_records(results)} if by_subject else {}
        terminal.print_json(document | {"warnings": [*map(say, notes)], "errors": [*map(say, failures)]})
    else:
        _print_tables(results)
        if by_subject:
            _print_subjects(results)
        law_rates.print_rates(outcome.citations, [result.task for result in results])
    if outfile:
        _write_original_csv(results, outfile)
    if items:
        _write_items(results, items)
    if failures or any(result.aggregate.ungraded for result in results):
        raise typer.Exit(1)


def _by_model(results: Sequence["TaskResult"]) -> list[list["TaskResult"]]:
    def key(result: "TaskResult") -> tuple[str, ...]:
        return result.origin, result.model, result.split, catalog.get_task(result.task).suite

    return [list(group) for _, group in groupby(results, key)]


def _first_by_task(group: Sequence["TaskResult"]) -> dict[str, "TaskResult"]:
    return {result.task: result for result in reversed(group)}


def _repeated_tasks(results: Sequence["TaskResult"]) -> list[Message]:
    return [
        message("results.task_twice", file=result.file, first=first.file, task=result.task)
        for group in _by_model(results)
        for firsts in [_first_by_task(group)]
        for result in group
        if (first := firsts[result.task]) is not result
    ]


def _absent_tasks(results: Sequence["TaskResult"]) -> list[Message]:
    models: dict[str, list[str]] = {}
    for group in _by_model(results):
        suite = catalog.suite_of(group[0].task)
        if absent := [task.id for task in suite.usual_tasks if all(r.task != task.id for r in group)]:
            models.setdefault(", ".join(absent), []).append(group[0].model)
    return [
        message("results.absent_tasks", models=", ".join(dict.fromkeys(m)), tasks=tasks)
        for tasks, m in models.items()
    ]


def _as_json(result: "TaskResult") -> dict[str, object]:
    from lawbench_core.results.answer_sets import pooled_measures
    from lawbench_core.results.task_results import lenient_json

    aggregate = result.aggregate
    return {
        "model": result.model,
        "task": result.task,
        "n": aggregate.n,
        "score": aggregate.score,
        **lenient_json(aggregate, result.lenient),
        "abstention_rate": aggregate.abstention_rate,
        "signature": str(aggregate.signature),
        "measures": pooled_measures([result]),
        "split": result.split,
        "reading": result.reading,
        "file": result.file,
        "expected": result.coverage.expected,
        "excluded": aggregate.excluded,
        "ungraded": aggregate.ungraded,
        "gave_up": result.gave_up,
        "reasoning_set_aside": result.reasoned,
        "empty": result.empty,
        "other_golds": result.coverage.foreign,
        "partial": result.partial,
        "sampled": result.coverage.sampled,
    }


def _print_tables(results: Sequence["TaskResult"]) -> None:
    for group in _by_model(results):
        lenient = next((result.lenient.signature.reading for result in group if result.lenient), None)
        rows = [
            [
                *(result.task, say(catalog.get_task(result.task).name), *_scores([result], lenient)),
                *(points(result.aggregate.abstention_rate), result.aggregate.n, _remarks(result)),
            ]
            for result in group
        ]
        by_task = _first_by_task(group)
        averaged = [by_task[t] for t in catalog.averaged(by_task) if by_task[t].aggregate.score is not None]
        if len(averaged) > 1:
            rows.append(["", f"Mean of {len(averaged)} tasks", *_scores(averaged, lenient), "", "", ""])
        title = f"{group[0].model} ({group[0].split}, {group[0].reading} reading)"
        beside = [lenient.capitalize(), "Gap"] if lenient else []
        terminal.print_table(
            ["Task", "Name", "Score", *beside, "Abstained %", "Items", "Remarks"], rows, title
        )
        aggregates = [*(r.aggregate for r in group), *(r.lenient for r in group if r.lenient)]
        lines = [_aside(group), *dict.fromkeys(str(aggregate.signature) for aggregate in aggregates)]
        terminal.print_lines([*(f"  {line}" for line in lines if line), ""])


def _scores(results: Sequence["TaskResult"], lenient: str | None) -> list[str]:
    """Their mean; and under the lenient reading, with the gap."""

    def mean(figures: Iterable[float | None]) -> float | None:
        known = [figure for figure in figures if figure is not None]
        return fmean(known) if known else None

    beside = mean(r.lenient.score for r in results if r.lenient), mean(r.gap for r in results)
    score = points(mean(result.aggregate.score for result in results))
    return [score, points(beside[0]), signed(beside[1])] if lenient else [score]


def _aside(results: Sequence["TaskResult"]) -> str:
    from lawbench_core.results.task_results import asides

    return " ".join(map(say, asides(results)))


def _subject_records(results: Sequence["TaskResult"]) -> list[dict[str, object]]:
    from lawbench_core.statistics import subjects

    return subjects.records(results)


def _print_subjects(results: Sequence["TaskResult"]) -> None:
    from lawbench_core.statistics import subjects

    def figures(share: subjects.Share) -> list[object]:
        interval = "–".join(map(points, share.interval or ())) or "–"
        return [len(share.items), points(share.score), interval]

    found = [(own[0], groups) for own in _by_model(results) if (groups := subjects.groups(own))]
    for first, groups in found:
        terminal.print_table(
            ["Task or subject", "Items", "Score", "95% interval", "Sound items", "Score", "95% interval"],
            [[say(group.label), *figures(group.whole), *figures(group.sound)] for group in groups],
            f"{first.model} by subject ({first.split}, {first.reading} reading)",
        )
    print(say("board.subjects.about" if found else "board.subjects.none"))


def _remarks(result: "TaskResult") -> str:
    counts = {
        "left out": result.aggregate.excluded,
        "ungraded": result.aggregate.ungraded,
        "golds or items not the benchmark's": result.coverage.foreign,
    }
    flags = {"partial": result.partial, "sampled": result.coverage.sampled}
    return ", ".join(
        [*(flag for flag in flags if flags[flag]), *(f"{n} {what}" for what, n in counts.items() if n)]
    )


def _write_items(results: Sequence["TaskResult"], path: Path) -> None:
    from lawbench_core.data import exports
    from lawbench_core.data.atomic import write_atomically
    from lawbench_core.results.item_sheet import item_sheet

    kind = path.suffix.lower()
    sheet = item_sheet(results, as_text=not kind.startswith(".json"))
    if not kind.startswith(".json"):
        return exports.write(sheet, path)
    lines = [json.dumps(dict(zip(sheet.columns, row, strict=True)), ensure_ascii=False) for row in sheet.rows]
    text = "\n".join(lines) if kind == ".jsonl" else "[" + ",\n".join(lines) + "]"
    write_atomically(path, f"{text}\n".encode("utf-8", "backslashreplace"))


def _write_original_csv(results: Sequence["TaskResult"], path: Path) -> None:
    from lawbench_core.data import exports
    from lawbench_core.data.atomic import write_atomically

    columns = ["task", "model_name", "score", "abstention_rate", "split", "reading"]
    rows = [
        [
            r.task,
            r.model,
            r.aggregate.score,
            r.aggregate.abstention_rate,
            r.aggregate.signature.split,
            r.reading,
        ]
        for r in results
    ]
    # The original's four columns are a fixed format, but another reading must not pass for the default one.
    width = 4 if all(r.reading == catalog.suite_of(r.task).default_reading for r in results) else 6
    content = exports.to_plain_csv(exports.Sheet(columns[:width], [row[:width] for row in rows]))
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
    else:
        write_atomically(path, content)
