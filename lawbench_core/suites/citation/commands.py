"""`lawbench citation build`, `result`, `leaderboard`, `agreement` and `floors`"""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lawbench_core.cli import terminal
from lawbench_core.cli.score import SplitOption, report
from lawbench_core.cli.terminal import JsonFlag, percent, print_json, print_table
from lawbench_core.errors import DataUnavailable, InputError
from lawbench_core.suites.citation.files import SPLIT
from lawbench_core.suites.citation.tasks import CATEGORIES
from lawbench_core.wording import message, say

if TYPE_CHECKING:
    from lawbench_core.answers.answer_sets import AnswerSet
    from lawbench_core.suites.citation.results.summary import Summary

AnswerPaths = Annotated[list[Path], typer.Argument(help="One model's answer files, or their folder.")]


def register(app: typer.Typer) -> None:
    citation = typer.Typer(help="The citation suite: build sets, sum up results and rank them.")
    for command in (build, result, leaderboard, agreement, floors):
        citation.command()(command)
    app.add_typer(citation, name="citation")


def build(
    folder: Annotated[Path, typer.Argument(help="Opinions of the Caselaw Access Project, as JSON files.")],
    name: Annotated[str | None, typer.Option(help="The pack's name. Default: custom-SEED.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same items.")] = 0,
    out: Annotated[Path | None, typer.Option(help="Write the pack here, in place of installing it.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a custom set of all five categories from court opinions."""
    from lawbench_core.data import packs
    from lawbench_core.suites.citation import building

    with terminal.progress_bar() as progress:
        pack, notes = building.build(folder, name or f"custom-{seed}", seed, progress)
    if out:
        out = out / f"{pack.name}.json" if out.is_dir() else out
        packs.write(pack, out)
    path = out or packs.install(pack)
    report(notes, [])
    counts = Counter(example.task for example in pack.examples)
    items = {task: counts[task] for task in CATEGORIES}
    if as_json:
        print_json({"name": pack.name, "path": str(path), "provenance": pack.provenance, "items": items})
    else:
        print_table(["Task", "Items"], items.items())
        print(f"{pack.name} is a {pack.provenance}. It is in {path}")
        print(f"Use it with --split {out or pack.name}")


def result(
    paths: AnswerPaths,
    reading: Annotated[str, typer.Option(help="offline, or judge for the benchmark's own way.")] = "offline",
    split: SplitOption = None,
    out: Annotated[Path | None, typer.Option(help="Also write the benchmark's result JSON here.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Sum up one model's answers: the five categories and the hallucination rate, from 0 to 100."""
    from lawbench_core.data.atomic import write_atomically
    from lawbench_core.suites.citation.results import result_file
    from lawbench_core.suites.citation.results.summary import summarise

    if out and out.is_dir():
        raise InputError("results.out_is_folder", path=str(out))
    sets = _answer_sets(paths, split)
    with terminal.progress_bar() as progress:
        summary = summarise(sets, reading, progress)
    report([note for category in summary.categories.values() for note in category.notes], [])
    document = result_file.dump(summary.as_result())
    if out:
        write_atomically(out, json.dumps(document, indent=1).encode("ascii") + b"\n")
    if as_json:
        print_json(document)
    else:
        _print_summary(summary)
    if summary.ungraded:
        raise typer.Exit(1)


def leaderboard(
    files: Annotated[list[Path], typer.Argument(help="Result JSON files, one a model.")],
    as_json: JsonFlag = False,
) -> None:
    """Rank result files by the normalised overall. Offline scores are ranked apart from a judge's."""
    from lawbench_core.data import decoding
    from lawbench_core.suites.citation.results import board, result_file

    contents = {str(file): decoding.read_bytes(file, result_file.MAX_BYTES, str(file)) for file in files}
    boards = board.boards([result_file.read(content, name) for name, content in contents.items()])
    if len(boards) > 1:
        terminal.warn(message("citation.board.apart"))
    if as_json:
        rows = [
            {"model": row.result.model, "overall": row.overall, "rank": row.rank}
            | {"split": own.split, "reading": own.reading, "result": result_file.dump(row.result)}
            for own in boards
            for row in own.rows
        ]
        print_json({"rows": rows})
        return
    for own in boards:
        cells = [
            [
                row.rank or "–",
                row.result.model,
                _figure(row.overall, 3),
                *map(_figure, row.result.figures.values()),
            ]
            for row in own.rows
        ]
        title = f"{say(f'citation.reading.{own.reading}')}, {own.split}; self-reported"
        print_table(["Rank", "Model", "Overall", *CATEGORIES, "Hallucination %"], cells, title)


def agreement(paths: AnswerPaths, split: SplitOption = None, as_json: JsonFlag = False) -> None:
    """Score answers both offline and with the judge, and show how far the two agree."""
    from lawbench_core.models.judge import current_judge
    from lawbench_core.suites.citation.results.agreement import measure

    judge, sets = current_judge(), _answer_sets(paths, split)
    with terminal.progress_bar() as progress:
        rows = measure(sets, progress)
    if as_json:
        print_json({"judge": judge.model, "tasks": [asdict(row) for row in rows]})
    else:
        cells = [
            [
                *(row.task, row.n, row.ungraded),
                *map(percent, (row.offline, row.judge, row.same, row.mean_gap)),
                _figure(row.correlation),
            ]
            for row in rows
        ]
        columns = ["Task", "Items", "Ungraded", "Offline", "Judge", "Same score %", "Mean gap", "Pearson r"]
        print_table(columns, cells, f"The offline scorer against {judge.model}")
    if ungraded := rows[-1].ungraded:
        terminal.warn(message("citation.answers.ungraded", count=ungraded))
        raise typer.Exit(1)


def floors(
    split: Annotated[str, typer.Option(help="test, starter or a pack.")] = SPLIT, as_json: JsonFlag = False
) -> None:
    """Show what one fixed answer to every item earns."""
    from lawbench_core import catalog
    from lawbench_core.suites.citation.results.floors import measured

    rows, failures = [], []
    for task in [task for task in CATEGORIES if split in catalog.splits(task)] or CATEGORIES:
        try:
            rows += measured(task, split)
        except DataUnavailable as error:
            failures.append(error.message)
    report([], failures)
    if rows and as_json:
        print_json({"split": split, "floors": [asdict(row) for row in rows]})
    elif rows:
        cells = [[row.task, row.answer, percent(row.score)] for row in rows]
        print_table(
            ["Task", "Always answering", "Score"], cells, f"{say('citation.reading.offline')}, {split}"
        )
    if failures:
        raise typer.Exit(1 if rows else 2)


def _answer_sets(paths: list[Path], split: str | None) -> list["AnswerSet"]:
    from lawbench_core.answers.discovery import discover
    from lawbench_core.suites.citation.results.summary import answer_sets

    found = discover(paths, split=split)
    report(found.notes, found.failures)
    if found.failures:
        raise typer.Exit(2)
    return answer_sets(found.files)


def _print_summary(summary: "Summary") -> None:
    from lawbench_core.suites.citation.results.floors import by_the_ladders

    rows = [
        [
            task,
            say(f"citation.task.{task}.name"),
            percent(category.aggregate.score),
            *(percent(summary.halves.get(task, {}).get(half)) for half in ("true", "fake")),
            percent(max(floor.score for floor in by_the_ladders() if floor.task == task)),
            category.aggregate.n,
            category.aggregate.ungraded,
        ]
        for task, category in summary.categories.items()
    ]
    first = summary.first
    title = f"{first.model}: {say(f'citation.reading.{first.reading}')}, {first.split}"
    print_table(
        ["Task", "Name", "Score", "True half", "Fake half", "Floor", "Items", "Ungraded"], rows, title
    )
    print(
        f"Hallucination rate: {percent(summary.hallucination_rate)} (of answered items of cat1, cat2, cat4-1)"
    )
    print(f"Abstention rate:    {percent(summary.abstention_rate)}")
    print(summary.as_result().notes)


def _figure(value: float | None, places: int = 2) -> str:
    return "–" if value is None else f"{value:.{places}f}"
