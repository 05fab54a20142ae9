"""Who can answer beside the visitor: the host's functions, an endpoint, and the stored models."""

import asyncio
import contextvars
import inspect
import logging
import threading
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Mapping
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import gradio as gr

from lawbench_core import access, catalog
from lawbench_core.data import download
from lawbench_core.data.reasoning import split_reasoning
from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.models import hosting
from lawbench_core.models.client import DEADLINE
from lawbench_core.models.quota import Allowance
from lawbench_core.results.stored import StoredAnswer, sample_label, stored_answers
from lawbench_core.runs.calling import posed
from lawbench_core.runs.prompting import Prompting
from lawbench_core.schema import Example, Message
from lawbench_core.ui.playground.generating import UPDATE_SECONDS, Draft, Drafts, written
from lawbench_core.wording import message, say

Function = Callable[[Example], Any]  # gives text, an awaitable of text, or a stream of texts

ENDPOINT = "endpoint"
_FUNCTION, _STORED = "function:", "stored:"


@dataclass(frozen=True)
class Asker:
    """A visitor, and how they want models to be asked."""

    caller: hosting.Caller
    exposed: bool  # whether they may be a stranger
    instruction: str = ""  # in place of the item's own
    system: str = ""

    @property
    def prompting(self) -> Prompting:
        return Prompting(
            self.system or None, f"{self.instruction}\n{{question}}" if self.instruction else None
        )

    def instructed(self, example: Example) -> Example:
        return replace(example, instruction=self.instruction or example.instruction)


@dataclass(frozen=True)
class Contestants:
    """A contestant is named `function:NAME`, `endpoint` or `stored:NAME`."""

    functions: Mapping[str, Function] = field(default_factory=dict)

    @property
    def own(self) -> list[str]:
        return [_FUNCTION + name for name in self.functions]

    @property
    def live(self) -> list[str]:
        return [*self.own, ENDPOINT]

    @property
    def all(self) -> list[str]:
        return [*self.live, *_stored()]

    def label(self, name: str, asker: Asker | None = None) -> Message:
        if name == ENDPOINT:
            model = asker and hosting.can_generate(asker.caller) and hosting.model_name(asker.caller)
            return message("core.named", name=model) if model else message("playground.model.the_endpoint")
        return _stored().get(name) or message("core.named", name=name.partition(":")[2])

    def usual(self, example: Example, asker: Asker) -> list[str]:
        """Those that stand beside the visitor's answer unless others are chosen."""
        endpoint = [ENDPOINT] * hosting.can_generate(asker.caller)
        return [*self.own, *endpoint, *(_STORED + answer.model for answer in at_hand(example))]

    def can_ask(self, name: str, asker: Asker) -> bool:
        return name in self.own or (name == ENDPOINT and hosting.can_generate(asker.caller))

    async def ask(self, name: str, example: Example, asker: Asker) -> Drafts:
        """The text so far. The last draft is finished; a failure is a LawBenchError."""
        example = asker.instructed(example)
        if name in self.own:
            own = name.removeprefix(_FUNCTION)
            steps = _called(own, self.functions[own], example, asker)
        elif self.can_ask(name, asker):
            prompt = await asyncio.to_thread(catalog.model_prompt, example)
            steps = written(asker.system, prompt, asker.caller, exposed=asker.exposed)
        else:
            raise InputError("playground.generate.needs_model")
        async with aclosing(steps):
            async for draft in steps:
                yield draft


@cache
def _stored() -> dict[str, Message]:
    """The label of each stored model that can be chosen."""
    published = {
        _STORED + model: message("core.named", name=suite.model_name(model))
        for suite in catalog.suites()
        for model in suite.published_answers(suite.default_split)
    }
    return published | {_STORED + name: sample_label(name) for name in ("good", "flawed")}


def is_stored(name: str) -> bool:
    return name.startswith(_STORED)


def at_hand(example: Example) -> tuple[StoredAnswer, ...]:
    access.require_open(example)
    return stored_answers(example, fetch=True)


def stored_answer(name: str, example: Example) -> StoredAnswer:
    model = name.removeprefix(_STORED)
    if (
        file := catalog.suite_of(example.task)
        .published_answers(example.split)
        .get(model, {})
        .get(example.task)
    ):
        download.obtainable(file)
    for answer in at_hand(example):
        if answer.model == model:
            return answer
    raise InputError("playground.beside.not_stored")


