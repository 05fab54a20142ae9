"""`lawbench space export`"""

from pathlib import Path
from typing import Annotated

import typer

from lawbench_core.cli.terminal import JsonFlag, print_json, warn
from lawbench_core.wording import message, say


def register(app: typer.Typer) -> None:
    space = typer.Typer(help="Put the app on Hugging Face Spaces.")
    space.command()(export)
    app.add_typer(space, name="space")


def export(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder, or an earlier export.")],
    as_json: JsonFlag = False,
) -> None:
    """Write the files that a Space needs: no binaries, tests, caches or data."""
    from lawbench_core.deployment import space

    written = space.export(folder)
    for name in written.left_out:
        warn(message("deployment.space.left_out", file=name))
    if as_json:
        print_json({"folder": str(folder), "files": written.files, "bytes": written.size})
    else:
        size = f"{written.size / 1_000_000:.1f}"
        print(say("deployment.space.done", count=len(written.files), size=size, folder=str(folder)))
