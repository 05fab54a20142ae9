"""Scored answers as data frames."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lawbench_core.errors import InputError
from lawbench_core.notebook.drawing import results_html
from lawbench_core.wording import say
from lawbench_core.workers import collecting_nothing

if TYPE_CHECKING:
    import pandas

    from lawbench_core.leaderboard.comparison import Comparison
    from lawbench_core.results.answer_sets import TaskResult


class Results:
    """What `evaluate` and `results` return. Scores run from 0 to 1.

    >>> found = lb.evaluate(lambda example: example.gold, "1-2", "starter")
    >>> found.table()["score"].tolist(), len(found.items())
    ([1.0], 10)
    """

    def __init__(self, results: Sequence["TaskResult"]) -> None:
        self._results = tuple(results)

    def items(self) -> "pandas.DataFrame":
        """A row for each answer: model, task, id, answer, gold, read, status, value, split and reading."""
        from lawbench_core.results.item_sheet import item_sheet

        sheet = item_sheet(self._results)
        return _frame(sheet.columns, sheet.rows, "value")

    def table(self) -> "pandas.DataFrame":
        """A row for each model and task, pooled as the benchmark pools, with a 95% interval over cases.

        Unless a reading was asked for, `corrected` and `gap` stand beside the official `score`.
        """
        return self._table.copy()

    @cached_property
    def _table(self) -> "pandas.DataFrame":
        """Resampled once, though a notebook asks for both the text and the HTML."""
        from lawbench_core.statistics.resampling import score_intervals

        # A model's tasks are resampled together, as on the leaderboard.
        seen: Counter[object] = Counter()
        models: dict[object, list[TaskResult]] = defaultdict(list)
        for own in self._results:
            who = own.origin, own.model, own.split
            seen[who, own.task] += 1
            models[who, seen[who, own.task]].append(own)
        has_other_golds = any(own.coverage.foreign for own in self._results)
        rows = [
            {"model": own.model, "task": own.task, "n": own.aggregate.n, "score": own.aggregate.score}
            | dict(zip(("low", "high"), bounds.get(own.task, (None, None)), strict=True))
            | ({own.lenient.signature.reading: own.lenient.score, "gap": own.gap} if own.lenient else {})
            | {"split": own.aggregate.signature.split, "reading": own.reading}
            | ({"other_golds": own.coverage.foreign} if has_other_golds else {})
            for results in models.values()
            for bounds in [score_intervals({own.task: own.items for own in results}, {})]
            for own in results
        ]
        columns = [*sorted(rows, key=len)[-1]]
        frame = _frame(columns, [[*map(row.get, columns)] for row in rows], "score", "low", "high")
        frame.attrs["signatures"] = [str(own.aggregate.signature) for each in models.values() for own in each]
        return frame

    def by_subject(self) -> "pandas.DataFrame":
        """A row for each task with notes and each legal subject: its score on all items, and on sound ones.

        The notes that sort the items are model-written, and no lawyer has reviewed them.
        """
        from lawbench_core.statistics import subjects

        if not (rows := subjects.records(self._results)):
            raise InputError("board.subjects.none")
        figures = [prefix + name for prefix in ("", "sound_") for name in ("score", "low", "high")]
        return _frame(list(rows[0]), [list(row.values()) for row in rows], *figures)

    def __repr__(self) -> str:
        return "\n".join([self.table().to_string(index=False), *self._footnotes()])

    def _repr_html_(self) -> str:
        return results_html(self.table(), self._footnotes())

    def _footnotes(self) -> list[str]:
        """What is normal in the answers, and the signatures."""
        from lawbench_core.results.task_results import asides

        lines = [
            f"{own.model}: {aggregate.signature}" + (f" ({own.task}: partial)" if own.partial else "")
            for own in self._results
            for aggregate in filter(None, (own.aggregate, own.lenient))
        ]
        return list(filter(None, dict.fromkeys([" ".join(map(say, asides(self._results))), *lines])))


def differences(compared: "Comparison", *, mean: bool) -> "pandas.DataFrame":
    columns = ["task", "difference", "low", "high", "p", "n", "split", "reading", "a", "b"]
    scale = "+".join(compared.splits), compared.reading
    each = [
        *((own.task, own.result, own.p) for own in compared.tasks),
        ("mean", compared.overall, compared.overall.p),
    ]
    rows = [
        [name, own.difference, *(own.interval or (None, None)), p, own.n, *scale, own.a, own.b]
        for name, own, p in each
    ]
    frame = _frame(columns, rows if mean else rows[:-1], "low", "high")
    frame.attrs["mean"] = dict(zip(columns, rows[-1], strict=True))
    frame.attrs["remarks"] = [*map(say, compared.asides)]
    return frame


def _frame(columns: Sequence[str], rows: Sequence[Sequence[object]], *figures: str) -> "pandas.DataFrame":
    with collecting_nothing():
        import pandas

    return pandas.DataFrame(list(rows), columns=list(columns)).astype(dict.fromkeys(figures, float))
