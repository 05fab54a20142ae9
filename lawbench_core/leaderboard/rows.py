"""One model's row of a board, from its scored answers or from figures."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean

from lawbench_core import catalog
from lawbench_core.answers import setups
from lawbench_core.answers.answer_sets import TaskResult, pooled_measures
from lawbench_core.leaderboard import entrants, item_table
from lawbench_core.leaderboard.rules import Figures, rules_of
from lawbench_core.schema import Message
from lawbench_core.suite import Suite
from lawbench_core.wording import message

OVERALL = "overall"


@dataclass(frozen=True)
class Cell:
    score: float
    abstention_rate: float | None = None
    interval: tuple[float, float] | None = None
    partial: bool = False  # not all of its items, or of its tasks
    remark: Message | None = None  # which trivial answer it is


@dataclass(frozen=True)
class Row:
    suite: Suite
    origin: str
    model: str
    reading: str
    cells: Mapping[str, Cell]  # by task, by level, and OVERALL if the suite's rule gives one
    counted: tuple[str, ...]  # the tasks that make a whole row on its board
    flaws: tuple[Message, ...] = ()  # why it cannot be ranked
    measures: Mapping[str, float] = field(default_factory=dict)
    signatures: tuple[str, ...] = ()
    labels: tuple[Message, ...] = ()  # how it was asked, if not in the benchmark's own way
    notes: str = ""  # those of a result file
    rank: int | None = None  # on the tasks that it has
    rivals: int = 0  # how many rows that rank is among
    twin: "Row | None" = None  # the published figures for the same tasks, on another reading's board

    @property
    def key(self) -> str:
        return entrants.key_of(self.origin, self.model)

    @property
    def kind(self) -> entrants.Kind:
        return entrants.kind_of(self.origin)

    @property
    def name(self) -> Message:
        return entrants.name_of(self.origin, self.model)

    @property
    def overall(self) -> float | None:
        return self.cells[OVERALL].score if OVERALL in self.cells else None

    @property
    def scores(self) -> dict[str, float]:
        return {task.id: self.cells[task.id].score for task in self.suite.tasks if task.id in self.cells}

    @property
    def counted_scores(self) -> dict[str, float]:
        return {task: score for task, score in self.scores.items() if task in self.counted}

    @property
    def has_all_tasks(self) -> bool:
        return len(self.counted_scores) == len(self.counted)

    @property
    def marks(self) -> list[Message]:
        """All that sets it apart from a whole row."""
        lacking = message("board.mark.some_tasks", **self._tasks)
        return [
            *([] if self.has_all_tasks or not self.counted_scores else [lacking]),
            *self.flaws,
            *self.labels,
        ]

    @property
    def standing(self) -> Message:
        """Its rank, and on what."""
        which = "none" if self.rank is None else "whole" if self.has_all_tasks else "some_tasks"
        return message(f"board.standing.{which}", rank=self.rank, rivals=self.rivals, **self._tasks)

    @property
    def _tasks(self) -> dict[str, int]:
        return {"count": len(self.counted_scores), "total": len(self.counted)}


def of_results(results: Mapping[str, TaskResult], counted: tuple[str, ...] = ()) -> Row:
    """One model's results, by task."""
    first = next(iter(results.values()))
    suite = catalog.suite_of(first.task)
    counted = counted or item_table.counted_tasks(suite, first.split, first.reading)
    cells = {
        task: Cell(
            result.aggregate.score or 0.0,
            result.aggregate.abstention_rate,
            partial=result.partial,
            remark=result.notes[0] if first.origin == "baseline" else None,
        )
        for task, result in results.items()
    }
    reasons = {
        "partial": any(result.partial for result in results.values()),
        "sampled": any(result.coverage.sampled for result in results.values()),
        "other_items": any(
            r.coverage.foreign or r.aggregate.n > (r.coverage.expected or r.aggregate.n)
            for r in results.values()
        ),
    }
    flaws = [message(f"board.mark.{flaw}") for flaw, applies in reasons.items() if applies]
    shortfalls = {m.key: m for r in results.values() if (m := suite.shortfall(r.aggregate.signature))}
    signatures = tuple(dict.fromkeys(str(result.aggregate.signature) for result in results.values()))
    open_book, labels = _setup_marks(" ".join(signatures))
    return Row(
        suite,
        first.origin,
        first.model,
        first.reading,
        _with_means(suite, cells, results, {}, counted),
        counted,
        flaws=(*open_book, *flaws, *shortfalls.values()),
        labels=labels,
        measures=pooled_measures(results.values()),
        signatures=signatures,
    )


