"""Put items to a Python function, plain or async."""

import asyncio
import contextvars
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from lawbench_core.data.reasoning import split_reasoning
from lawbench_core.errors import excerpt
from lawbench_core.runs.asking import Asking
from lawbench_core.runs.journal import Entry, Journal
from lawbench_core.schema import Example, Progress
from lawbench_core.wording import say

Function = Callable[[Example], str | Awaitable[str]]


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
            said = await said if inspect.isawaitable(said) else said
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
            return self._function(example)
        except StopIteration as error:  # a future cannot carry it, and would never end
            raise RuntimeError("StopIteration") from error
