"""`lawbench study`: classes and human baselines from a definition file."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lawbench_core import settings
from lawbench_core.cli.study_reports import StudyId, conclude, demo, export, plan, regrade, report
from lawbench_core.cli.terminal import JsonFlag, print_json, print_table, progress_bar, warn
from lawbench_core.errors import InputError
from lawbench_core.wording import message, say

if TYPE_CHECKING:
    from lawbench_core.studies.records import Study


def register(app: typer.Typer) -> None:
    study = typer.Typer(help="Run classes and collect human baselines.")
    for name, command in (("create", create), ("list", list_all), ("open", open_one), ("close", close_one)):
        study.command(name)(command)
    for named in (codes, report, export, regrade, plan, demo, backup, restore):
        study.command()(named)
    app.add_typer(study, name="study")


def create(
    file: Annotated[Path, typer.Argument(help="A definition in YAML or JSON.")],
    draft: Annotated[bool, typer.Option("--draft", help="Do not open it yet.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Freeze a definition with its items, open it, and print its link."""
    from lawbench_core.studies import definition_file, organising

    definition = definition_file.read(file)
    with progress_bar() as progress:
        study = organising.create(definition, progress, opened=not draft)
    _changed(study, as_json)


def list_all(as_json: JsonFlag = False) -> None:
    """List the classes and studies, newest first."""
    from lawbench_core.studies import organising
    from lawbench_core.studies.definition import in_language

    rows = [
        {
            "id": listing.id,
            "title": in_language(listing.definition.title, "en"),
            "preset": listing.definition.preset,
            "status": listing.status,
            "simulated": listing.definition.simulated,
            "items": listing.items,
            "participants": listing.participants,
        }
        for listing in organising.list_studies()
    ]
    if as_json:
        print_json({"studies": rows})
    elif rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
    else:
        print(say("studies.command.none"))


def open_one(study_id: StudyId, as_json: JsonFlag = False) -> None:
    """Let people join and answer."""
    from lawbench_core.studies import organising

    _changed(organising.open_study(study_id), as_json)


def close_one(study_id: StudyId, as_json: JsonFlag = False) -> None:
    """Stop taking answers, and release feedback that waits for the deadline."""
    from lawbench_core.studies import organising

    _changed(organising.close_study(study_id), as_json)


def codes(study_id: StudyId, as_json: JsonFlag = False) -> None:
    """List the personal codes with which a roster's students join. Give each their own."""
    from lawbench_core.studies import organising, roster_codes

    study = organising.get(study_id)
    if not study.by_code:
        raise InputError("studies.command.no_codes", id=study.id)
    rows = [
        {"id": entry.id, "name": entry.name, "code": code} for entry, code in roster_codes.sheet(study.id)
    ]
    if as_json:
        return print_json({"codes": rows})
    print_table(["id", "name", "code"], [list(row.values()) for row in rows])


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")], as_json: JsonFlag = False
) -> None:
    """Copy studies, packs and kept results into one file, from either database, while servers go on."""
    from lawbench_core.store import backup as backups

    backups.write(file)
    conclude(as_json, {"file": str(file)}, say("studies.command.backed_up", file=file))


def restore(
    file: Annotated[Path, typer.Argument(help="A backup or a snapshot.")],
    replace: Annotated[bool, typer.Option("--replace", help="Erase the studies that are there.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Put a backup into the database, SQLite or PostgreSQL."""
    from lawbench_core.store import backup as backups
    from lawbench_core.store import snapshots

    count = backups.restore(file, replace=replace)
    snapshots.after_erasure()
    conclude(as_json, {"studies": count}, say("studies.command.restored", count=count))


def _changed(study: "Study", as_json: bool) -> None:
    from lawbench_core.store import snapshots
    from lawbench_core.studies import organising

    snapshots.refresh()
    if study.accepting and snapshots.at_risk():
        warn(message("studies.store.at_risk"))
    if study.accepting and (
        hidden := [other.id for other in organising.hidden_by(study) if other.id not in study.spares]
    ):
        warn(message("studies.command.hides", studies=", ".join(hidden)))
    if study.accepting and organising.gives_away_private_golds(study):
        warn(message("organiser.run.private_at_once"))
    host = settings.public_url() or f"http://127.0.0.1:{os.environ.get('GRADIO_SERVER_PORT') or 7860}"
    summary = {
        "id": study.id,
        "status": study.status,
        "items": len(study.counted_items),
        "seed": study.definition.seed,
        "link": f"{host}/s/{study.id}",
        "completion_code": study.definition.completion_code,
        "feedback": study.definition.feedback,
        "personal_codes": study.by_code,
    }
    if as_json:
        return print_json(summary)
    print(say(f"studies.command.{study.status}", **summary))
    if study.accepting and study.by_code:
        print(say("studies.command.codes", id=study.id))
    if study.accepting and summary["completion_code"]:
        print(say("studies.command.completion_code", **summary))
    if study.accepting and not settings.public_url():
        print(say("studies.command.local_link"))
