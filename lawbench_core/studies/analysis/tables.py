"""A report's tables in one language. The page, the file, the terminal and LaTeX all show these."""

from dataclasses import asdict, replace

from lawbench_core import catalog
from lawbench_core.catalog import content
from lawbench_core.data.exports import Sheet
from lawbench_core.errors import excerpt
from lawbench_core.schema import Language, Message
from lawbench_core.statistics.resampling import Interval
from lawbench_core.studies.analysis import subjects
from lawbench_core.studies.analysis.items import ItemFigures
from lawbench_core.studies.analysis.outcomes import basis
from lawbench_core.studies.analysis.report import Report, Standing
from lawbench_core.studies.definition import in_language
from lawbench_core.studies.records import Study
from lawbench_core.version import __version__
from lawbench_core.wording import message, say

NONE = "–"


def who(study: Study) -> Message:
    return message("reports.who.simulated" if study.definition.simulated else "reports.who.people")


def basis_note(report: Report) -> Message:
    splits, readings = basis(report.study, report.reading)
    return message("reports.basis", splits=splits, readings=readings)


def scorer_notes(report: Report) -> list[Message]:
    """What a reader must know where people's marks are not simply today's scorer's."""
    notes = []
    if report.earlier_scorers:
        notes.append(
            message(
                "reports.note.stored_marks", scorers=", ".join(report.earlier_scorers), version=__version__
            )
        )
    if report.reading != report.study.definition.reading:
        notes.append(message("reports.note.rescored"))
    if report.doubtful:
        notes.append(message("reports.note.doubtful", count=report.doubtful))
    return notes


def place_note(report: Report) -> Message | None:
    if not report.place:
        return None
    place = message("reports.place", who=who(report.study), **asdict(report.place))
    months = report.place.third_party
    dated = ", ".join(sorted(set(months)))
    return message("results.stored.among", place=place, count=len(months), months=dated) if months else place


def task_name(task: str, language: Language) -> str:
    """With its id where that is a number, by which the benchmark's readers know it."""
    name = say(catalog.get_task(task).name, language)
    return f"{task} {name}" if any(map(str.isdigit, task)) else name


def _short_name(task: str, language: Language) -> str:
    name = task_name(task, language)
    return task if name.startswith(f"{task} ") else name


def points(fraction: float | None, sign: str = "") -> str:
    return NONE if fraction is None else f"{100 * fraction:{sign}z.1f}".replace("-", "−")


def span(interval: Interval | None) -> str:
    return f"[{points(interval[0])}, {points(interval[1])}]" if interval else NONE


def decimal(value: float | None, places: int = 2) -> str:
    return NONE if value is None else f"{value:z.{places}f}".replace("-", "−")


