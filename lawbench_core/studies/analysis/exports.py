"""A study's files: its data without names, with a codebook, and the grade book with them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from lawbench_core.data import exports
from lawbench_core.data.exports import Sheet
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Language
from lawbench_core.studies import open_book
from lawbench_core.studies.analysis import grade_book, items
from lawbench_core.studies.analysis.outcomes import Graded, Grader, basis, grade_study
from lawbench_core.studies.definition import BackgroundQuestion, in_language
from lawbench_core.studies.records import Item, Study
from lawbench_core.studies.selection import reading_for
from lawbench_core.wording import say

FORMATS = ("csv", "xlsx")
REPORT_TYPES = {
    "html": "text/html; charset=utf-8",
    "svg": "image/svg+xml",
    **{kind: exports.MEDIA_TYPES[kind] for kind in ("tex", "md")},
}
_SPLIT_NAME_BYTES = 120  # a file's whole name may have 255
_BASIS = ("split", "reading")
_COLUMNS = {
    "answers": "participant item task attempt last_attempt counted kind answer read status score earned "
    "possible marked reading seconds simulated split picked_from scorer",
    "participants": "participant finished dealt responses median_seconds outside_help excluded_for simulated",
    "lookups": "participant item query since_start split reading",
    "items": "item id task role dropped case data_version question gold graded mean_score discrimination "
    "simulated split reading",
}


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    media_type: str


def export(
    study_id: str, table: str, kind: str, reading: str | None = None, language: Language = "en"
) -> File:
    """`table` is one of TABLES, or "lookups".

    "data" is all tables without names as xlsx, and the answers as CSV.
    """
    if table not in (*TABLES, "lookups"):
        raise InputError("reports.export.unknown_table", table=excerpt(table), known=", ".join(TABLES))
    if kind not in FORMATS:
        raise InputError("tables.unknown_format", format=excerpt(kind), known=", ".join(FORMATS))
    graded = grade_study(study_id, reading)
    if table == "lookups" and not graded.study.definition.open_book:
        raise InputError("studies.closed_book")
    names = [table]
    if table == "data":
        names = [*_tables_of(graded.study), "codebook"] if kind == "xlsx" else ["answers"]
    sheets = [_SHEETS[name](graded, language) for name in names]
    content = exports.to_xlsx(*sheets) if kind == "xlsx" else exports.to_csv(*sheets)
    return File(file_name(graded.study, table, graded.reading, kind), content, exports.MEDIA_TYPES[kind])


def file_name(study: Study, what: str, reading: str, kind: str) -> str:
    splits, readings = basis(study, reading)
    splits = splits.encode()[:_SPLIT_NAME_BYTES].decode(errors="ignore")
    return f"{'simulated-' if study.definition.simulated else ''}{study.id}-{what}-{splits}-{readings}.{kind}"


def _answers(graded: Graded, language: Language) -> Sheet:
    study, grader = graded.study, Grader(graded.study, graded.reading)
    readings = [_reading(item, graded) for item in study.items]
    splits = [item.example.split for item in study.items]
    attempts = [(r, o, True) for r, o in graded.outcomes]
    attempts += [(r, grader.outcome(r), False) for r in graded.collected.earlier_attempts]
    rows = []
    for r, o, last in sorted(attempts, key=lambda own: (own[0].participant, own[0].item, own[0].attempt)):
        counted = last and r.item in study.counted and r.participant not in graded.excluded
        rows.append(
            [
                *(r.participant, r.item + 1, study.items[r.item].example.task, r.attempt, int(last)),
                *(int(counted and o.value is not None), r.kind, r.answer, o.choice, o.status, o.value),
                *((None, None) if o.value is None else (o.earned, o.possible)),
                *(int(o.marked), readings[r.item], round(r.seconds, 1), int(study.definition.simulated)),
                *(splits[r.item], r.typed, o.scorer or None),
            ]
        )
    return Sheet(_COLUMNS["answers"].split(), rows, "answers")


def _participants(graded: Graded, language: Language) -> Sheet:
    study, questions, by_person = graded.study, _closed_questions(graded.study), graded.by_person
    named = basis(study, graded.reading)
    rows = [
        [
            *(p.number, int(p.finished_at is not None), len(study.counted.intersection(p.hand))),
            *(len(by_person[p.number]), _rounded(items.median_seconds(by_person[p.number]))),
            None if p.outside_help is None else int(p.outside_help),
            *(" ".join(graded.excluded.get(p.number, ())), int(study.definition.simulated)),
            *((p.background or {}).get(question.id) for question in questions),
            *named,
        ]
        for p in graded.collected.participants
    ]
    return Sheet([*_COLUMNS["participants"].split(), *map(_column, questions), *_BASIS], rows, "participants")


def _items(graded: Graded, language: Language) -> Sheet:
    study = graded.study
    figures = {f.item.number: (f.graded, f.mean_score, f.discrimination) for f in items.analyse(graded)}
    rows = [
        [
            *(i.number + 1, i.example.id, i.example.task, i.role, int(i.number in study.dropped), i.case),
            *(i.data_version, i.example.question, i.example.gold, *figures.get(i.number, (None,) * 3)),
            *(int(study.definition.simulated), i.example.split, _reading(i, graded)),
        ]
        for i in study.items
    ]
    return Sheet(_COLUMNS["items"].split(), rows, "items")


def _lookups(graded: Graded, language: Language) -> Sheet:
    named = basis(graded.study, graded.reading)
    rows = [
        [c.participant, None if c.item is None else c.item + 1, c.query, round(c.seconds, 1), *named]
        for c in open_book.consultations(graded.study.id)
    ]
    return Sheet(_COLUMNS["lookups"].split(), rows, "lookups")


def _tables_of(study: Study) -> list[str]:
    return [table for table in _COLUMNS if table != "lookups" or study.definition.open_book]


def _codebook(graded: Graded, language: Language) -> Sheet:
    named = basis(graded.study, graded.reading)
    rows = [[*row, *named] for row in _meanings(graded.study, language)]
    return Sheet(["table", "column", "meaning", *_BASIS], rows, "codebook")


def _meanings(study: Study, language: Language) -> Iterator[Sequence[str]]:
    if study.definition.simulated:
        yield "", "", say("reports.note.simulated", language)
    for table in _tables_of(study):
        for column in _COLUMNS[table].split():
            yield table, column, say(f"reports.codebook.{column}", language)
    for question in _closed_questions(study):
        options = "; ".join(
            f"{option.id} = {in_language(option.label, language)}" for option in question.options
        )
        yield "participants", _column(question), f"{in_language(question.label, language)} ({options})"
    for column in _BASIS:
        yield "participants", column, say(f"reports.codebook.{column}", language)


def _reading(item: Item, graded: Graded) -> str:
    return item.reading if item.role == "check" else reading_for(item.example.task, graded.reading)


def _closed_questions(study: Study) -> list[BackgroundQuestion]:
    """What someone writes about themselves could name them."""
    return [question for question in study.definition.background if question.options]


def _column(question: BackgroundQuestion) -> str:
    return f"background_{question.id}"


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 1)


_SHEETS: dict[str, Callable[[Graded, Language], Sheet]] = {
    "answers": _answers,
    "participants": _participants,
    "items": _items,
    "lookups": _lookups,
    "codebook": _codebook,
    "grades": grade_book.sheet,
}
TABLES = ("data", *(table for table in _SHEETS if table != "lookups"))  # those of every study
