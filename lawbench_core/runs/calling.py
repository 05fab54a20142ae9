"""Put items to a Python function, plain or async."""

import asyncio
import contextvars
import inspect
import os
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from functools import cache, partial
from queue import SimpleQueue

from lawbench_core import catalog
from lawbench_core.data.reasoning import split_reasoning
from lawbench_core.errors import LawBenchError, excerpt
from lawbench_core.runs.asking import Asking
from lawbench_core.runs.journal import Entry, Journal
from lawbench_core.runs.plan import Call
from lawbench_core.schema import Example, Progress
from lawbench_core.wording import say

Function = Callable[[Example], str | Awaitable[str]]

_HANGS = 3  # in a row, or as many as are made at once: the function is then taken to be stuck


class _Posed(Example):
    """Its prompt is what a run would send: with its documents, and in its suite's own wording."""

    @property
    def prompt(self) -> str:
        return catalog.model_prompt(Example(**vars(self)))


def posed(example: Example) -> Example:
    """The item as a function gets it."""
    is_plain = not example.documents and catalog.model_prompt(example) == example.prompt
    return example if is_plain else _Posed(**vars(example))


class DaemonThread:
    """For a user's function. At exit Python would wait for a pool's thread, and so for a call that hangs."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[tuple[Future[object], Callable[[], object]] | None] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, call: Callable[[], object]) -> Future[object]:
        """It runs in the caller's context, where ZeroGPU finds its visitor."""
        future: Future[object] = Future()
        self._calls.put((future, partial(contextvars.copy_context().run, call)))
        return future

    def end(self) -> None:
        self._calls.put(None)

    def _serve(self) -> None:
        for future, call in iter(self._calls.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except StopIteration:  # a future cannot carry it, and would never end
                    future.set_exception(RuntimeError("StopIteration"))
                except BaseException as error:
                    future.set_exception(error)


class Calling(Asking):
    """An exception costs only its own item, however many there are. Calls that keep hanging end the run."""

    def __init__(
        self, function: Function, deadline: float, journal: Journal, concurrency: int, progress: Progress
    ) -> None:
        super().__init__(journal, concurrency, progress)
        self._function, self._deadline = function, deadline
        self._idle: list[DaemonThread] = []
        self._hung = 0  # calls in a row

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            for thread in self._idle:
                thread.end()

    async def _outcome(self, call: Call) -> Entry:
        example = call.example
        limit = asyncio.timeout(self._deadline)
        try:
            async with limit:
                said = await self._said(example)
            if not isinstance(said, str):
                raise TypeError(say("runs.not_text", kind=type(said).__name__))
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            if limit.expired():
                return self._given_up(example)
            self.error, self._hung = self.error or error, 0
            reason = f"{type(error).__name__}: {excerpt(error, 200)}"
            return Entry(example.id, "failed", kind="exception", reason=reason)
        self._hung = 0
        return Entry(example.id, "answered", example.prompt, *split_reasoning(said), finish="stop")

    async def _said(self, example: Example) -> object:
        thread = self._idle.pop() if self._idle else DaemonThread()
        called = thread.submit(lambda: self._function(posed(example)))
        try:
            said = await asyncio.wrap_future(called)
        finally:
            if called.done():
                self._idle.append(thread)
            else:
                thread.end()
        if inspect.isawaitable(said):
            loop = _lasting_loop(os.getpid())
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_awaited(said), loop))
        return said

    def _given_up(self, example: Example) -> Entry:
        self._hung += 1
        seconds = f"{self._deadline:g}"
        if self._hung >= max(_HANGS, self._concurrency):
            self._stop(LawBenchError("runs.hanging", count=self._hung, seconds=seconds))
        return Entry(example.id, "failed", kind="timeout", reason=say("runs.hung", seconds=seconds))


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
