"""Where the marks of a report's figure go. Across, positions are percentages, so text keeps its size."""

import math
from dataclasses import dataclass

from lawbench_core.errors import excerpt
from lawbench_core.schema import Language, Message
from lawbench_core.studies.analysis import tables
from lawbench_core.studies.analysis.estimates import Estimate
from lawbench_core.studies.analysis.report import Report
from lawbench_core.wording import say

MAX_MODELS = 10


@dataclass(frozen=True)
class Line:
    label: str
    estimate: Estimate
    people: bool
    models: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Figure:
    panels: list[tuple[str, list[Line]]]
    lowest: float

    def x(self, score: float) -> str:
        return f"{3 + 93 * (score - self.lowest) / (1 - self.lowest):.2f}%"

    @property
    def ticks(self) -> list[float]:
        return [self.lowest + (1 - self.lowest) * step / 4 for step in range(5)]


def _name(label: Message, language: Language) -> str:
    """A control character would make the SVG file unreadable."""
    return excerpt(say(label, language), 40)


def lay_out(report: Report, language: Language) -> Figure | None:
    if not report.overall:
        return None
    who = say(tables.who(report.study), language)
    rivals = [row for row in report.overall.models if row.complete][:MAX_MODELS]
    lines = [Line(who, report.overall.people, True)]
    lines += [Line(_name(row.model.label, language), row.gap.model, False) for row in rivals]
    panels = [(tables.Tables(report, language).overall().title, lines)]
    by_task = [
        Line(
            tables.task_name(own.task, language),
            own.standing.people,
            True,
            tuple(
                (_name(r.model.label, language), r.gap.model.score) for r in own.standing.models if r.complete
            ),
        )
        for own in report.tasks
        if own.standing
    ]
    if len(by_task) > 1:
        panels.append((say("reports.figure.by_task", language), by_task))
    scores = [
        score
        for line in lines + by_task
        for score in (line.estimate.score, *(line.estimate.interval or ()), *(own for _, own in line.models))
    ]
    return Figure(panels, min(0.0, math.floor(min(scores) * 5) / 5))
