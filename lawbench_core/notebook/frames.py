"""Scored answers as data frames."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas

    from lawbench_core.answers.answer_sets import TaskResult
    from lawbench_core.leaderboard.comparison import Comparison


class Results:
    """What `evaluate` and `results` return. Scores run from 0 to 1."""

    def __init__(self, results: Sequence["TaskResult"]) -> None:
        self._results = tuple(results)

    def items(self) -> "pandas.DataFrame":
        """A row for each answer: model, task, id, answer, gold, read, status, value and perhaps sample."""
        from lawbench_core.leaderboard.sheets import item_sheet

        sheet = item_sheet(self._results)
        return _frame(sheet.columns, sheet.rows, "value")

    def table(self) -> "pandas.DataFrame":
        """A row for each model and task, pooled as the benchmark pools, with a 95% interval over cases."""
        from lawbench_core.statistics.resampling import score_intervals

        # A model's tasks are resampled together, as on the leaderboard.
        seen: Counter[object] = Counter()
        models: dict[object, list[TaskResult]] = defaultdict(list)
        for own in self._results:
            who = own.origin, own.model, own.split
            seen[who, own.task] += 1
            models[who, seen[who, own.task]].append(own)
        rows = [
            [own.model, own.task, own.aggregate.n, own.aggregate.score, *bounds.get(own.task, (None, None))]
            for results in models.values()
            for bounds in [score_intervals({own.task: own.items for own in results}, {})]
            for own in results
        ]
        return _frame(["model", "task", "n", "score", "low", "high"], rows, "score", "low", "high")

    def __repr__(self) -> str:
        return "\n".join([self.table().to_string(index=False), *self._signatures()])

    def _repr_html_(self) -> str:
        from lawbench_core.notebook.drawing import results_html

        return results_html(self.table(), self._signatures())

    def _signatures(self) -> list[str]:
        lines = (
            f"{own.model}: {own.aggregate.signature}" + (f" ({own.task}: partial)" if own.partial else "")
            for own in self._results
        )
        return list(dict.fromkeys(lines))


def differences(compared: "Comparison") -> "pandas.DataFrame":
    rows = [
        [own.task, own.result.difference, *(own.result.interval or (None, None)), own.p]
        for own in compared.tasks
    ]
    return _frame(["task", "difference", "low", "high", "p"], rows, "low", "high")


def _frame(columns: Sequence[str], rows: Sequence[Sequence[object]], *figures: str) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame(list(rows), columns=list(columns)).astype(dict.fromkeys(figures, float))
