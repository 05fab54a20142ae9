"""The leaderboard: published scores, scored files and baselines, ranked only where they are comparable."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from lawbench_core import catalog, scoring
from lawbench_core.answers.answer_sets import AnswerFile, TaskResult
from lawbench_core.answers.batch import Outcome
from lawbench_core.answers.item_matching import LAWBENCH_ITEMS
from lawbench_core.answers.stored import published_files
from lawbench_core.answers.task_results import lacks_tables
from lawbench_core.data import download, packs
from lawbench_core.errors import InputError, excerpt
from lawbench_core.leaderboard import entrants
from lawbench_core.leaderboard.published import published_scores
from lawbench_core.schema import Message, Progress, Task
from lawbench_core.suites.lawbench import SUITE, files
from lawbench_core.wording import message

OVERALL = "overall"
TASKS = SUITE.tasks
LEVELS = {level: [t.id for t in TASKS if t.level == level] for level in dict.fromkeys(t.level for t in TASKS)}
MEANS = {OVERALL: [task.id for task in TASKS], **LEVELS}


@dataclass(frozen=True)
class Cell:
    score: float
    abstention_rate: float | None = None
    interval: tuple[float, float] | None = None
    partial: bool = False  # not all of its items, or of its tasks
    remark: Message | None = None  # which trivial answer it is


@dataclass(frozen=True)
class BoardRow:
    key: str
    model: str
    name: Message
    kind: entrants.Kind
    reading: str
    cells: Mapping[str, Cell]  # by task, by level, and OVERALL
    marks: tuple[str, ...] = ()  # why it cannot be ranked with the others
    signatures: tuple[str, ...] = ()
    rank: int | None = None

    @property
    def chart_key(self) -> str:
        """A published model has two rows on a board of the corrected reading."""
        return f"{self.key}:{self.reading}"

    @property
    def overall(self) -> float:
        return self.cells[OVERALL].score

    @property
    def tasks(self) -> list[Task]:
        return [task for task in TASKS if task.id in self.cells]

    @property
    def labels(self) -> list[Message]:
        """All that a reader has to know beside the figures."""
        counts = {"count": len(self.tasks), "total": len(TASKS)}
        labels = [message(f"board.mark.{mark}", **counts) for mark in self.marks if mark != "other_reading"]
        if self.reading != next(iter(SUITE.readings)):
            labels.append(message(f"lawbench.reading.{self.reading}"))
        return labels


@dataclass(frozen=True)
class Board:
    split: str
    reading: str
    rows: tuple[BoardRow, ...]
    only_best_five: bool = False
    notes: tuple[Message, ...] = ()
    failures: tuple[Message, ...] = ()

    def with_rows(self, more: Iterable[BoardRow]) -> "Board":
        return replace(self, rows=_ranked([*self.rows, *more]))


def check_board(split: str, reading: str | None) -> str:
    """The reading's name, if there can be such a board."""
    if split not in files.SPLITS and not packs.exists(split):
        known = ", ".join([*files.SPLITS, *packs.names()])
        raise InputError("results.unknown_split", split=excerpt(split), known=known)
    return scoring.resolve_reading(TASKS[0].id, reading)


def gather(
    split: str,
    reading: str,
    own: Sequence[AnswerFile],
    score: Callable[[list[AnswerFile], str], Outcome],
    progress: Progress | None = None,
) -> Board:
    """Fetches the published results and the data if it can, and has `score` score the files at hand."""
    public = split in files.SPLITS
    if public:
        download.obtainable(files.results_file(split))
    wanted = [f for f in entrants.at_hand(split, own) if f.task is None or f.task in MEANS[OVERALL]]
    outcome = score(wanted, reading)
    if split == packs.STARTER or (
        public and all(download.obtainable(files.data_file(t.id, split)) for t in TASKS)
    ):
        for done, task in enumerate(TASKS):
            if progress:
                progress(task.id, done, len(TASKS))
            outcome.add(entrants.baseline_results(task.id, split, reading))
    return assemble(split, reading, outcome)


def assemble(split: str, reading: str, outcome: Outcome) -> Board:
    published = published_scores(split)
    groups, notes = _grouped(split, outcome.results)
    rows = []
    for model, figures in published.cells.items():
        scored = groups.pop(("published", model), {}) if reading == "official" else {}
        rows.append(_published_row(model, split, figures, scored))
    rows += [scored_row(results) for results in groups.values()]
    return Board(
        split,
        reading,
        _ranked(rows),
        published.only_best_five,
        (*outcome.notes, *notes),
        tuple(outcome.failures),
    )


