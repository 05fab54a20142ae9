"""One model's row of a board, from its scored answers or from figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import fmean
from typing import Any

from lawbench_core import catalog
from lawbench_core.catalog import rules_of
from lawbench_core.catalog.board_rules import Figures, Scores
from lawbench_core.catalog.suite import Suite
from lawbench_core.errors import some
from lawbench_core.leaderboard import entrants
from lawbench_core.results import item_table, setups
from lawbench_core.results.answer_sets import ANY_TASK, TaskResult, pooled_measures
from lawbench_core.schema import Message
from lawbench_core.wording import message

OVERALL = "overall"


@dataclass(frozen=True)
class Lenient:
    """The same answers, taken as they were meant."""

    score: float
    gap: float  # above the default reading's score on the same tasks
    partial: bool = False  # of a mean, where some of its tasks have a score but no answers


@dataclass(frozen=True)
class Cell:
    score: float
    abstention_rate: float | None = None
    interval: tuple[float, float] | None = None
    partial: bool = False  # not all of its items, or of its tasks
    remark: Message | None = None  # which trivial answer it is
    lenient: Lenient | None = None
    differs: str = ""  # ↑ or ↓, where it differs significantly from the cell that it was tested against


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
    def provenance(self) -> Message | None:
        return entrants.provenance_of(self.suite, self.origin, self.model)

    @property
    def lenient(self) -> Lenient | None:
        return self.cells[OVERALL].lenient if OVERALL in self.cells else None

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
            lenient=_beside(result.aggregate.score, result.lenient.score if result.lenient else None),
        )
        for task, result in results.items()
    }
    reasons = {
        "partial": any(result.partial for result in results.values()),
        "sampled": any(result.coverage.sampled for result in results.values()),
        "other_items": sum(
            max(r.coverage.foreign, r.aggregate.n - (r.coverage.expected or r.aggregate.n))
            for r in results.values()
            if not r.is_of_older_data
        ),
        "unchecked": any(result.coverage.unchecked for result in results.values()),
    }
    flaws = [message(f"board.mark.{flaw}", count=count) for flaw, count in reasons.items() if count]
    refused = {task for result in results.values() for task in result.coverage.refused.split()}
    if lacking := [task for task in counted if task not in results and refused & {task, ANY_TASK}]:
        flaws.append(message("board.mark.refused", tasks=some(lacking)))
    shortfalls = {m.key: m for r in results.values() if (m := suite.shortfall(r.aggregate.signature))}
    signatures = tuple(dict.fromkeys(str(result.aggregate.signature) for result in results.values()))
    open_book, labels = _setup_marks(" ".join(signatures))
    if older := [task for task, result in results.items() if result.is_of_older_data]:
        labels += (message("board.mark.older_data", tasks=some(older)),)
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
    rates = dict(figures.abstention_rates)
    if rates or figures.scores.keys() <= results.keys():  # or a few tasks' rate would stand for the row's
        rates |= {task: result.aggregate.abstention_rate for task, result in results.items()}
    scores = {task: result.aggregate.score or 0.0 for task, result in results.items()} | {**figures.scores}
    cells = {task: Cell(score, rates.get(task), partial=figures.partial) for task, score in scores.items()}
    counted = counted or item_table.counted_tasks(suite, figures.split, suite.default_reading)
    unseen = _unseen(suite, figures.split, figures.model, figures.scores)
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


@lru_cache(maxsize=16)
def of_table(suite: Suite, split: str, reading: str) -> Sequence[Row]:
    """The published models. Under the default reading each has its lenient scores; under another, a twin."""
    if not (table := item_table.table_of(suite.id, split)):
        return []
    counted, made = item_table.counted_tasks(suite, split, reading), []
    default, lenient = (table.cells(split, suite.offered_readings[n]) for n in (0, -1))
    for model, stored in table.cells(split, reading).items():
        row = Row(suite, "published", model, reading, _stored_cells(stored), counted)
        if reading != suite.default_reading:
            cells = {task: Cell(default[model][task][0] or 0.0) for task in row.scores}
            cells = _with_means(suite, cells, {}, {}, counted)
            row = replace(row, twin=replace(row, reading=suite.default_reading, cells=cells))
        elif suite.lenient_reading and model in lenient:
            row = _with_lenient(row, {task: own[0] for task, own in lenient[model].items()})
        made.append(row)
    return made


def baselines_of_table(suite: Suite, split: str, reading: str) -> list[Row]:
    table, counted = item_table.table_of(suite.id, split), item_table.counted_tasks(suite, split, reading)
    stored = table.baselines(split, reading).items() if table else ()
    return [Row(suite, "baseline", name, reading, _stored_cells(own), counted) for name, own in stored]


def on_tasks(row: Row, split: str, tasks: Sequence[str], results: Mapping[str, TaskResult] = {}) -> Row:
    """A row of the table, with these tasks alone. `results` give its means their intervals."""
    counted, cells = catalog.averaged(tasks), {task: row.cells[task] for task in tasks if task in row.cells}
    unseen = _unseen(row.suite, split, row.model, {task: cell.score for task, cell in cells.items()})
    cells = _with_means(row.suite, cells, results, unseen, counted)
    return replace(row, cells=cells, counted=counted, twin=row.twin and on_tasks(row.twin, split, tasks))


def _stored_cells(stored: Mapping[str, Sequence[Any]]) -> dict[str, Cell]:
    return {
        name: Cell(score, rate, None if low is None else (low, high), remark=next(remarks, None))
        for name, (score, rate, low, high, *kinds) in stored.items()
        for remarks in [(message(f"audit.baseline.{kind}") for kind in kinds)]
    }


def _unseen(suite: Suite, split: str, model: str, scores: Scores) -> dict[str, tuple[float, int]]:
    """The score and size of each task to which a published model's answers were not published."""
    answered = suite.published_answers(split).get(model, scores)
    sizes = {task: suite.size(task, split) for task in scores if task not in answered}
    return {task: (scores[task], size) for task, size in sizes.items() if size}


