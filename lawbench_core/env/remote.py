"""Scoring for a caller on the network: no withheld item, and no judge on the host's key."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn

from lawbench_core import access, catalog, scoring, workers
from lawbench_core.errors import Withheld
from lawbench_core.models.judge import Judge, using_judge
from lawbench_core.schema import Example, Score

SHORT_ANSWER = 1000  # characters; reading a choice from these takes less time than waking a thread


def free_reading(task_id: str, reading: str | None) -> str:
    reading = scoring.resolve_reading(task_id, reading)
    if reading not in scoring.free_readings(task_id):
        raise Withheld("env.no_judge")
    return reading


def open_prompt(example: Example) -> str:
    """A question can print the answer to another question on its case, so it is withheld too."""
    access.require_open(example)
    return catalog.model_prompt(example)


def open_score(example: Example, answer: str, reading: str | None, explain: bool) -> Score:
    access.require_open(example)
    return scoring.apart_if_costly(free_score, example, answer, reading, explain)


def free_score(example: Example, answer: str, reading: str | None, explain: bool) -> Score:
    with using_judge(_NoJudge()):
        return scoring.score_example(example, answer, free_reading(example.task, reading), explain=explain)


class _NoJudge(Judge):
    """Stands in for the host's judge, in case a reading that should need none asks for one."""

    def __init__(self) -> None:
        pass

    @property
    def model(self) -> NoReturn:
        raise Withheld("env.no_judge")

    def ask(self, *asked: object, **named: object) -> NoReturn:
        raise Withheld("env.no_judge")


class Workers:
    """Scores away from the event loop: ordinary answers in threads, long ones in processes."""

    def __init__(self) -> None:
        self._processes = workers.Workers()
        self._waiting = ThreadPoolExecutor(
            workers.MAX_PROCESSES
        )  # so that ordinary answers keep their threads

    async def score(self, example: Example, answer: str, reading: str | None) -> Score:
        access.require_open(example)
        if len(answer) <= SHORT_ANSWER and catalog.get_task(example.task).shape in ("option", "label"):
            return free_score(example, answer, reading, False)
        if not scoring.is_costly(example, answer):
            return await asyncio.to_thread(free_score, example, answer, reading, False)
        scored = self._waiting.submit(self._processes.run, free_score, example, answer, reading, False)
        return await asyncio.wrap_future(scored)

    def close(self) -> None:
        self._waiting.shutdown(wait=False, cancel_futures=True)
        self._processes.close()