def own_rows(split: str, results: Iterable[TaskResult]) -> list[BoardRow]:
    return [scored_row(group) for group in _grouped(split, results)[0].values()]


def scored_row(results: Mapping[str, TaskResult]) -> BoardRow:
    first = next(iter(results.values()))
    kind = entrants.kind_of(first.origin)
    cells = {
        task: Cell(
            result.aggregate.score or 0.0,
            result.aggregate.abstention_rate,
            partial=result.partial,
            remark=result.notes[0] if kind == "baseline" else None,
        )
        for task, result in results.items()
    }
    reasons = {
        "some_tasks": len(results) < len(TASKS),
        "partial": any(result.partial for result in results.values()),
        "sampled": any(result.coverage.sampled for result in results.values()),
        "other_items": any(
            r.coverage.foreign or r.aggregate.n > (r.coverage.expected or r.aggregate.n)
            for r in results.values()
        ),
        "no_tables": any(lacks_tables(r.split, r.aggregate.signature) for r in results.values()),
        "other_reading": first.split in files.SPLITS and first.reading != "official",
    }
    return BoardRow(
        entrants.key_of(first.origin, first.model),
        first.model,
        entrants.name_of(first.origin, first.model),
        kind,
        first.reading,
        _completed(cells, results, {}),
        marks=tuple(mark for mark, applies in reasons.items() if applies),
        signatures=tuple(dict.fromkeys(result.aggregate.signature for result in results.values())),
    )


def _published_row(
    model: str,
    split: str,
    figures: Mapping[str, tuple[float, float | None]],
    scored: Mapping[str, TaskResult],
) -> BoardRow:
    scored = {task: r for task, r in scored.items() if not lacks_tables(split, r.aggregate.signature)}
    cells = {
        task: Cell(score, scored[task].aggregate.abstention_rate if task in scored else rate)
        for task, (score, rate) in figures.items()
    }
    answered = published_files(split).get(model, cells)
    unseen = {task: (cell.score, LAWBENCH_ITEMS) for task, cell in cells.items() if task not in answered}
    name, key = entrants.name_of("published", model), entrants.key_of("published", model)
    return BoardRow(key, model, name, "published", "official", _completed(cells, scored, unseen))


def _completed(
    cells: dict[str, Cell], scored: Mapping[str, TaskResult], unseen: Mapping[str, tuple[float, int]]
) -> dict[str, Cell]:
    """With the means of each level and of all tasks, and with intervals."""
    means = {name: [task for task in tasks if task in cells] for name, tasks in MEANS.items()}
    for name, tasks in means.items():
        if own := [cells[task] for task in tasks]:
            rates = [cell.abstention_rate for cell in own if cell.abstention_rate is not None]
            partial = len(own) < len(MEANS[name]) or any(cell.partial for cell in own)
            cells[name] = Cell(fmean(c.score for c in own), fmean(rates) if rates else None, partial=partial)
    if not scored:
        return cells
    from lawbench_core.statistics.resampling import score_intervals

    intervals = score_intervals({task: result.items for task, result in scored.items()}, means, unseen)
    return {name: replace(cell, interval=intervals.get(name)) for name, cell in cells.items()}


def _grouped(
    split: str, results: Iterable[TaskResult]
) -> tuple[dict[tuple[str, str], dict[str, TaskResult]], list[Message]]:
    groups: dict[tuple[str, str], dict[str, TaskResult]] = defaultdict(dict)
    notes = []
    for result in results:
        if result.split != split or catalog.get_task(result.task).suite != SUITE.id:
            notes.append(message("board.other_split", file=result.file, split=result.split))
        elif result.aggregate.score is not None:
            used = groups[result.origin, result.model].setdefault(result.task, result)
            if used is not result:
                notes.append(message("board.twice", file=result.file, used=used.file, task=result.task))
            elif entrants.kind_of(result.origin) == "run" and not result.coverage.sampled:
                notes += result.notes
    return dict(groups), notes


def _ranked(rows: Sequence[BoardRow]) -> tuple[BoardRow, ...]:
    """Best first. Baselines stand among the ranked rows, without a rank; marked rows come last."""
    competing = [row.overall for row in rows if not row.marks and row.kind != "baseline"]
    return tuple(
        row
        if row.marks or row.kind == "baseline"
        else replace(row, rank=1 + sum(other > row.overall for other in competing))
        for row in sorted(rows, key=lambda row: (bool(row.marks), -row.overall))
    )
