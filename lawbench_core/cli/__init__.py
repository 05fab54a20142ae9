"""The `lawbench` command. Each module adds its commands and imports heavy code only when one runs."""

import atexit
import gc
import io
import sys
from importlib import import_module

import typer

from lawbench_core import catalog, workers
from lawbench_core.catalog import plugins
from lawbench_core.cli.terminal import complain
from lawbench_core.deployment.file_names import restart_in_utf8_if_needed
from lawbench_core.errors import LawBenchError

# In the order of `lawbench --help`.
_MODULES = (
    "hosting",
    "tasks",
    "run",
    "score",
    "leaderboard",
    "compare",
    "audit",
    "law",
    "data",
    "pack",
    "study",
    "env",
)


def build(wanted: str = "") -> typer.Typer:
    """If a module is named after the wanted command, only its commands: each takes time to set up."""
    app = typer.Typer(
        help="Score answers to legal benchmarks, evaluate models, and run studies and classes.",
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)  # or a lone command would take no name
    for name in [wanted] if wanted in _MODULES else _MODULES:
        import_module(f"{__name__}.{name}").register(app)
    for suite in () if wanted in _MODULES else catalog.suites():
        with plugins.guarding(suite):
            suite.add_commands(app)
    return app


def main() -> None:
    atexit.register(gc.freeze)  # spares the collections with which Python ends
    sys.exit(_run(sys.argv[1:] or ["--help"]))


def serve(demo: object) -> None:
    """`lawbench serve` for a script's own playground. It returns, since `gradio app.py` runs it anew."""
    if status := _run(["serve", *sys.argv[1:]], demo):
        sys.exit(status)


def _run(words: list[str], demo: object = None) -> int | None:
    restart_in_utf8_if_needed()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the locale may have no Chinese
    workers.collect_seldom()
    try:
        status: int | None = build(words[0])(words, prog_name="lawbench", standalone_mode=False, obj=demo)
        return status
    except LawBenchError as error:
        complain(str(error))
    except typer.TyperException as error:
        complain(error.format_message())
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except typer.Abort:
        return 130
    return 2
