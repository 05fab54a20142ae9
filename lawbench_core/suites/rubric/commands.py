"""`lawbench rubric`: look at rubric tasks, bring in more, and grade answers to them."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from lawbench_core import catalog
from lawbench_core.cli.terminal import JsonFlag, print_json, print_table, progress_bar, warn
from lawbench_core.data import decoding
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError, excerpt
from lawbench_core.suites.rubric import files
from lawbench_core.suites.rubric.rubrics import TASK, from_gold
from lawbench_core.wording import message, points, say

if TYPE_CHECKING:
    from lawbench_core.results.answer_sets import AnswerSet
    from lawbench_core.suites.rubric.breakdown import Report

Source = Annotated[
    str, Argument(metavar="FILE", help="A file of tasks, or starter, biglaw, plawbench or a pack's name.")
]
TaskId = Annotated[str | None, Option("--task", help="A task's id, as `rubric show` lists it.")]


def register(app: typer.Typer) -> None:
    rubric = typer.Typer(help="Open-ended legal work, graded against rubrics.")
    for command in (show, score, fetch, grade, report):
        rubric.command()(command)
    rubric.command("import")(import_tasks)
    rubric.command()(check_judge)
    app.add_typer(rubric, name="rubric")


def show(source: Source, task: TaskId = None, as_json: JsonFlag = False) -> None:
    """List each task's criteria and penalties."""
    from lawbench_core.suites.rubric import lookup

    examples = lookup.tasks_in(source) if task is None else {task: lookup.task_in(source, task)}
    listed = []
    for name, example in examples.items():
        rubric = from_gold(example.gold)
        fields = {key: value for key, value in asdict(rubric).items() if key != "originals"}
        documents = [document.name for document in example.documents]
        about = {"id": name, "prompt": example.question, "documents": documents}
        listed.append(about | fields | {"positive_points": rubric.positive_points})
        if not as_json:
            rows = []
            for c in rubric.criteria:
                text = f"{c.group}: {c.text}" if c.group else c.text
                rows.append([c.id, f"{'0–' * c.partial}{c.points}", "yes" * c.needs_source, text])
            rows += [[penalty.id, str(penalty.points), "", penalty.text] for penalty in rubric.penalties]
            title = f"Task {name} ({rubric.positive_points} points) {rubric.title}"
            print_table(["Id", "Points", "Source", "Criterion or penalty"], rows, title)
    if as_json:
        print_json({"tasks": listed})


