"""Put items to a model, concurrently, and journal each outcome."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import replace

from lawbench_core.data.retries import Retries, backoff
from lawbench_core.errors import LawBenchError
from lawbench_core.models.client import Client
from lawbench_core.models.failures import FATAL, ModelError
from lawbench_core.runs.journal import Entry, Journal
from lawbench_core.runs.pacing import Pacer
from lawbench_core.runs.plan import Call, Plan
from lawbench_core.schema import Message, Progress
from lawbench_core.wording import message, say

_SLOWDOWNS = 8  # in a row: over a minute, which is the window of most rate limits
_LONGEST_WAIT = 900.0  # seconds of Retry-After that are sat out
_FAILURES = 20  # items in a row
_SYNC_EVERY = 0.25  # seconds


class Asking(ABC):
    """`stopped` says why, if it ended before every item was tried."""

    def __init__(self, journal: Journal, concurrency: int, progress: Progress) -> None:
        self.stopped: LawBenchError | None = None
        self.error: BaseException | None = None  # the first that a function raised
        self._journal, self._concurrency, self._progress = journal, concurrency, progress
        self._done = self._tokens = 0

    def ask(self, calls: Sequence[Call], total: int) -> None:
        """Waits for the end. Where an event loop is running, as in a notebook, ours gets a thread."""
        if not _in_event_loop():
            return asyncio.run(self._ask(calls, total))
        loop = asyncio.new_event_loop()
        asking = loop.create_task(self._ask(calls, total))

        async def finish() -> None:
            await asking

        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(finish())

        with ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(run).result()
            except KeyboardInterrupt:
                with suppress(RuntimeError):  # the loop has ended already
                    loop.call_soon_threadsafe(asking.cancel)
                raise

    @abstractmethod
    def _opened(self) -> AbstractAsyncContextManager[None]: ...

    @abstractmethod
    async def _outcome(self, call: Call) -> Entry | None:
        """None if the run stopped first."""

    async def _ask(self, calls: Sequence[Call], total: int) -> None:
        self._done = total - len(calls)
        queue = iter(calls)
        async with self._opened(), asyncio.TaskGroup() as group:
            workers = [group.create_task(self._work(queue)) for _ in range(self._concurrency)]
            while workers:
                workers = list((await asyncio.wait(workers, timeout=_SYNC_EVERY))[1])
                await self._count(total)

    async def _count(self, total: int) -> None:
        """A reply counts once it is on disk. One sync serves all since the last, so no call waits for it."""
        done, tokens = self._done, self._tokens
        try:
            await asyncio.to_thread(self._journal.sync)
        except OSError as error:
            self._stop(unwritable(error))
        else:
            self._progress(say("runs.asking", done=done, total=total, tokens=tokens), done, total)

    async def _work(self, queue: Iterator[Call]) -> None:
        while not self.stopped and (call := next(queue, None)):
            entry = await self._outcome(call)
            if entry is None:
                return
            try:
                self._journal.append(replace(entry, sample=call.sample))
            except OSError as error:
                self._stop(unwritable(error))
            else:
                self._done += 1
                self._tokens += (entry.prompt_tokens or 0) + (entry.completion_tokens or 0)

    def _stop(self, reason: LawBenchError) -> None:
        """Calls that are under way have been paid for, so they may finish."""
        self.stopped = self.stopped or reason


class AskingEndpoint(Asking):
    def __init__(
        self,
        client: Client,
        plan: Plan,
        journal: Journal,
        concurrency: int,
        progress: Progress,
        warn: Callable[[Message], None],
    ) -> None:
        super().__init__(journal, concurrency, progress)
        self._client, self._prompting, self._seed, self._warn = client, plan.prompting, plan.model_seed, warn
        self._pacer = Pacer(concurrency)
        self._replies = self._failures = 0
        self._quiet_until = 0.0

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[None]:
        # One thread, since PDF libraries are not safe in several.
        with ThreadPoolExecutor(1) as self._documents:
            async with self._client:
                yield

    async def _outcome(self, call: Call) -> Entry | None:
        example, seed = call.example, None if self._seed is None else self._seed + call.sample - 1
        try:
            if example.documents or self._prompting.open_book:
                prompt = await asyncio.wrap_future(self._documents.submit(self._prompting.prompt, example))
            else:
                prompt = self._prompting.prompt(example)
        except LawBenchError as error:
            return Entry(example.id, "skipped", kind="skipped", reason=str(error))
        retries = Retries(_LONGEST_WAIT)
        while (begun_in := await self._pacer.enter()) is not None:
            try:
                reply = await self._client.complete(prompt, system=self._prompting.system or "", seed=seed)
            except ModelError as raised:
                failure = raised
            else:
                self._pacer.speed_up()
                self._replies += 1
                self._failures = 0
                return Entry(example.id, "answered", prompt, **vars(reply))
            finally:
                self._pacer.leave()
            wait = retries.wait_after(failure)
            if failure.is_throttle:
                self._slow_down(begun_in, failure)  # the pacer makes all calls wait together
            elif wait:
                await self._pacer.rest(wait)
            if wait is None:
                self._note_failure(failure)
                return Entry(example.id, "failed", kind=failure.kind, reason=str(failure))
        return None

    def _slow_down(self, begun_in: int, failure: ModelError) -> None:
        self._pacer.slow_down(begun_in, failure.retry_after)
        asked = failure.retry_after or 0.0
        if asked > _LONGEST_WAIT:
            self._stop(LawBenchError("runs.long_wait", minutes=round(asked / 60), detail=failure.detail))
        elif self._pacer.slowdowns >= _SLOWDOWNS:
            self._stop(failure)
        elif time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + 30
            seconds = max(asked, backoff(self._pacer.slowdowns))
            calls = int(self._pacer.allowed)
            self._warn(message("runs.slowing", seconds=seconds, calls=calls, detail=failure.detail))

    def _note_failure(self, failure: ModelError) -> None:
        if failure.kind in ("context", "too_large"):
            return  # about this item, not about the endpoint
        self._failures += 1
        never_worked = not self._replies and (failure.kind in FATAL or failure.kind == "unreachable")
        if failure.kind in ("key", "credit") or never_worked:
            self._stop(failure)
        elif self._failures >= max(_FAILURES, 2 * self._concurrency):
            self._stop(LawBenchError("runs.keeps_failing", count=self._failures, cause=failure.message))

    def _stop(self, reason: LawBenchError) -> None:
        super()._stop(reason)
        self._pacer.stop()


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def unwritable(error: OSError) -> LawBenchError:
    return LawBenchError("runs.unwritable", cause=error.strerror or type(error).__name__)
