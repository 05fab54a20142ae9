"""`lawbench data fetch`, `import` and `status`"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from lawbench_core import catalog, settings
from lawbench_core.cli.terminal import JsonFlag, complain, print_json, print_table, progress_bar
from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile, public_files
from lawbench_core.errors import DataUnavailable, InputError, excerpt
from lawbench_core.wording import say

_STATUTES = "statutes"
_AT_ONCE = 8  # the statute book is 1,481 small files
_MAX_COMPLAINTS = 20
_HOPELESS = ("data.offline", "data.unreachable", "data.unwritable")  # every further file would fail alike


def register(app: typer.Typer) -> None:
    data = typer.Typer(help="Download, import and check the public benchmark files and the statute book.")
    data.command()(fetch)
    data.command("import")(import_folder)
    data.command()(status)
    data.command()(tabulate)
    app.add_typer(data, name="data")


def fetch(
    model: Annotated[
        list[str] | None,
        typer.Option(help="A published model's answers, in place of the usual ones. Repeatable."),
    ] = None,
    split: Annotated[str | None, typer.Option(help="Only this split.")] = None,
    suite: Annotated[
        str | None, typer.Option(help="A suite's id. Default: the split's, or the first.")
    ] = None,
    statutes: Annotated[
        bool, typer.Option("--statutes", help="The statute book, in place of these.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Download a suite's data, with any published results and the usual models' answers."""
    chosen = catalog.get_suite(suite) if suite else catalog.suite_with(split)
    if split not in (None, *chosen.splits):
        raise InputError("core.unknown_split", split=excerpt(split), known=", ".join(chosen.splits))
    wanted = list(public_files(_STATUTES).values()) if statutes else chosen.usual_files(split, model or [])
    _bring(wanted, lambda file: download.read(file, lambda name, done, total: None), as_json)


def import_folder(
    folder: Annotated[Path, typer.Argument(help="A clone, a mirror, or another machine's downloads folder.")],
    as_json: JsonFlag = False,
) -> None:
    """Take the files from a folder, checking each."""
    found = download.find_files(folder)
    _bring(list(found), lambda file: download.import_file(file, found[file]), as_json)


def tabulate(
    clone: Annotated[Path, typer.Argument(help="A clone of the benchmark's repository.")],
    out: Annotated[Path, typer.Option(help="The table's file: assets/item_scores/<suite>.json.")],
    suite: Annotated[str | None, typer.Option(help="A suite's id. Default: the first.")] = None,
) -> None:
    """Score every published answer again, and write the bundled table of models and items."""
    from lawbench_core.data.atomic import write_atomically
    from lawbench_core.leaderboard.item_table_building import build

    with progress_bar() as progress:
        content, failures = build(catalog.get_suite(suite), clone, progress)
    write_atomically(out, content)
    for failure in failures[:_MAX_COMPLAINTS]:
        complain(say(failure))
    print(f"Wrote {out} ({len(content) / 1e6:.2f} MB)")
    if failures:
        raise typer.Exit(1)


def status(
    suite: Annotated[str | None, typer.Option(help="Only this suite's files.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show which files are here, checking each."""
    suites = [catalog.get_suite(suite)] if suite else catalog.suites()
    groups = {name: files for one in suites for name, files in one.file_groups().items() if files}
    if not suite:
        groups[_STATUTES] = list(public_files(_STATUTES).values())
    rows = []
    for name, members in groups.items():
        stored = [file for file in members if download.is_stored(file)]
        whole = sum(download.read_stored(file) is not None for file in stored)
        rows.append({"name": name, "present": whole, "damaged": len(stored) - whole, "total": len(members)})
    if as_json:
        print_json({"home": str(settings.home()), "groups": rows})
    else:
        print(f"Home folder: {settings.home()}")
        print_table(["Files", "Present", "Damaged", "Total"], [list(row.values()) for row in rows])


def _bring(wanted: Sequence[PublicFile], obtain: Callable[[PublicFile], object], as_json: bool) -> None:
    done, total, ready, failures = 0, sum(file.size or 1 for file in wanted), 0, []
    with progress_bar() as progress:
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            for file, attempt in [(file, pool.submit(_attempt, obtain, file)) for file in wanted]:
                progress(file.path, done, total)
                if error := attempt.result():
                    failures.append(str(error))
                    if error.message.key in _HOPELESS:
                        break
                else:
                    ready += 1
                done += file.size or 1
        finally:
            pool.shutdown(cancel_futures=True)
        if not failures and set(public_files(_STATUTES).values()) <= set(wanted):
            from lawbench_core.law import index

            progress(say("law.indexing"), 0, 0)
            index.prepare()
    for failure in failures[:_MAX_COMPLAINTS]:
        complain(failure)
    if as_json:
        print_json({"ready": ready, "wanted": len(wanted), "errors": failures})
    else:
        print(f"{ready} of {len(wanted)} files are checked and ready in {settings.home() / 'downloads'}")
    if failures:
        raise typer.Exit(1 if ready else 2)


def _attempt(obtain: Callable[[PublicFile], object], file: PublicFile) -> DataUnavailable | None:
    try:
        obtain(file)
    except DataUnavailable as error:
        return error
    return None
