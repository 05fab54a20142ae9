"""Generate: what an endpoint writes, as it streams in."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from lawbench_core.models import hosting
from lawbench_core.schema import Message
from lawbench_core.wording import message

if TYPE_CHECKING:
    from lawbench_core.law.checking import Citation

UPDATE_SECONDS = 0.1

T = TypeVar("T")


@dataclass(frozen=True)
class Draft:
    source: Message
    answer: str = ""
    reasoning: str = ""
    notices: tuple[Message, ...] = ()
    finished: bool = False
    citations: tuple["Citation", ...] = ()  # those of a finished explanation, checked


Drafts = AsyncGenerator[Draft, None]


async def written(system: str, prompt: str, caller: hosting.Caller) -> Drafts:
    """The text so far. The last draft is finished; a failure is a LawBenchError."""
    model = hosting.model_name(caller) or message("playground.model.the_endpoint")
    writing = message("playground.generate.writing", model=model)
    yield Draft(writing)
    shown_at = 0.0
    changed: list[Message] = []
    endpoint = await asyncio.to_thread(hosting.grant, caller)
    stream = hosting.generate(caller, endpoint, prompt, system=system, warn=changed.append)
    async with aclosing(stream) as replies:
        async for reply in replies:
            if reply.finish:
                source = await asyncio.to_thread(_credit, caller, endpoint.model)
                yield Draft(source, reply.answer, reply.reasoning, (*reply.notices, *changed), finished=True)
            elif time.monotonic() - shown_at > UPDATE_SECONDS:
                shown_at = time.monotonic()
                yield Draft(writing, reply.answer, reply.reasoning)


async def watching(
    works: Iterable[Awaitable[None]], look: Callable[[], T], seconds: float
) -> AsyncGenerator[T, None]:
    """What `look` gives, whenever that has changed, until the works end. Closing it cancels them."""
    tasks = [asyncio.ensure_future(work) for work in works]
    shown: T | None = None
    try:
        while shown is None or not all(task.done() for task in tasks) or look() != shown:
            if tasks:
                await asyncio.wait(tasks, timeout=seconds)
            if (now := look()) != shown:
                yield (shown := now)
        for task in tasks:
            task.result()
    finally:
        for task in tasks:
            task.cancel()


def _credit(caller: hosting.Caller, model: str) -> Message:
    if caller.brings_own:
        return message("playground.generate.written", model=model)
    return message("playground.generate.written_on_host", model=model, left=caller.allowance.left())
