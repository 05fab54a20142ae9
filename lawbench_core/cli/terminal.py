"""What every command prints: results on standard output; progress and warnings on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from lawbench_core.schema import Message, Progress
from lawbench_core.wording import say

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]


def print_json(document: object) -> None:
    # ASCII only, so that it is valid under any locale.
    print(json.dumps(document, indent=1, allow_nan=False))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Columns that hold only figures are set to the right. No cell is ever cut."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[_printable(str(cell)) for cell in row] for row in rows]
    table = Table(title=Text(_printable(title)) if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for position, column in enumerate(columns):
        figures = all(not row[position].strip("0123456789.,%+−–<[]()† ").strip("-") for row in cells)
        table.add_column(Text(column), justify="right" if figures else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else 400).print(table)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(_printable(line))


def warn(text: str | Message) -> None:
    print("warning:", _printable(say(text) if isinstance(text, Message) else text), file=sys.stderr)


def complain(text: str) -> None:
    print("error:", _printable(text), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar for whatever is under way. It shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda name, done, total: None
        return
    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar = bars.add_task("")

    def report(name: str, done: int, total: int) -> None:
        bars.update(bar, description=_printable(name), completed=done, total=total or None)
        bars.start()  # no sooner, since workers cannot be forked beside its thread

    try:
        yield report
    finally:
        bars.stop()


def _printable(text: str) -> str:
    """Keeps a file's text on one line, and its control characters away from the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)
