"""`lawbench tasks`"""

from typing import Annotated

import typer

from lawbench_core import catalog
from lawbench_core.cli.terminal import JsonFlag, print_json, print_table
from lawbench_core.wording import say


def register(app: typer.Typer) -> None:
    app.command()(tasks)


def tasks(
    suite: Annotated[str | None, typer.Option(help="Only this suite.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the tasks and their metrics."""
    listed = catalog.get_suite(suite).tasks if suite else catalog.tasks()
    if as_json:
        print_json([{"id": t.id, "suite": t.suite, "name": say(t.name), "metric": t.metric} for t in listed])
        return
    print_table(
        ["Task", "Suite", "Level", "Name", "Chinese name", "Metric"],
        (
            [t.id, t.suite, t.level, say(t.name), say(t.name, "zh"), say(f"{t.suite}.metric.{t.metric}")]
            for t in listed
        ),
    )
