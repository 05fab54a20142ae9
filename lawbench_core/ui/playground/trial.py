"""A prompt tried on the items of `lawbench run --limit 20`, beside the published models on the same ones."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import uuid4

from lawbench_core import access, catalog, scoring
from lawbench_core.errors import InputError, LawBenchError, Withheld
from lawbench_core.models.failures import FATAL, ModelError
from lawbench_core.results import item_table, samples
from lawbench_core.results.answer_sets import ItemScore, checksum
from lawbench_core.runs.plan import Plan, Selection, sample
from lawbench_core.runs.running import Run, default_folder
from lawbench_core.schema import Example, Message, Score
from lawbench_core.statistics.resampling import Interval, score_intervals
from lawbench_core.ui import scorecards
from lawbench_core.ui.playground.contestants import ENDPOINT, Asker, Contestants
from lawbench_core.wording import say

SIZE = 20
_AT_ONCE = 4  # calls to an endpoint; a function may hold a GPU, and gets one at a time
_FAILURES = 3  # with no answer at all


@dataclass(frozen=True)
class Tried:
    example: Example
    answer: str = ""
    scores: dict[str, Score] = field(default_factory=dict)  # by reading
    failure: Message | None = None


@dataclass(frozen=True)
class Result:
    reading: str
    score: float
    interval: Interval | None
    signature: str


@dataclass(frozen=True)
class Trial:
    model: Message
    size: int
    tried: tuple[Tried, ...] = ()
    results: tuple[Result, ...] = ()  # the reading that takes an answer as it was meant comes first
    published: tuple[tuple[str, float], ...] = ()  # on the items answered, under that reading, best first
    stopped: Message | None = None
    finished: bool = False
    folder: Path | None = None

    @property
    def answered(self) -> list[Tried]:
        return [one for one in self.tried if not one.failure]


async def steps(contestants: Contestants, task: str, split: str, asker: Asker) -> AsyncGenerator[Trial, None]:
    name, readings = asker.chosen, scorecards.usual_readings(task)[::-1]
    if not readings:
        raise InputError("playground.trial.needs_judge")
    if not contestants.can_ask(name, asker):
        raise InputError("playground.generate.needs_model")
    selection = await asyncio.to_thread(_select, task, split)
    trial = Trial(contestants.label(name, asker), selection.size)
    turns, stops = asyncio.Semaphore(_AT_ONCE if name == ENDPOINT else 1), list[Message]()

    async def put(example: Example) -> Tried | None:
        async with turns:
            if stops:
                return None
            try:
                async with aclosing(contestants.ask(name, example, asker)) as drafts:
                    async for draft in drafts:
                        answer = draft.answer
                return Tried(example, answer, await asyncio.to_thread(_scores, example, answer, readings))
            except LawBenchError as error:
                hopeless = not trial.answered and len(trial.tried) + 1 >= _FAILURES
                if isinstance(error, Withheld) or (isinstance(error, ModelError) and error.kind in FATAL):
                    stops.append(error.message)
                    return None
                stops.extend([error.message] * hopeless)
                return Tried(example, failure=error.message)

    yield trial
    calls = [asyncio.ensure_future(put(example)) for example in selection.items[task]]
    try:
        for call in asyncio.as_completed(calls):
            if tried := await call:
                trial = replace(trial, tried=(*trial.tried, tried))
                trial = await asyncio.to_thread(_measured, trial, readings, asker)
                yield trial
    finally:
        for waiting in calls:
            waiting.cancel()
    keeps = trial.answered and not asker.caller.exposed  # strangers write nothing to the host's disk
    folder = await asyncio.to_thread(_keep, trial, selection, asker) if keeps else None
    yield replace(trial, finished=True, stopped=stops[0] if stops else None, folder=folder)


def _select(task: str, split: str) -> Selection:
    examples = [example for example in catalog.load(task, split) if access.is_open(example)]
    if not examples:
        raise Withheld("core.withheld")
    return Selection(split, {task: sample(examples, SIZE, 0)}, {task: len(examples)}, SIZE, 0)


def _scores(example: Example, answer: str, readings: Sequence[str]) -> dict[str, Score]:
    access.require_open(example)  # a study may have opened meanwhile
    return {name: scoring.score_example(example, answer, name, explain=False) for name in readings}


def _measured(trial: Trial, readings: Sequence[str], asker: Asker) -> Trial:
    """A call that failed is left out, never a zero."""
    if not (answered := trial.answered):
        return trial
    task, split = answered[0].example.task, answered[0].example.split
    counts, results = catalog.get_task(task).pooling.counts, []
    for reading in readings:
        items = [
            ItemScore(one.example.id, catalog.case_of(one.example), checksum(one.example.gold), counts(score))
            for one in answered
            if (score := one.scores[reading]).value is not None
        ]
        whole = scoring.aggregate(task, [one.scores[reading] for one in answered], split, reading)
        if whole.score is not None:
            setup = (*whole.signature.depends_on, *asker.prompting.setup)
            interval = score_intervals({task: items}, {}).get(task)
            results.append(
                Result(reading, whole.score, interval, str(replace(whole.signature, depends_on=setup)))
            )
    counted = [one.example for one in answered if one.scores[readings[0]].value is not None]
    return replace(trial, results=tuple(results), published=_published(counted, readings[0]))


def _published(examples: Sequence[Example], reading: str) -> tuple[tuple[str, float], ...]:
    if not examples:
        return ()
    task, wanted, scores = examples[0].task, {example.id for example in examples}, []
    for result in item_table.results(catalog.suite_of(task), [task], examples[0].split, reading):
        counts = [item.counts for item in result.items if item.id in wanted]
        if len(counts) == len(wanted) and (score := samples.pooled(task, counts)) is not None:
            scores.append((result.model, score))
    return tuple(sorted(scores, key=lambda entry: -entry[1]))


def _keep(trial: Trial, selection: Selection, asker: Asker) -> Path | None:
    """As a run's folder, for `lawbench score` and `compare`. It gets no place on the leaderboard."""
    answers = {one.example.id: one.answer for one in trial.answered}
    asked = {task: list(map(asker.instructed, examples)) for task, examples in selection.items.items()}
    plan = Plan(
        say(trial.model), None, replace(selection, items=asked), temperature=None, prompting=asker.prompting
    )
    usual = default_folder(plan)
    folder = usual.with_name(f"{usual.name}-trial-{uuid4().hex[:8]}")
    try:
        Run(plan, folder, function=lambda example: answers[example.id], listed=False).carry_out()
    except (LawBenchError, OSError):
        return None
    return folder