def score(
    source: Source,
    marks: Annotated[str, Option(help='A JSON file or text: {"met": [], "sourced": [], "penalties": {}}.')],
    task: TaskId = None,
    answer: Annotated[Path | None, Option(help="The answer's file, so that code counts its words.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Work out both scores from a person's marks."""
    from lawbench_core.data import documents
    from lawbench_core.importing.rubrics.definitions import placing
    from lawbench_core.suites.rubric import arithmetic, lookup
    from lawbench_core.suites.rubric.marks import from_json

    rubric = from_gold(lookup.task_in(source, task).gold)
    document, name = lookup.read_marks(marks)
    with placing(name):
        given = from_json(rubric, document)
    if idle := given.sourced - {criterion.id for criterion in rubric.needing_source}:
        warn(message("rubric.note.needs_no_source", ids=", ".join(sorted(idle))))
    text = None
    if answer:
        content = decoding.read_bytes(answer, documents.MAX_DOCUMENT_BYTES)
        text = documents.extract(content, answer.name) if content.strip() else ""
    sums = arithmetic.tally(rubric, given, text)
    if as_json:
        print_json(asdict(sums))
        return
    print(
        f"Answer score: {points(sums.answer_score)}  = ({sums.earned} - {sums.deducted}) / {sums.available}"
    )
    sourced = f"{points(sums.source_score)}  = {sums.sourced} / {sums.needing_source}"
    print("Source score:", sourced if sums.needing_source else "not applicable")


def fetch(
    names: Annotated[list[str] | None, Argument(help="biglaw or plawbench. Default: both.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Download the public tasks. They carry no licence: check that your use is allowed."""
    for name in names or []:
        if name not in files.VERSIONS:
            raise InputError("core.unknown_split", split=excerpt(name), known=", ".join(files.VERSIONS))
    with progress_bar() as progress:
        counts = {name: files.fetch(name, progress, scans=True) for name in names or files.VERSIONS}
    if "biglaw" in counts:
        warn(message("rubric.not_comparable"))
    if as_json:
        print_json({"splits": counts})
    else:
        print("\n".join(f"{count} tasks are ready as the split {name}." for name, count in counts.items()))


def import_tasks(
    file: Annotated[Path, Argument(help="Tasks in YAML or a spreadsheet, with their documents beside it.")],
    name: Annotated[str | None, Option(help="The pack's name. Default: the file's.")] = None,
    publish: Annotated[bool, Option("--publish", help="Show it to every visitor, with its rubrics.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Install your own tasks as a pack, for the playground, runs and classes."""
    from lawbench_core.importing.rubrics.attachments import build_pack

    with progress_bar() as progress:
        pack, notes = build_pack(file, name, progress)
    path = catalog.install_pack(pack, published=publish)
    if not publish:
        notes.append(message("organiser.command.private", name=pack.name))
    for note in notes:
        warn(note)
    if as_json:
        print_json({"pack": pack.name, "tasks": len(pack.examples), "path": str(path)})
    else:
        print(f"Installed the pack {pack.name} (tasks: {len(pack.examples)}). Use that name as a split.")


def grade(
    paths: Annotated[list[Path], Argument(help="Answer files, or folders that `lawbench run` wrote.")],
    split: Annotated[str | None, Option(help="The split or pack, if the files do not say.")] = None,
    marks: Annotated[str | None, Option(help="A person's marks as JSON, by task id. They override.")] = None,
    no_judge: Annotated[bool, Option("--no-judge", help="Do not ask LAWBENCH_JUDGE_MODEL.")] = False,
    out: Annotated[
        Path | None, Option(help="Also write the grades to this file, to upload or report.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Grade answers, keep the marks for the results page, and report both scores."""
    from lawbench_core.models.judge import has_judge
    from lawbench_core.suites.rubric import grades
    from lawbench_core.suites.rubric.lookup import read_marks

    sets, notes = grades.answer_sets(paths, split)
    by_person = read_marks(marks)[0] if marks else {}
    if (by_person or out) and len(sets) > 1:
        raise InputError("rubric.wrong.one_set", count=len(sets))
    judge = not no_judge and has_judge()
    if not (judge or no_judge or by_person):
        notes.append(message("rubric.note.no_judge"))
    stored = []
    for answers in [grades.with_marks(answers, by_person) for answers in sets]:
        with progress_bar() as progress:
            marked, causes = grades.judged(answers, progress) if judge else (answers, [])
        merged, changes = grades.store(marked)
        stored.append(merged)
        notes += [*answers.notes, *causes, *changes]
    for note in notes:
        warn(note)
    if out:
        write_atomically(out, grades.dump(stored[0]))
    if not _print_reports(stored, as_json):
        raise typer.Exit(1)


def report(
    paths: Annotated[list[Path] | None, Argument(help="Files of grades. Default: all that are kept.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Both scores by practice area and task type, and how far judge and person agree."""
    from lawbench_core.results import submissions
    from lawbench_core.suites.rubric import grades

    found = [grades.parse(decoding.read_bytes(path), path.name) for path in paths or ()]
    if not paths:
        for problem in grades.adopt_files():
            raise InputError(problem.key, **problem.values)
        kept = submissions.listed([submissions.GRADED])
        found = [submissions.answers_of(row) for row in kept if row.suite == TASK.suite]
    if not found:
        raise InputError("rubric.wrong.no_grades")
    _print_reports(found, as_json)


def check_judge(as_json: JsonFlag = False) -> None:
    """Try the judge on the starter pack's sample answers, and on ones made to fool it (about 60 calls)."""
    from lawbench_core.models.judge import current_judge
    from lawbench_core.suites.rubric import judge_check
    from lawbench_core.suites.rubric.agreement import sentences

    judge = current_judge().model
    with progress_bar() as progress:
        found = judge_check.check(progress)
    for cause in found.causes:
        warn(cause)
    weaknesses = [*map(say, found.weaknesses)]
    if as_json:
        figures = {key: value for key, value in asdict(found).items() if key != "causes"}
        print_json({"judge": judge, "weak": bool(weaknesses), "weaknesses": weaknesses, **figures})
        return
    rows = [
        [name, own.answers, own.graded, "–" if name == "plain" else own.fooled]
        for name, own in found.trials.items()
    ]
    print_table(["Answers", "Asked", "Graded", "Fooled"], rows, f"{judge}, against the model-labelled marks")
    print(*map(say, sentences(found.agreement)))
    print(say("rubric.check.weak" if weaknesses else "rubric.check.sound", judge=judge), *weaknesses)


def _print_reports(graded: Sequence["AnswerSet"], as_json: bool) -> bool:
    """Returns whether every answer has a score."""
    from lawbench_core.suites.rubric import breakdown

    reports = sorted(map(breakdown.report, graded), key=breakdown.standing)
    cautions = [caution for entry in reports for caution in entry.cautions]
    cautions += [message("rubric.not_comparable")] if any(r.split == "biglaw" for r in reports) else []
    for caution in cautions:
        warn(caution)
    if as_json:
        rows = [{k: v for k, v in asdict(entry).items() if k != "cautions"} for entry in reports]
        print_json({"results": rows, "warnings": [*map(say, cautions)]})
    else:
        _print_tables(reports)
    return all(entry.overall.graded == entry.overall.n for entry in reports)


def _print_tables(reports: Sequence["Report"]) -> None:
    from lawbench_core.suites.rubric.agreement import sentences

    for entry in reports:
        groups = [("All", "", entry.overall)]
        groups += [("Practice area", *group) for group in entry.by_area.items()]
        groups += [("Task type", *group) for group in entry.by_type.items()]
        print_table(
            ["By", "Group", "Answer score", "Source score", "Graded"],
            [
                [by, name, points(m.answer_score), points(m.source_score), f"{m.graded} of {m.n}"]
                for by, name, m in groups
            ],
            f"{entry.model} ({entry.split}, {entry.overall.graded} of {entry.expected} tasks graded)",
        )
        if entry.agreement:
            print(" ", *map(say, sentences(entry.agreement)))
        print(f"  {entry.signature}\n")
