"""Scoring for a caller on the network: no withheld item, and no judge on the host's key."""

import asyncio
import multiprocessing
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import NoReturn

from lawbench_core import access, catalog, scoring
from lawbench_core.answers.batch import end_with_parent
from lawbench_core.errors import LawBenchError, Withheld
from lawbench_core.models.judge import Judge, using_judge
from lawbench_core.schema import Example, Score

SHORT_ANSWER = 1000  # characters; reading a choice from these takes less time than waking a thread
LONG_ANSWER = 4000  # a thread that works for long would keep the interpreter from the others
MAX_PROCESSES = 4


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
    return free_score(example, answer, reading, explain)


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
        self._processes: ProcessPoolExecutor | None = None

    async def score(self, example: Example, answer: str, reading: str | None) -> Score:
        access.require_open(example)
        if len(answer) <= SHORT_ANSWER and catalog.get_task(example.task).shape in ("option", "label"):
            return free_score(example, answer, reading, False)
        if not LONG_ANSWER < len(answer) <= scoring.MAX_ANSWER_LENGTH:
            return await asyncio.to_thread(free_score, example, answer, reading, False)
        if self._processes is None:
            count = min(MAX_PROCESSES, os.cpu_count() or 1)
            self._processes = ProcessPoolExecutor(
                count, multiprocessing.get_context("spawn"), end_with_parent
            )
        processes = self._processes
        try:
            return await asyncio.wrap_future(processes.submit(free_score, example, answer, reading, False))
        except BrokenExecutor:
            if self._processes is processes:
                self.close()
            raise LawBenchError("env.ors.worker_lost") from None

    def close(self) -> None:
        if self._processes is not None:
            self._processes.shutdown(wait=False, cancel_futures=True)
            self._processes = None
