"""`lawbench doctor`"""

import typer

from lawbench_core.cli.terminal import JsonFlag, print_json
from lawbench_core.errors import excerpt
from lawbench_core.version import __version__
from lawbench_core.wording import say


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(as_json: JsonFlag = False) -> None:
    """Check the data, the store and the model endpoint, and say what to do about any fault."""
    from lawbench_core.deployment import checkup

    rows = []
    for finding in checkup.findings():
        found, advice = say(finding.found), say(finding.advice) if finding.advice else None
        rows.append({"check": finding.check, "status": finding.status, "finding": found, "advice": advice})
        if not as_json:
            print(f"{finding.status:8} {finding.check:10} {excerpt(found, 1000)}", flush=True)
            if advice:
                print(f"{'':19} {advice}")
    failed = any(row["status"] == "error" for row in rows)
    if as_json:
        print_json({"version": __version__, "ok": not failed, "checks": rows})
    if failed:
        raise typer.Exit(1)
