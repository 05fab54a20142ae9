"""`lawbench compare`: whether two models differ, task by task."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lawbench_core.cli import terminal
from lawbench_core.cli.leaderboard import OutOption
from lawbench_core.cli.score import ReadingOption, SplitOption, TaskOption, report, task_list
from lawbench_core.errors import InputError
from lawbench_core.schema import Progress
from lawbench_core.wording import say

if TYPE_CHECKING:
    from lawbench_core.answers.batch import Outcome
    from lawbench_core.statistics.resampling import Difference

Side = Annotated[str, typer.Argument(help="An answer folder or file, or the name of a published model.")]


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    a: Side,
    b: Side,
    reading: ReadingOption = None,
    task: TaskOption = None,
    split: SplitOption = None,
    out: OutOption = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Compare two models on the items that both answered: A minus B."""
    from lawbench_core.data import exports
    from lawbench_core.leaderboard import comparison, sheets

    if out:
        exports.kind_named(out.suffix)
    with terminal.progress_bar() as progress:
        first, second = (_score(side, task_list(task), split, reading, progress) for side in (a, b))
    failures = first.failures + second.failures
    notes = (
        first.notes + second.notes + [n for result in first.results + second.results for n in result.notes]
    )
    report(notes, failures)
    if not (first.results and second.results):
        raise typer.Exit(2)
    compared = comparison.compare(first.results, second.results)
    report(compared.notes, [])
    sheet = sheets.comparison_sheet(compared, "A", "B")
    sides = [side.results[0] for side in (first, second)]
    if as_json:
        terminal.print_json(
            {
                "a": sides[0].model,
                "b": sides[1].model,
                "reading": sides[0].reading,
                "tasks": [{"task": own.task, **_as_json(own.result, own.p)} for own in compared.tasks],
                "overall": _as_json(compared.overall, compared.overall.p),
                "warnings": [*map(say, [*notes, *compared.notes])],
            }
        )
    else:
        title = "A: {0.model} ({0.split})  B: {1.model} ({1.split})  {0.reading} reading".format(*sides)
        terminal.print_table(sheet.columns, sheet.rows, title)
        print(*sheet.notes, sep="\n")
    if out:
        exports.write(sheets.comparison_sheet(compared, sides[0].model, sides[1].model), out)
    if failures:
        raise typer.Exit(1)


def _score(
    side: str, tasks: list[str], split: str | None, reading: str | None, progress: Progress
) -> "Outcome":
    from lawbench_core.answers.batch import Outcome, score_files, score_with_items
    from lawbench_core.answers.discovery import Found, discover, some
    from lawbench_core.leaderboard import entrants

    named = [] if Path(side).exists() else entrants.named(side, split, tasks)
    found = Found(named) if named else discover([Path(side)], tasks, split)
    outcome = Outcome([], found.notes, found.failures)
    outcome.add(score_files(found.files, reading, progress, score_with_items))
    models = list(dict.fromkeys(f"{result.model} ({result.split})" for result in outcome.results))
    if len(models) > 1:
        raise InputError("board.compare.several_models", path=side, models=some(models))
    if not models and not outcome.failures:
        raise InputError("results.no_files", path=side)
    return outcome


def _as_json(result: "Difference", p: float) -> dict[str, object]:
    low, high = result.interval or (None, None)
    figures = {"difference": result.difference, "low": low, "high": high, "p": p}
    return {**figures, "p_uncorrected": result.p, "a": result.a, "b": result.b, "n": result.n}
