"""`lawbench env serve` and `lawbench env export`"""

import os
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lawbench_core import catalog
from lawbench_core.cli.options import task_list
from lawbench_core.cli.terminal import JsonFlag, print_json, print_table, warn
from lawbench_core.env.episodes import Environment
from lawbench_core.errors import LawBenchError
from lawbench_core.schema import ItemId
from lawbench_core.wording import message, say

Tasks = Annotated[str | None, Option(help="Task ids, with commas. Default: all of the suite.")]
Level = Annotated[str | None, Option(help="Only this level, as `lawbench tasks` lists it.")]
Suite = Annotated[str | None, Option(help="Only this suite.")]
SkipExcluded = Annotated[
    bool, Option("--skip-excluded/--keep-excluded", help="Drop the items that scoring leaves out.")
]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Serve LawBench to agents, or export it for training.")
    group.command()(serve)
    group.command()(export)
    app.add_typer(group, name="env")


def serve(
    host: Annotated[str, Option(help="The address to listen on; 0.0.0.0 opens it to others.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8080,
    split: Annotated[
        list[str] | None,
        Option(help="A split, a pack or a pack's file; repeat for more. Default: the suite's, and starter."),
    ] = None,
    reading: Annotated[str | None, Option(help="How answers are read. Default: the suite's first.")] = None,
    tasks: Tasks = None,
    level: Level = None,
    suite: Suite = None,
    skip_excluded: SkipExcluded = False,
    max_open: Annotated[
        int, Option(min=1, help="Past this many episodes, the longest silent are dropped.")
    ] = 8192,
    open_book: Annotated[
        bool, Option("--open-book", help="Offer the statute book: the tools lookup and search.")
    ] = False,
) -> None:
    """Serve the environment `lawbench` over the Open Reward Standard (ORS)."""
    if not find_spec("ors"):
        raise LawBenchError("env.missing_extra", extra="env")
    os.environ.setdefault("ORS_LOG_LEVEL", "WARNING")  # read on import; the default logs every request
    from lawbench_core.env import ors_server, serving
    from lawbench_core.env.splits import Splits
    from lawbench_core.runs.prompting import opened_book

    splits = Splits(
        split or (), reading, tasks=_ids(tasks, suite), level=level, suite=suite, skip_excluded=skip_excluded
    )
    for caution in splits.cautions:
        warn(caution)
    server = ors_server.Server(splits, max_open, opened_book() if open_book else None)
    with serving.bind(host, port) as bound:
        address, port = bound.getsockname()[:2]
        if not ip_address(address).is_loopback:
            warn(message("env.ors.exposed", host=address))
        url = serving.url_of(address, port)
        server.serve(bound, say("env.ors.running", url=url, splits=", ".join(splits.names)))


def export(
    out: Annotated[Path, Option(help="The folder for the train and test files.")],
    kind: Annotated[str, Option("--format", help="jsonl or parquet.")] = "jsonl",
    split: Annotated[
        str | None, Option(help="A split, a pack or a pack's file. Default: the suite's first.")
    ] = None,
    reading: Annotated[
        str | None, Option(help="Write this reading into the rows for the rewards, such as strict.")
    ] = None,
    tasks: Tasks = None,
    level: Level = None,
    suite: Suite = None,
    skip_excluded: SkipExcluded = True,
    test_fraction: Annotated[float, Option(help="The chance that a case goes to the test file.")] = 0.2,
    seed: Annotated[int, Option(help="Decides each case's side.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Write prompts for TRL and verl, with each case on one side of a train and test split."""
    from lawbench_core.env import export as exporting

    environment = Environment(
        split, reading, tasks=_ids(tasks, suite), level=level, suite=suite, skip_excluded=skip_excluded
    )
    written = exporting.export(environment, out, kind.lower(), test_fraction, seed)
    for caution in environment._cautions():
        warn(caution)
    first = ItemId.parse(next(iter(environment)).id)
    if first.split in catalog.suite_of(first.task).splits:
        warn(message("env.export.test_set", suite=catalog.suite_of(first.task).name))
    for path, rows in written.items():
        if not rows and 0 < test_fraction < 1:
            warn(message("env.export.empty_side", file=path.name))
    if as_json:
        print_json({"files": [{"path": str(path), "rows": rows} for path, rows in written.items()]})
    else:
        print_table(["File", "Rows"], written.items())


def _ids(tasks: str | None, suite: str | None) -> list[str] | None:
    return None if tasks is None else task_list([tasks], suite)
