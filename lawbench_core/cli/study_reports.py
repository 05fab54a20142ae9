"""`lawbench study report`, `export`, `regrade`, `plan` and `demo`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lawbench_core import catalog
from lawbench_core.cli.terminal import JsonFlag, print_json, print_table, warn
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Language
from lawbench_core.wording import message, say

if TYPE_CHECKING:
    from lawbench_core.data.exports import Sheet


StudyId = Annotated[str, typer.Argument(metavar="ID", help="The id that `study list` shows.")]
Reading = Annotated[
    str | None, typer.Option(help="The default or the lenient reading, by name. Default: the study's own.")
]
LangOption = Annotated[Language, typer.Option(help="The language of headings and text.")]


def conclude(as_json: bool, document: dict[str, object], sentence: str) -> None:
    if as_json:
        return print_json(document)
    print(sentence)


def report(
    study_id: StudyId,
    out: Annotated[
        Path | None,
        typer.Option(help="Write the report (.html), its figure (.svg) or its table (.tex, .md)."),
    ] = None,
    reading: Reading = None,
    lang: LangOption = "en",
    as_json: JsonFlag = False,
) -> None:
    """Set people beside models on the same items, with intervals, agreement and item analysis."""
    from lawbench_core.studies.analysis import exports, methods, report_json, tables
    from lawbench_core.studies.analysis.report import build

    if out and _kind(out) not in exports.REPORT_TYPES:
        known = ", ".join(exports.REPORT_TYPES)
        raise InputError("tables.unknown_format", format=excerpt(_kind(out)), known=known)
    built = build(study_id, reading)
    _warn_of_doubtful_marks(built.study.id)
    if out:
        from lawbench_core.ui.pages.organiser.reports import documents

        write_atomically(out, documents.file(built, _kind(out), lang).content)
    if as_json:
        return print_json(report_json.document(built, lang))
    if out:
        return print(say("reports.command.written", lang, file=out))
    own = tables.Tables(built, lang)
    _print(own.overall(), own.tasks(), own.subjects(), own.groups())
    if place := tables.place_note(built):
        print(say(place, lang), end="\n\n")
    print(methods.paragraph(built, lang))


def export(
    study_id: StudyId,
    table: Annotated[
        str,
        typer.Option(
            help="data, answers, participants, items, lookups or codebook, all without names; or grades."
        ),
    ] = "data",
    out: Annotated[Path | None, typer.Option(help="A .xlsx or .csv file. Default: a workbook here.")] = None,
    reading: Reading = None,
    lang: LangOption = "en",
    as_json: JsonFlag = False,
) -> None:
    """Write the data without names and with a codebook, or the grade book."""
    from lawbench_core.studies.analysis import exports

    file = exports.export(study_id, table, _kind(out) if out else "xlsx", reading, lang)
    _warn_of_doubtful_marks(study_id)
    path = out or Path(file.name)
    write_atomically(path, file.content)
    conclude(as_json, {"file": str(path)}, say("reports.command.written", lang, file=path))


def regrade(
    study_id: StudyId,
    grade_book: Annotated[
        Path | None, typer.Option("--from", help="Take the marks from an earlier release's grade book.")
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Change the marks, and record that.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show which stored marks today's scorer would change."""
    from lawbench_core.data import decoding
    from lawbench_core.studies import grading, regrading

    if grade_book:
        found = regrading.by_grade_book(study_id, decoding.read_bytes(grade_book), grade_book.name)
    else:
        found = regrading.by_todays_scorer(study_id)
    if apply:
        regrading.apply(found)
    rows = [
        {"participant": own.who.number, "name": own.who.name, "item": own.item.number + 1}
        | {"answer": own.response.answer}
        | {
            name: None if value is None else round(grading.points(own.item, value), 3)
            for name, value in (("old", own.old), ("new", own.new))
        }
        | {"points": own.item.example.points}
        for own in found.differences
    ]
    if as_json:
        return print_json({"applied": apply, "changes": rows})
    if not rows:
        return print(say("studies.regrade.none"))
    print_table(list(rows[0]), [list((row | {"answer": excerpt(row["answer"])}).values()) for row in rows])
    print(say("studies.regrade.done" if apply else "studies.regrade.would", count=len(rows)))
    if not apply:
        print(say("studies.regrade.how"))


def _warn_of_doubtful_marks(study_id: str) -> None:
    from lawbench_core.studies import collection

    if count := collection.count_doubtful(study_id):
        warn(message("studies.regrade.doubtful", count=count))


def plan(
    task: Annotated[
        list[str] | None, typer.Option(help="A task's id. Repeat it for the mean of several.")
    ] = None,
    suite: Annotated[str | None, typer.Option(help="Without --task, all tasks of this suite.")] = None,
    width: Annotated[float, typer.Option(help="The whole width of the 95% interval, in points of 100.")] = 15,
    items_per_person: Annotated[int, typer.Option(help="The most that one person answers.")] = 30,
    split: Annotated[str | None, typer.Option(help="A split or pack. Default: the suite's own.")] = None,
    lang: LangOption = "en",
    as_json: JsonFlag = False,
) -> None:
    """Work out the items and people needed for an interval of a given width."""
    from lawbench_core.studies.analysis import planning

    own = [row.id for row in catalog.get_suite(suite).tasks] if suite else []
    if foreign := [name for name in task or () if suite and name not in own]:
        raise InputError("core.unknown_task", task=excerpt(foreign[0]), known=", ".join(own))
    planned = planning.plan(task or own, width, items_per_person, split)
    if as_json:
        return print_json(asdict(planned))
    _print(planning.spread_table(planned, lang), planning.design_table(planned, lang))


def demo(as_json: JsonFlag = False) -> None:
    """Make a class with simulated answers, to try the reports."""
    from lawbench_core.studies.analysis import demonstration

    study = demonstration.open_demonstration()
    conclude(as_json, {"id": study.id, "simulated": True}, say("reports.command.demo", id=study.id))


def _kind(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _print(*sheets: "Sheet") -> None:
    for sheet in sheets:
        if sheet.rows:
            print_table(sheet.columns, sheet.rows, sheet.title)
            print(*sheet.notes, "", sep="\n")