def _beside(score: float | None, lenient: float | None) -> Lenient | None:
    return None if score is None or lenient is None else Lenient(lenient, lenient - score)


def _mean_beside(cells: Sequence[Cell]) -> Lenient | None:
    if not (own := [cell.lenient for cell in cells if cell.lenient]):
        return None
    return Lenient(fmean(one.score for one in own), fmean(one.gap for one in own), len(own) < len(cells))


def _with_lenient(row: Row, scores: Mapping[str, float | None]) -> Row:
    cells = {t: replace(row.cells[t], lenient=_beside(own, scores.get(t))) for t, own in row.scores.items()}
    means = _with_means(row.suite, cells, {}, {}, row.counted)
    return replace(row, cells={n: replace(c, lenient=means[n].lenient) for n, c in row.cells.items()})


def _with_means(
    suite: Suite,
    cells: dict[str, Cell],
    results: Mapping[str, TaskResult],
    unseen: Mapping[str, tuple[float, int]],
    counted: tuple[str, ...],
) -> dict[str, Cell]:
    """With the means of each level and of all tasks, and with intervals."""
    cells = dict(cells)
    groups = {OVERALL: suite.tasks, **catalog.levels(suite.id)}
    groups = {name: [task for task in tasks if task.id in counted] for name, tasks in groups.items()}
    means = {name: [task.id for task in tasks if task.id in cells] for name, tasks in groups.items()}
    for name, tasks in means.items():
        if own := [cells[task] for task in tasks]:
            rates = [cell.abstention_rate for cell in own if cell.abstention_rate is not None]
            partial = len(own) < len(groups[name]) or any(cell.partial for cell in own)
            rate, interval = fmean(rates) if rates else None, own[0].interval if len(own) == 1 else None
            cells[name] = Cell(
                fmean(c.score for c in own), rate, interval, partial, lenient=_mean_beside(own)
            )
    if not results:
        return cells
    from lawbench_core.statistics.resampling import score_intervals

    if not rules_of(suite.id).overall_is_mean:
        del means[OVERALL]
    intervals = score_intervals({task: result.items for task, result in results.items()}, means, unseen)
    return {
        name: replace(cell, interval=cell.interval or intervals.get(name)) for name, cell in cells.items()
    }