class Tables:
    def __init__(self, report: Report, language: Language) -> None:
        self._report, self._language = report, language

    def _say(self, text: str | Message, /, **values: object) -> str:
        return say(text, self._language, **values)

    def standing(self, standing: Standing | None, title: str = "") -> Sheet:
        rows: list[list[object]] = []
        if standing:
            people = standing.people
            figures = people.items, points(people.score), span(people.interval)
            rows.append([self._say(who(self._report.study)), *figures, NONE, NONE, NONE])
            rows += [
                [
                    self._say(row.model.label) + ("" if row.complete else " †"),
                    *(row.gap.model.items, points(row.gap.model.score), span(row.gap.model.interval)),
                    *(points(row.gap.difference, "+"), span(row.gap.interval), _p_value(row.p_holm)),
                ]
                for row in standing.models
            ]
        partly = standing and not all(row.complete for row in standing.models)
        notes = ["standing", "partial"] if partly else ["standing"]
        sheet = self._sheet(title, "who items score interval gap gap_interval p", rows, notes)
        return replace(sheet, notes=[*sheet.notes, *map(self._say, scorer_notes(self._report))])

    def overall(self) -> Sheet:
        tasks = [own.task for own in self._report.tasks if own.standing]
        mean = self._say("reports.mean_of_tasks", count=len(tasks))
        title = task_name(tasks[0], self._language) if len(tasks) == 1 else mean
        sheet = self.standing(self._report.overall, title)
        return replace(sheet, notes=[*sheet.notes, self._say(basis_note(self._report))])

    def tasks(self) -> Sheet:
        rows = []
        for own in self._report.tasks:
            people = own.standing.people if own.standing else None
            rows.append(
                [
                    task_name(own.task, self._language),
                    *((people.people, people.items) if people else (0, 0)),
                    *((points(people.score), span(people.interval)) if people else (NONE, NONE)),
                    *(decimal(own.alpha_of_answers), decimal(own.alpha_of_scores)),
                    *(own.statuses["dont_know"], own.statuses["skipped"], decimal(own.median_seconds, 0)),
                ]
            )
        columns = "task people items score interval alpha_answers alpha_scores dont_know skipped seconds"
        return self._sheet(self._say("reports.section.tasks"), columns, rows, ["alpha"])

    def groups(self) -> Sheet:
        rows = [
            [
                in_language(own.question.label, self._language),
                in_language(own.option.label, self._language)
                if own.option
                else self._say("reports.not_said"),
                *(own.estimate.people, own.estimate.items),
                *(points(own.estimate.score), span(own.estimate.interval)),
            ]
            for own in self._report.groups
        ]
        columns = "question group people items score interval"
        return self._sheet(self._say("reports.section.groups"), columns, rows, ["groups"])

    def subjects(self) -> Sheet:
        rows: list[list[object]] = [
            [
                self._say(f"subject.{own.subject}"),
                *(f"{points(own.score)}%", "、".join(own.weak_topics) or NONE, own.items, own.graded),
            ]
            for own in subjects.by_subject(self._report.items)
        ]
        title = self._say("reports.section.subjects")
        return self._sheet(title, "subject mean topics items graded", rows, ["subjects"])

    def weakest(self) -> Sheet:
        rows: list[list[object]] = [
            [f"{own.item.number + 1}. {_asked(own)}", self._mean(own), _wrong_answers(own)]
            for own in subjects.weakest(self._report.items)
        ]
        return self._sheet(self._say("reports.section.weakest"), "item mean wrong", rows, [])

    def items(self) -> Sheet:
        rows = [
            [
                f"{own.item.number + 1}. {_asked(own)}",
                _short_name(own.item.example.task, self._language),
                *(own.graded, self._mean(own), decimal(own.discrimination)),
                *(own.dont_know, own.skipped, decimal(own.median_seconds, 0), _wrong_answers(own)),
            ]
            for own in self._report.items
        ]
        columns = "item task graded difficulty discrimination dont_know skipped seconds wrong"
        return self._sheet(self._say("reports.section.items"), columns, rows, ["items"])

    def _mean(self, own: ItemFigures) -> str:
        if own.mean_score is None or not self._report.study.definition.is_class:
            return points(own.mean_score)
        most = own.item.example.points
        return f"{round(most * max(0.0, own.mean_score), 2):g} / {most:g}"

    def _sheet(self, title: str, columns: str, rows: list[list[object]], notes: list[str]) -> Sheet:
        reading = message(f"reports.reading.{self._report.reading}")
        definition = self._report.study.definition
        book = ["open_book"] if definition.open_book and "standing" in notes else []
        notes = ["simulated"] * definition.simulated + notes + book
        return Sheet(
            [self._say(f"reports.column.{name}") for name in columns.split()],
            rows,
            title,
            [self._say(f"reports.note.{name}", reading=reading) for name in notes],
        )


def _p_value(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else decimal(p, 3)


def _asked(figures: ItemFigures) -> str:
    return excerpt(" ".join(content.asked(figures.item.example)[:400].split()), 40)


def _wrong_answers(figures: ItemFigures) -> str:
    return "; ".join(f"{excerpt(text, 30)} ×{count}" for text, count in figures.wrong_answers) or NONE
