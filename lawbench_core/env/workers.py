"""Scores answers away from the event loop, so that a slow one holds up no other episode."""

import asyncio
import multiprocessing
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from lawbench_core import access, catalog, scoring
from lawbench_core.answers.batch import end_with_parent
from lawbench_core.env import remote
from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Example, Score

SHORT_ANSWER = 1000  # characters; reading a choice from these takes less time than waking a thread
LONG_ANSWER = 4000  # a thread that works for long would keep the interpreter from the others
MAX_PROCESSES = 4


class Workers:
    """Threads for ordinary answers. Long ones go to processes, which start when they are first needed."""

    def __init__(self) -> None:
        self._processes: ProcessPoolExecutor | None = None

    async def score(self, example: Example, answer: str, reading: str | None) -> Score:
        access.require_open(example)
        if len(answer) <= SHORT_ANSWER and catalog.get_task(example.task).shape in ("option", "label"):
            return remote.free_score(example, answer, reading, False)
        if not LONG_ANSWER < len(answer) <= scoring.MAX_ANSWER_LENGTH:
            return await asyncio.to_thread(remote.free_score, example, answer, reading, False)
        if self._processes is None:
            count = min(MAX_PROCESSES, os.cpu_count() or 1)
            self._processes = ProcessPoolExecutor(
                count, multiprocessing.get_context("spawn"), end_with_parent
            )
        processes = self._processes
        try:
            return await asyncio.wrap_future(
                processes.submit(remote.free_score, example, answer, reading, False)
            )
        except BrokenExecutor:
            if self._processes is processes:
                self.close()
            raise LawBenchError("env.ors.worker_lost") from None

    def close(self) -> None:
        if self._processes is not None:
            self._processes.shutdown(wait=False, cancel_futures=True)
            self._processes = None
