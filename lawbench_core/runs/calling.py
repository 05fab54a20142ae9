"""Put items to a Python function, plain or async."""

import asyncio
import contextvars
import inspect
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import cache

from lawbench_core import catalog
from lawbench_core.data.reasoning import split_reasoning
from lawbench_core.errors import excerpt
from lawbench_core.runs.asking import Asking
from lawbench_core.runs.journal import Entry, Journal
from lawbench_core.schema import Example, Progress
from lawbench_core.wording import say

Function = Callable[[Example], str | Awaitable[str]]


class _WithDocuments(Example):
    """Its prompt is what a run would send, so that a function is not asked about papers that it never saw."""

    @property
    def prompt(self) -> str:
        return catalog.model_prompt(Example(**vars(self)))


class Calling(Asking):
    """An exception costs only its own item, however many there are."""

    def __init__(self, function: Function, journal: Journal, concurrency: int, progress: Progress) -> None:
        super().__init__(journal, concurrency, progress)
        self._function = function

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[None]:
        self._threads = ThreadPoolExecutor(self._concurrency)
        try:
            yield
        finally:
            self._threads.shutdown(wait=False, cancel_futures=True)

    async def _outcome(self, example: Example) -> Entry:
        try:
            said = await asyncio.wrap_future(
                self._threads.submit(contextvars.copy_context().run, self._call, example)
            )
            if inspect.isawaitable(said):
                said = await asyncio.wrap_future(
                    asyncio.run_coroutine_threadsafe(_awaited(said), _lasting_loop(os.getpid()))
                )
            if not isinstance(said, str):
                raise TypeError(say("runs.not_text", kind=type(said).__name__))
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            self.error = self.error or error
            reason = f"{type(error).__name__}: {excerpt(error, 200)}"
            return Entry(example.id, "failed", kind="exception", reason=reason)
        return Entry(example.id, "answered", example.prompt, *split_reasoning(said), finish="stop")

    def _call(self, example: Example) -> object:
        try:
            return self._function(_WithDocuments(**vars(example)) if example.documents else example)
        except StopIteration as error:  # a future cannot carry it, and would never end
            raise RuntimeError("StopIteration") from error


async def _awaited(said: Awaitable[object]) -> object:
    return await said


@cache
def _lasting_loop(process: int) -> asyncio.AbstractEventLoop:
    """One for all runs, since a client or a semaphore is bound to the loop that first used it."""
    loop = asyncio.new_event_loop()

    def serve() -> None:
        while True:
            with suppress(KeyboardInterrupt, SystemExit):  # a function's own; its run is told
                loop.run_forever()

    threading.Thread(target=serve, daemon=True).start()
    return loop
