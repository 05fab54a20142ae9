"""`lawbench citation build`, `result`, `leaderboard`, `agreement` and `floors`"""

import json
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lawbench_core import catalog
from lawbench_core.cli import terminal
from lawbench_core.cli.options import SplitOption, report
from lawbench_core.cli.terminal import JsonFlag, print_json, print_table
from lawbench_core.data import decoding, packs
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import DataUnavailable, InputError, excerpt
from lawbench_core.suites.citation.files import SPLIT
from lawbench_core.suites.citation.tasks import CATEGORIES
from lawbench_core.wording import message, points, say

if TYPE_CHECKING:
    from lawbench_core.results.answer_sets import AnswerSet, TaskResult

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
    from lawbench_core.suites.citation import building

    with terminal.progress_bar() as progress:
        pack, notes = building.build(folder, name or f"custom-{seed}", seed, progress)
    if out:
        out = out / f"{pack.name}.json" if out.is_dir() else out
        packs.write(pack, out)
    path = out or catalog.install_pack(pack, published=True)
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
    from lawbench_core.results.task_results import mark
    from lawbench_core.suites.citation import result_file

    if out and out.is_dir():
        raise InputError("results.out_is_folder", path=str(out))
    sets = _answer_sets(paths, split)
    with terminal.progress_bar() as progress:
        results = [mark(answers, reading, keep_items=False, progress=progress) for answers in sets]
    report([note for category in results for note in category.notes], [])
    document = result_file.of_results(results)
    if out:
        write_atomically(out, json.dumps(document, indent=1).encode("ascii") + b"\n")
    if as_json:
        print_json(document)
    else:
        _print_summary(results)
        print(document["notes"])
    if any(category.aggregate.ungraded for category in results):
        raise typer.Exit(1)


def leaderboard(
    files: Annotated[list[Path], typer.Argument(help="Result JSON files, one a model.")],
    as_json: JsonFlag = False,
) -> None:
    """Rank result files by the normalised overall. Offline scores are ranked apart from a judge's."""
    from lawbench_core.cli.leaderboard import print_board
    from lawbench_core.leaderboard import rows
    from lawbench_core.leaderboard.board import Board
    from lawbench_core.suites.citation import result_file

    suite, read, by_scale = catalog.get_suite("citation"), {}, defaultdict(list)
    for name in map(str, dict.fromkeys(files)):
        origin = f"shared:{name}"
        read[origin] = result_file.read(decoding.read_bytes(Path(name), result_file.MAX_BYTES, name), name)
        figures = result_file.figures(read[origin])
        scale = figures.reading, figures.split != SPLIT, figures.split
        by_scale[scale].append(rows.of_figures(suite, origin, figures))
    boards = [
        Board(suite, split, reading).with_rows(own) for (reading, _, split), own in sorted(by_scale.items())
    ]
    if len(boards) > 1:
        terminal.warn(message("citation.board.apart"))
    if as_json:
        listed = [
            {"model": row.model, "overall": row.overall, "rank": row.rank}
            | {"split": board.split, "reading": board.reading, "result": read[row.origin]}
            for board in boards
            for row in board.rows
        ]
        print_json({"rows": listed})
        return
    for board in boards:
        print_board(board, by_task=True)


def agreement(paths: AnswerPaths, split: SplitOption = None, as_json: JsonFlag = False) -> None:
    """Score answers both offline and with the judge, and show how far the two agree."""
    from lawbench_core.models.judge import current_judge
    from lawbench_core.suites.citation.agreement import measure

    judge, sets = current_judge(), _answer_sets(paths, split)
    with terminal.progress_bar() as progress:
        rows = measure(sets, progress)
    if as_json:
        print_json({"judge": judge.model, "tasks": [asdict(row) for row in rows]})
    else:
        cells = [
            [
                *(row.task, row.n, row.ungraded),
                *map(points, (row.offline, row.judge, row.same, row.mean_gap)),
                "–" if row.correlation is None else f"{row.correlation:.2f}",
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
    from lawbench_core.leaderboard import baselines

    rows: list[dict[str, Any]] = []
    failures = []
    for task in [task for task in CATEGORIES if split in catalog.splits(task)] or CATEGORIES:
        try:
            rows += [
                {"task": task, "answer": b.answer, "score": b.score} for b in baselines.measure(task, split)
            ]
        except DataUnavailable as error:
            failures.append(error.message)
    report([], failures)
    if rows and as_json:
        print_json({"split": split, "floors": rows})
    elif rows:
        cells = [[row["task"], row["answer"], points(row["score"])] for row in rows]
        print_table(
            ["Task", "Always answering", "Score"], cells, f"{say('citation.reading.offline')}, {split}"
        )
    if failures:
        raise typer.Exit(1 if rows else 2)


def _answer_sets(paths: list[Path], split: str | None) -> list["AnswerSet"]:
    """One model's answers to one split, in the order of the categories. Other suites are passed over."""
    from lawbench_core.results.files.discovery import discover
    from lawbench_core.results.files.loading import read_answers

    found = discover(paths, split=split)
    report(found.notes, found.failures)
    if found.failures:
        raise typer.Exit(2)
    files = [file for file in found.files if file.task in (None, *CATEGORIES)]
    sets = [answers for file in files for answers in read_answers(file) if answers.task in CATEGORIES]
    if not sets:
        raise InputError("citation.answers.none")
    if len(owners := dict.fromkeys(f"{answers.model} ({answers.split})" for answers in sets)) > 1:
        raise InputError("citation.answers.several", found=excerpt(", ".join(owners), 200))
    by_task: dict[str, AnswerSet] = {}
    for answers in sets:
        if (first := by_task.setdefault(answers.task, answers)) is not answers:
            raise InputError("citation.answers.twice", task=answers.task, file=first.file, other=answers.file)
    return [by_task[task] for task in CATEGORIES if task in by_task]


def _print_summary(results: list["TaskResult"]) -> None:
    from lawbench_core.results.answer_sets import pooled_measures
    from lawbench_core.suites.citation.board import FLOORS
    from lawbench_core.suites.citation.result_file import DECLINED, RATE

    rows = [
        [
            category.task,
            say(f"citation.task.{category.task}.name"),
            points(category.aggregate.score),
            *(points(pooled_measures([category]).get(half)) for half in ("true_half", "fake_half")),
            points(max(FLOORS[category.task].values())),
            category.aggregate.n,
            category.aggregate.ungraded,
        ]
        for category in results
    ]
    title = f"{results[0].model}: {say(f'citation.reading.{results[0].reading}')}, {results[0].split}"
    print_table(
        ["Task", "Name", "Score", "True half", "Fake half", "Floor", "Items", "Ungraded"], rows, title
    )
    measures = pooled_measures(results)
    print(f"Hallucination rate: {points(measures.get(RATE))} (of answered items of cat1, cat2, cat4-1)")
    print(f"Abstention rate:    {points(measures.get(DECLINED))}")