def stored_draft(example: Example, turn: int) -> Draft:
    answers = at_hand(example)
    if not answers:
        raise InputError("playground.generate.needs_key")
    chosen = answers[turn % len(answers)]
    key = "playground.generate.stored" if len(answers) == 1 else "playground.generate.stored_more"
    notices = () if chosen.text.strip() else (message("playground.generate.empty"),)
    return Draft(message(key, label=chosen.label), chosen.text, chosen.reasoning, notices, finished=True)


async def _called(name: str, function: Function, example: Example, asker: Asker) -> Drafts:
    if asker.exposed:  # it spends the host's GPU or key
        await asyncio.to_thread(Allowance(asker.caller.visitor, asker.caller.address).spend)
    writing, text = message("playground.generate.writing", model=name), ""
    yield Draft(writing)
    if asker.system:  # a function has only the prompt to read
        example = replace(example, instruction=f"{asker.system}\n{example.instruction}")
    try:
        async with aclosing(_texts(function, posed(example))) as texts:
            async for text in texts:
                yield Draft(writing, *split_reasoning(text, finished=False))
    except Exception as error:
        raise _failure(name, error, exposed=asker.exposed) from error
    yield Draft(message("playground.generate.written", model=name), *split_reasoning(text), finished=True)


def _failure(name: str, error: Exception, *, exposed: bool) -> LawBenchError:
    """An exception's text may hold a key. Gradio's own kind is meant for visitors, as ZeroGPU's quota is."""
    logging.getLogger(__name__).error("The model %s failed", name, exc_info=error)
    if isinstance(error, gr.Error):
        return LawBenchError("playground.generate.raised", model=name, cause=excerpt(str(error), 400))
    if exposed:
        return LawBenchError("playground.generate.raised_quietly", model=name)
    cause = f"{type(error).__name__}: {excerpt(error, 400)}"
    return LawBenchError("playground.generate.raised", model=name, cause=cause)


class Stream:
    """Generators yield new pieces, as a tokenizer's streamer does, or all so far, as Gradio's chats do."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._extending = 0

    def add(self, piece: object) -> None:
        if not isinstance(piece, str):
            raise TypeError(say("runs.not_text", kind=type(piece).__name__))
        if piece and self._pieces:
            self._extending += len(piece) > 1 and piece.startswith(self._pieces[-1])
        if piece:
            self._pieces.append(piece)

    @property
    def text(self) -> str:
        pieces = list(self._pieces)
        is_whole = self._extending and 2 * self._extending >= len(pieces) - 1
        return pieces[-1] if is_whole else "".join(pieces)


async def _texts(function: Function, example: Example) -> AsyncGenerator[str, None]:
    """What the function has written so far, whenever that has changed. Closing it stops a generator."""
    stream, stopped, shown = Stream(), threading.Event(), ""
    work = asyncio.ensure_future(asyncio.wait_for(_fill(stream, function, example, stopped), DEADLINE))
    try:
        while not work.done():
            await asyncio.wait([work], timeout=UPDATE_SECONDS)
            if (text := stream.text) != shown:
                yield (shown := text)
        work.result()
        if stream.text != shown:
            yield stream.text
    finally:
        stopped.set()
        work.cancel()


async def _fill(stream: Stream, function: Function, example: Example, stopped: threading.Event) -> None:
    def call() -> object:
        said = function(example)
        if inspect.isgenerator(said):
            with closing(said):
                drain(said)
        elif hasattr(said, "__next__"):
            drain(said)
        else:
            return said
        return ""

    def drain(pieces: Iterable[object]) -> None:
        for piece in pieces:
            stream.add(piece)
            if stopped.is_set():
                return

    said = await _in_own_thread(call)
    said = await said if inspect.isawaitable(said) else said
    if isinstance(said, AsyncIterable):
        async for piece in said:
            stream.add(piece)
    else:
        stream.add(said)


async def _in_own_thread(call: Callable[[], object]) -> object:
    """A model that hangs takes no thread from the pages. ZeroGPU finds its visitor in the context."""
    loop = asyncio.get_running_loop()
    ended: asyncio.Future[tuple[object, BaseException | None]] = loop.create_future()

    def run() -> None:
        try:
            outcome: tuple[object, BaseException | None] = call(), None
        except BaseException as error:
            outcome = None, error
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(lambda: None if ended.done() else ended.set_result(outcome))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    result, error = await ended
    if error:
        is_plain = isinstance(error, Exception) and not isinstance(error, StopIteration)
        raise error if is_plain else RuntimeError(type(error).__name__)
    return result
