"""Who can answer beside the visitor: the host's functions, an endpoint, and the stored models."""

import asyncio
import inspect
import logging
import threading
from collections.abc import AsyncIterable, Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import gradio as gr

from lawbench_core import access, catalog
from lawbench_core.data import download
from lawbench_core.data.reasoning import split_reasoning
from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.models import hosting
from lawbench_core.models.client import DEADLINE
from lawbench_core.results.stored import StoredAnswer, sample_label, stored_answers
from lawbench_core.runs.calling import DaemonThread, posed
from lawbench_core.runs.prompting import Prompting
from lawbench_core.schema import Example, Message
from lawbench_core.ui.playground.generating import UPDATE_SECONDS, Draft, Drafts, watching, written
from lawbench_core.wording import message, say

Function = Callable[[Example], Any]  # gives text, an awaitable of text, or a stream of texts

ENDPOINT = "endpoint"
_FUNCTION, _STORED = "function:", "stored:"


@dataclass(frozen=True)
class Asker:
    """A visitor, and how they want models to be asked."""

    caller: hosting.Caller
    instruction: str = ""  # in place of the item's own
    system: str = ""
    chosen: str = ""  # the contestant for Generate and a trial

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
            steps = written(asker.system, prompt, asker.caller)
        else:
            raise InputError("playground.generate.needs_model")
        async with aclosing(steps):
            async for draft in steps:
                yield draft


@cache
def _stored() -> dict[str, Message]:
    """The label of each stored model that can be chosen."""
    published = {
        _STORED + model: message("core.named", name=model)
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
    published = catalog.suite_of(example.task).published_answers(example.split)
    if file := published.get(model, {}).get(example.task):
        download.obtainable(file)
    for answer in at_hand(example):
        if answer.model == model:
            return answer
    raise InputError("playground.beside.not_stored")


async def stored_drafts(example: Example, turn: int) -> Drafts:
    answers = await asyncio.to_thread(at_hand, example)
    if not answers:
        raise InputError("playground.generate.needs_key")
    chosen = answers[turn % len(answers)]
    key = "playground.generate.stored" if len(answers) == 1 else "playground.generate.stored_more"
    notices = () if chosen.text.strip() else (message("playground.generate.empty"),)
    yield Draft(message(key, label=chosen.label), chosen.text, chosen.reasoning, notices, finished=True)


async def _called(name: str, function: Function, example: Example, asker: Asker) -> Drafts:
    if asker.caller.exposed:  # it spends the host's GPU or key
        await asyncio.to_thread(asker.caller.allowance.spend)
    writing, text = message("playground.generate.writing", model=name), ""
    yield Draft(writing)
    if asker.system:  # a function has only the prompt to read
        example = replace(example, instruction=f"{asker.system}\n{example.instruction}")
    stream, stopped = Stream(), threading.Event()
    work = asyncio.wait_for(_fill(stream, function, example, stopped), DEADLINE)
    try:
        async with aclosing(watching([work], lambda: stream.text, UPDATE_SECONDS)) as texts:
            async for text in texts:
                yield Draft(writing, *split_reasoning(text, finished=False))
    except Exception as error:
        raise _failure(name, error, exposed=asker.caller.exposed) from error
    finally:
        stopped.set()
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


async def _fill(stream: Stream, function: Function, example: Example, stopped: threading.Event) -> None:
    thread = DaemonThread()  # so that a model that hangs takes no thread from the pages
    called = thread.submit(partial(_drained, stream, function, example, stopped))
    thread.end()
    said = await asyncio.wrap_future(called)
    said = await said if inspect.isawaitable(said) else said
    if isinstance(said, AsyncIterable):
        async for piece in said:
            stream.add(piece)
    else:
        stream.add(said)


def _drained(stream: Stream, function: Function, example: Example, stopped: threading.Event) -> object:
    """What the function returns. If that is an iterator, its pieces go to the stream instead."""
    try:
        said = function(posed(example))
        if not hasattr(said, "__next__"):
            return said
        for piece in said:
            stream.add(piece)
            if stopped.is_set():
                break
        if inspect.isgenerator(said):
            said.close()
        return ""
    except (SystemExit, KeyboardInterrupt, asyncio.CancelledError, GeneratorExit) as error:
        raise RuntimeError(type(error).__name__) from error  # or it would end the server's loop
