"""`lawbench audit`"""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from lawbench_core import catalog, scoring, workers
from lawbench_core.cli.options import SuiteOption, report, task_list
from lawbench_core.cli.terminal import JsonFlag, print_json, print_table, progress_bar
from lawbench_core.errors import InputError, excerpt
from lawbench_core.wording import points, say

if TYPE_CHECKING:
    from lawbench_core.audit.demonstration import Demonstration
    from lawbench_core.audit.gap import Gap
    from lawbench_core.audit.scale import Scale
    from lawbench_core.catalog.board_rules import Fault

_AXIS_WIDTH = 41


def register(app: typer.Typer) -> None:
    app.command()(audit)


def audit(
    folders: Annotated[
        list[Path] | None, typer.Argument(help="Answer folders, to split the gap between the readings.")
    ] = None,
    suite: SuiteOption = None,
    split: Annotated[str | None, typer.Option(help="A split or starter. Default: the suite's.")] = None,
    task: Annotated[
        list[str] | None, typer.Option("--task", "--tasks", help="Only these tasks (T,T).")
    ] = None,
    reading: Annotated[
        str | None,
        typer.Option(help="Instead, play answer-blind strategies under this reading, such as strict."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a suite's scores are worth: the gold's own score, trivial baselines, faults of the data."""
    from lawbench_core.audit import faults, gap
    from lawbench_core.catalog import rules_of
    from lawbench_core.results.files.discovery import Found, discover

    chosen = task_list(task, suite)
    audited = (
        catalog.suite_of(chosen[0])
        if chosen and not suite
        else catalog.get_suite(suite or catalog.suite_with(split).id)
    )
    known, split = [row.id for row in audited.tasks], split or audited.default_split
    for unknown in (name for name in chosen if name not in known):
        raise InputError("core.unknown_task", task=excerpt(unknown), known=", ".join(known))
    tasks = chosen or known
    if audited.by_hand:  # only a task with a trivial answer has one that code can score
        rules = rules_of(audited.id)
        tasks = [task for task in tasks if any(rules.trivial_answers(catalog.get_task(task), ()))]
        if split in audited.splits:
            tasks = [task for task in tasks if split in catalog.splits(task)]
        if not tasks:
            raise InputError("audit.by_hand", suite=audited.name)
    if reading:
        if folders:
            raise InputError("audit.strategies_alone")
        _audit_reading(tasks, split, reading, as_json)
        return
    given = discover(folders, chosen) if folders else Found()
    _fetch(tasks, split)
    with progress_bar() as progress:
        scales, examples, within = zip(*workers.each(partial(_examine, split), tasks, progress), strict=True)
    with progress_bar() as progress:
        gaps = gap.find_gaps(given.files, progress)
    found = [*chain(*within), *faults.find_shared_cases(split, tasks)]
    failures = given.failures + gaps.outcome.failures
    report(given.notes + gaps.outcome.notes, failures)
    if as_json:
        print_json(
            {
                "tasks": [_task_json(*pair) for pair in zip(scales, examples, strict=True)],
                "faults": [asdict(fault) | {"text": say(fault.message)} for fault in found],
                "gaps": [*map(_gap_json, gaps.gaps)],
            }
        )
    else:
        _print_examples([example for example in examples if example])
        _print_scales(scales)
        _print_faults(found)
        _print_gaps(gaps.gaps)
    if failures:
        raise typer.Exit(1 if gaps.gaps else 2)


def _examine(split: str, task_id: str) -> "tuple[Scale, Demonstration | None, list[Fault]]":
    from lawbench_core.audit import demonstration, faults, scale

    within = faults.find_faults(task_id, split)
    return scale.measure_scale(task_id, split), demonstration.of_task(task_id), within


def _fetch(tasks: Sequence[str], split: str) -> None:
    with progress_bar() as progress:
        for task_id in tasks:
            catalog.load(task_id, split, progress=progress)


def _audit_reading(tasks: Sequence[str], split: str, reading: str, as_json: bool) -> None:
    from lawbench_core.audit import strategies
    from lawbench_core.env.remote import free_reading

    for task_id in tasks:
        free_reading(task_id, reading)
    _fetch(tasks, split)
    tasks = [task for task in tasks if not all(map(scoring.is_excluded, catalog.load(task, split)))]
    with progress_bar() as progress:
        trials = workers.each(partial(strategies.play, split=split, reading=reading), tasks, progress)
    if as_json:
        entries = [
            asdict(t) | {"safe": t.safe, "offered": not t.unfit, "unfit": t.unfit and say(t.unfit)}
            for t in trials
        ]
        print_json({"reading": reading, "tasks": entries})
        return
    rows = [
        [
            trial.task,
            *(f"{trial.rewards[kind]:.3f}" for kind in strategies.KINDS),
            "left out" if trial.unfit else "safe" if trial.safe else "NOT SAFE",
        ]
        for trial in trials
    ]
    columns = ["Task", *(say(f"audit.strategy.{kind}") for kind in strategies.KINDS), "Verdict"]
    print_table(columns, rows, f"Mean reward of each strategy ({split}, {reading} reading)")
    print("Safe: the gold earns 1, the best constant at most 0.30, and the others at most 0.05 or chance.")
    for trial in trials:
        if trial.unfit:
            print(say("env.left_out", task=trial.task, reason=trial.unfit))


def _task_json(scale: "Scale", worked: "Demonstration | None") -> dict[str, object]:
    example = worked and {
        "id": worked.example.id,
        "answer": worked.answer,
        "gold": worked.example.gold,
        "value": worked.scores[0].value,
        "summary": worked.scores[0].summary and say(worked.scores[0].summary),
    }
    return {
        "task": scale.task,
        "metric": catalog.get_task(scale.task).metric,
        "gold_score": scale.gold.score,
        "baseline": scale.baselines[0].kind,
        "baseline_score": scale.baselines[0].score,
        "baselines": [
            {"kind": b.kind, "answer": b.answer, "score": b.score} for b in scale.best_of_each_kind
        ],
        "models": scale.models,
        "models_beaten": scale.models_beaten,
        "example": example,
        "signature": str(scale.gold.signature),
    }


def _gap_json(gap: "Gap") -> dict[str, object]:
    shares = [{"cause": s.cause, "items": s.items, "difference": s.difference} for s in gap.shares]
    return {"model": gap.model, "task": gap.task, **gap.scores, "shares": shares}


def _print_examples(examples: Sequence["Demonstration"]) -> None:
    rows = [
        [
            worked.example.task,
            say(f"{catalog.get_task(worked.example.task).suite}.metric.{worked.scores[0].metric}"),
            excerpt(worked.answer, 18),
            excerpt(worked.example.gold, 18),
            points(worked.scores[0].value),
        ]
        for worked in examples
    ]
    title = "A worked example of each task, from the model-written starter pack"
    if rows:
        print_table(["Task", "Metric", "Answer", "Gold", "Score"], rows, title)


def _print_scales(scales: Sequence["Scale"]) -> None:
    rows = [
        [
            scale.task,
            points(scale.gold.score),
            say(scale.baselines[0].name),
            points(scale.baselines[0].score),
            f"{scale.models_beaten}/{len(scale.models)}" if scale.models else "–",
            points(median(scale.models.values()) if scale.models else None),
            points(max(scale.models.values(), default=None)),
        ]
        for scale in scales
    ]
    columns = ["Task", "Gold", "Best trivial answer", "Its score", "Beats", "Median model", "Best model"]
    print_table(
        columns, rows, f"Scores from 0 to 100 ({scales[0].split}, {scales[0].gold.signature.reading} reading)"
    )
    width = max(5, *(len(scale.task) + 1 for scale in scales))
    print(f"  {'':{width}}0{'50':^{_AXIS_WIDTH - 2}}100   o model   B best trivial answer   G gold")
    for scale in scales:
        axis = ["."] * _AXIS_WIDTH
        marks = [*((score, "o") for score in scale.models.values()), (scale.baselines[0].score, "B")]
        for score, sign in [*marks, (scale.gold.score or 0.0, "G")]:
            axis[round(max(0.0, score) * (_AXIS_WIDTH - 1))] = sign
        print(f"  {scale.task:{width}}{''.join(axis)}")
    print()


def _print_faults(faults: Sequence["Fault"]) -> None:
    if faults:
        print_table(["Task", "Fault"], [[f.task, say(f.message)] for f in faults], "Faults of the data")


def _print_gaps(gaps: Sequence["Gap"]) -> None:
    for model in dict.fromkeys(gap.model for gap in gaps):
        rows: list[list[object]] = []
        for gap in (gap for gap in gaps if gap.model == model):
            head = [gap.task, *map(points, gap.scores.values())]
            causes = [[say(s.name), s.items, f"{100 * s.difference:+.2f}"] for s in gap.shares] or [[""] * 3]
            rows += [[*head, *causes[0]], *(["", "", "", *cause] for cause in causes[1:])]
        columns = ["Task", *map(str.capitalize, gaps[0].scores), "Cause", "Items", "Points"]
        print_table(columns, rows, f"{model}: the gap between the readings")
