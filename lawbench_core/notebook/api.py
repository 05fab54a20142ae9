"""`evaluate`, `results` and `compare`. `lawbench_core` imports this, so their imports wait for a call."""

import os
import sys
import warnings
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.notebook.frames import Results
from lawbench_core.schema import Example, Message, Progress
from lawbench_core.wording import message, say

if TYPE_CHECKING:
    import pandas

    from lawbench_core.results.batch import Outcome

Place = str | os.PathLike[str]
Tasks = str | Iterable[str] | None


def evaluate(
    function: Callable[[Example], str | Awaitable[str]],
    tasks: Tasks = None,
    split: str | None = None,
    name: str | None = None,
    *,
    reading: str | None = None,
    limit: int | None = None,
    samples: int = 1,
    concurrency: int = 8,
    out: Place | None = None,
    deadline: float | None = None,
) -> Results:
    """Put tasks to a function, plain or async, and score what it returns.

    With a `name` or an `out` folder, another call resumes: it asks only the items that have no answer.
    A call that takes more than `deadline` seconds, by default 600, leaves its item unanswered.

    >>> found = lb.evaluate(lambda example: "B", tasks=["1-2"], split="starter")
    >>> found.table()["n"].tolist()
    [10]
    """
    from uuid import uuid4

    from lawbench_core.runs.plan import Plan, select
    from lawbench_core.runs.running import Run, default_folder

    if not callable(function):
        raise InputError("runs.not_callable", kind=type(function).__name__)
    counts = {"limit": 1 if limit is None else limit, "samples": samples, "concurrency": concurrency}
    for argument, number in counts.items():
        if not isinstance(number, int) or number < 1:
            raise InputError("runs.not_a_count", argument=argument, given=excerpt(repr(number)))
    if deadline is not None and not (isinstance(deadline, int | float) and deadline > 0):
        raise InputError("runs.not_a_deadline", given=excerpt(repr(deadline)))
    with _progress() as progress:
        selection = select(_task_ids(tasks), None, split and os.fspath(split), limit, progress=progress)
        model = name or getattr(function, "__name__", type(function).__name__)
        plan = Plan(model, None, selection, temperature=None, samples=samples)
        folder = Path(out) if out else default_folder(plan)
        if not name and not out:  # two functions may share a name, and every lambda does
            folder = folder.with_name(f"{folder.name}-{uuid4().hex[:8]}")
        run = Run(plan, folder, "", reading, concurrency, progress=progress, warn=_warn, function=function)
        run.listed, run.deadline = bool(name), deadline or run.deadline
        run.carry_out(score=False)
    if run.interrupted:
        raise KeyboardInterrupt
    if run.stopped:
        raise run.stopped
    if run.resumed:
        print(say("runs.resumed", count=run.resumed, folder=folder), file=sys.stderr)
    if failed := run.record["unanswered"]:
        told = message("runs.raised", count=len(failed), of=plan.size, **failed[0])
        if len(failed) == plan.size:
            raise LawBenchError(told.key, **told.values) from run.error
        _warn(told)
    return results(folder, split=selection.split, reading=reading)


def results(
    source: Place | Iterable[Place],
    *,
    tasks: Tasks = None,
    split: str | None = None,
    reading: str | None = None,
    vote: bool = False,
) -> Results:
    """Score answer files or folders, as `lawbench score` does.

    >>> _ = lb.evaluate(lambda example: example.gold, "1-2", "starter", out="answers")
    >>> lb.results("answers").table()["score"].tolist()
    [1.0]
    """
    from lawbench_core.results.file_scoring import score_with_marks, with_options
    from lawbench_core.results.files.discovery import discover

    paths = [Path(path) for path in ([source] if isinstance(source, str | os.PathLike) else source)]
    if not paths:
        raise InputError("results.no_path")
    found = discover(paths, _task_ids(tasks), split)
    files = with_options(found.files, vote=vote, itemised=True, both_readings=not reading)
    with _progress() as progress:
        outcome = score_with_marks(files, reading, progress, keep_items=True, in_process=True)
    outcome.notes[:0], outcome.failures[:0] = found.notes, found.failures
    return _told(outcome, ", ".join(map(str, paths)))


def compare(
    a: Results | Place, b: Results | Place, *, reading: str | None = None, mean: bool = False
) -> "pandas.DataFrame":
    """A minus B for each task, on the items that both answered. `p` has Holm's correction.

    A side is a result, a path, or the name of a model on the leaderboard. `reading` defaults to that of a
    result, or to the one that a run was made with. The frame's `attrs["remarks"]` say what was left out,
    and `attrs["mean"]` has the mean of the tasks, which `mean` adds as a last row.

    >>> right = lb.evaluate(lambda example: example.gold, "1-2", "starter")
    >>> silent = lb.evaluate(lambda example: "不知道", "1-2", "starter")
    >>> lb.compare(right, silent)["difference"].tolist()
    [1.0]
    """
    from lawbench_core.leaderboard import comparison, selection
    from lawbench_core.notebook.frames import differences

    both = [side._results if isinstance(side, Results) else os.fspath(side) for side in (a, b)]
    with _progress() as progress:
        outcomes = selection.sides(both, progress, reading=reading, in_process=True)
    for side, outcome in zip(both, outcomes, strict=True):
        if isinstance(side, str):
            _told(outcome, side)
    compared = comparison.compare(*(outcome.results for outcome in outcomes))
    for note in compared.notes:
        _warn(note)
    return differences(compared, mean=mean)


def _told(outcome: "Outcome", place: str) -> Results:
    """Warns of all that `lawbench score` would, and raises if nothing could be scored."""
    if not outcome.results:
        cause = outcome.failures[0] if outcome.failures else message("results.no_files", path=place)
        raise InputError(cause.key, **cause.values)
    for note in (*outcome.failures, *outcome.notes, *(n for own in outcome.results for n in own.notes)):
        _warn(note)
    return Results(outcome.results)


def _task_ids(tasks: Tasks) -> Sequence[str]:
    from lawbench_core.env.task_set import named_tasks

    return [] if tasks is None else [task.id for task in named_tasks(tasks)]


def _warn(note: Message) -> None:
    """At the caller's line. At one of ours, Python would show a warning once and hide its repeats."""
    level = 2
    while sys._getframe(level - 1).f_globals.get("__name__", "").startswith("lawbench_core."):
        level += 1
    warnings.warn(say(note), stacklevel=level)


@contextmanager
def _progress() -> Iterator[Progress]:
    """One line that writes over itself, which a terminal and a notebook both show."""
    shown, width = sys.stderr.isatty() or "ipykernel" in sys.modules, 0
    last = ""

    def show(name: str, done: int, total: int) -> None:
        nonlocal width, last
        line = f"{100 * done // max(1, total):3}% {excerpt(name, 70)}"
        if shown and line != last:
            width, last = max(width, len(line)), line
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