def of_figures(
    suite: Suite,
    origin: str,
    figures: Figures,
    results: Mapping[str, TaskResult] = {},
    counted: tuple[str, ...] = (),
) -> Row:
    """`results` are those of the answers at hand, which add intervals and the true abstention rates."""
    results = {task: r for task, r in results.items() if not suite.shortfall(r.aggregate.signature)}
    rates = {**figures.abstention_rates, **{t: r.aggregate.abstention_rate for t, r in results.items()}}
    cells = {
        task: Cell(score, rates.get(task), partial=figures.partial) for task, score in figures.scores.items()
    }
    counted = counted or tuple(task.id for task in suite.usual_tasks)
    answered = suite.published_answers(figures.split).get(figures.model, cells)
    unseen = {
        task: (cell.score, size)
        for task, cell in cells.items()
        if task not in answered and (size := suite.size(task, figures.split))
    }
    open_book, labels = _setup_marks(figures.notes)
    return Row(
        suite,
        origin,
        figures.model,
        figures.reading,
        _with_means(suite, cells, results, unseen, counted),
        counted,
        flaws=(*open_book, *[message("board.mark.partial")] * figures.partial),
        labels=labels,
        measures=figures.measures,
        notes=figures.notes,
    )


def _setup_marks(signatures: str) -> tuple[tuple[Message, ...], tuple[Message, ...]]:
    """The flaw of an open book, which takes a row out of the ranking; and the labels, which do not."""
    marks = {kind: message(f"board.mark.{kind}", value=v) for kind, v in setups.named_in(signatures).items()}
    open_book = marks.pop(setups.OPEN_BOOK, None)
    return (open_book,) if open_book else (), tuple(marks.values())


def of_table(suite: Suite, split: str, reading: str) -> list[Row]:
    """Under another reading than the default, each has its twin."""
    table, counted, made = item_table.table_of(suite.id), item_table.counted_tasks(suite, split, reading), []
    for model, stored in table.cells(split, reading).items() if table else ():
        cells = {
            name: Cell(score or 0.0, rate, None if low is None or high is None else (low, high))
            for name, (score, rate, low, high) in stored.items()
        }
        row = Row(suite, "published", model, reading, cells, counted)
        if table and reading != suite.default_reading:
            default = table.cells(split, suite.default_reading)[model]
            figures = Figures(
                model, split, suite.default_reading, {t: default[t][0] or 0.0 for t in row.scores}
            )
            row = replace(row, twin=of_figures(suite, "published", figures))
        made.append(row)
    return made


def _with_means(
    suite: Suite,
    cells: dict[str, Cell],
    results: Mapping[str, TaskResult],
    unseen: Mapping[str, tuple[float, int]],
    counted: tuple[str, ...],
) -> dict[str, Cell]:
    """With the means of each level and of all tasks, and with intervals."""
    groups = {OVERALL: suite.tasks, **catalog.levels(suite.id)}
    groups = {name: [task for task in tasks if task.id in counted] for name, tasks in groups.items()}
    means = {name: [task.id for task in tasks if task.id in cells] for name, tasks in groups.items()}
    for name, tasks in means.items():
        if own := [cells[task] for task in tasks]:
            rates = [cell.abstention_rate for cell in own if cell.abstention_rate is not None]
            partial = len(own) < len(groups[name]) or any(cell.partial for cell in own)
            cells[name] = Cell(fmean(c.score for c in own), fmean(rates) if rates else None, partial=partial)
    if not results:
        return cells
    from lawbench_core.statistics.resampling import score_intervals

    if not rules_of(suite.id).overall_is_mean:
        del means[OVERALL]
    intervals = score_intervals({task: result.items for task, result in results.items()}, means, unseen)
    return {name: replace(cell, interval=intervals.get(name)) for name, cell in cells.items()}
