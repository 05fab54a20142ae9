"""What the playground's events do. Each is a public endpoint, so each checks what it is sent and may show."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import wraps
from typing import Concatenate, ParamSpec
from uuid import uuid4

import gradio as gr

from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.models.hosting import Caller
from lawbench_core.schema import Example, Language, Message, Task
from lawbench_core.ui import advice, items, scorecards
from lawbench_core.ui.language import language_of, parse_language
from lawbench_core.ui.playground import (
    contestants,
    navigation,
    near_misses,
    side_by_side,
    trial,
    tutoring,
    views,
    visit,
)
from lawbench_core.ui.playground.contestants import Asker, Contestants
from lawbench_core.ui.playground.generating import Draft, Drafts
from lawbench_core.ui.playground.sent import (
    LINK_PARTS,
    MAX_PROMPT_LENGTH,
    Answer,
    Link,
    Search,
    Settings,
    checked,
)
from lawbench_core.ui.playground.views import Panel, Shown
from lawbench_core.wording import message

Panels = AsyncGenerator[Panel, None]
Sent = ParamSpec("Sent")


def _guarded(
    handler: Callable[Concatenate["Desk", Link, Sent], Panel],
) -> Callable[Concatenate["Desk", object, Sent], Panel]:
    """The handler gets `here` as a checked link, and any failure becomes a panel."""

    @wraps(handler)
    def guarded(desk: "Desk", here: object, /, *sent: Sent.args, **named: Sent.kwargs) -> Panel:
        try:
            return handler(desk, checked(Link, here), *sent, **named)
        except Exception as error:
            return views.problem(_cause(error), _language(here))

    return guarded


@dataclass(frozen=True)
class Desk:
    """`here` is the value of the component `place`, and `settings` are those of `Settings.of`."""

    tasks: tuple[Task, ...]
    contestants: Contestants

    # Browsing

    def arrive(self, request: gr.Request) -> Shown:
        http = visit.http(request)
        link = Link.of(http.query_params, language_of(http))
        return self._show(link, request, framed=True, invited=not any(getattr(link, p) for p in LINK_PARTS))

    def follow(self, event: gr.EventData, request: gr.Request) -> Shown:
        """A link within the page, or a step through the browser's history."""
        sent = event._data if isinstance(event._data, dict) else {}
        link = Link.parse(sent.get("link"), _language(sent))
        return self._show(link, request, framed=bool(sent.get("reword")))

    def move(
        self, here: object, to: Callable[[Link, object], Link], by: object, request: gr.Request
    ) -> Shown | None:
        try:
            link = checked(Link, here)
            wanted = to(link, by)
        except LawBenchError:
            return None
        return None if wanted is link else self._show(wanted, request)

    @_guarded
    def search(self, link: Link, query: object) -> Panel:
        words = checked(Search, {"words": query}).words
        return views.hits(*navigation.search(link, words, self.tasks), words, link.lang)

    @_guarded
    def check_on_data(self, link: Link, event: gr.EventData, request: gr.Request) -> Panel:
        awaited = navigation.check_on(Link.parse(checked(Answer, event._data).text, link.lang), self.tasks)
        return {"markup": views.data_notice(awaited, link.lang, exposed=visit.is_exposed(request))}

    # Answering

    @_guarded
    def submit(self, link: Link, answer: object) -> Panel:
        return self._scored(link, checked(Answer, {"text": answer}))

    @_guarded
    def rescore(self, link: Link, event: gr.EventData, request: gr.Request, *settings: object) -> Panel:
        """A model's answer, one that the visitor has settled or given before, or one for the judge."""
        answer, example = checked(Answer, event._data), self._example(link)
        if not (answer.meant.strip() and answer.reading in scorecards.paid_readings(example.task)):
            return self._scored(link, answer)
        caller = _asker(example, request, settings).caller
        marks = scorecards.mark_by_judge(example, answer.meant, answer.reading, caller)
        return views.feedback(example, answer, marks, link.lang)

    @_guarded
    def reveal(self, link: Link) -> Panel:
        return views.feedback(self._example(link), None, None, link.lang)

    @_guarded
    def law(self, link: Link, event: gr.EventData) -> Panel:
        return views.law(self._example(link), checked(Answer, event._data), link.lang)

    @_guarded
    def beside(
        self, link: Link, names: object, event: gr.EventData, request: gr.Request, *settings: object
    ) -> Panel:
        """Follows every score, so it calls no model."""
        example = self._example(link)
        asker, answer = _asker(example, request, settings), checked(Answer, event._data)
        columns = side_by_side.columns(self.contestants, names, example, answer, asker)
        return views.side_by_side(example, answer, columns, link.lang, asked=False)

    # Models

    async def generate(
        self, here: object, turn: object, request: gr.Request, *settings: object
    ) -> AsyncGenerator[tuple[Panel, int], None]:
        number, run = turn if isinstance(turn, int) else 0, uuid4().hex

        def write(example: Example, language: Language) -> Drafts:
            asker = _asker(example, request, settings)
            name = asker.chosen if asker.chosen in self.contestants.live else self.contestants.live[0]
            if self.contestants.can_ask(name, asker):
                return self.contestants.ask(name, example, asker)
            return contestants.stored_drafts(example, number)

        async with aclosing(self._written(here, "generation", write)) as panels:
            async for panel in panels:
                yield {**panel, "run": run}, number + 1

    async def explain(
        self, here: object, event: gr.EventData, request: gr.Request, *settings: object
    ) -> Panels:
        def write(example: Example, language: Language) -> Drafts:
            asker, answer = _asker(example, request, settings), checked(Answer, event._data).meant
            return tutoring.explanation(example, answer, language, asker.caller)

        async with aclosing(self._written(here, "explanation", write)) as panels:
            async for panel in panels:
                yield panel

    async def translate(self, here: object, request: gr.Request, *settings: object) -> Panels:
        def write(example: Example, language: Language) -> Drafts:
            return tutoring.translation(example, language, _asker(example, request, settings).caller)

        async with aclosing(self._written(here, "translation", write)) as panels:
            async for panel in panels:
                yield panel

    async def compare(
        self, here: object, text: object, names: object, request: gr.Request, *settings: object
    ) -> Panels:
        try:
            link, answer = checked(Link, here), checked(Answer, {"text": text})
            example = await asyncio.to_thread(self._example, link)
            asker = _asker(example, request, settings)
            async with aclosing(side_by_side.asked(self.contestants, names, example, answer, asker)) as steps:
                async for columns in steps:
                    yield await asyncio.to_thread(
                        views.side_by_side, example, answer, columns, link.lang, asked=True
                    )
        except Exception as error:
            yield views.problem(_cause(error), _language(here))

    async def try_out(self, here: object, request: gr.Request, *settings: object) -> Panels:
        try:
            link = checked(Link, here)
            example = await asyncio.to_thread(self._example, link)
            asker = _asker(example, request, settings)
            async with aclosing(trial.steps(self.contestants, example.task, example.split, asker)) as steps:
                async for step in steps:
                    yield views.trial(step, example, link.lang)
        except Exception as error:
            yield views.problem(_cause(error), _language(here), settings=True)

    def _show(self, link: Link, request: gr.Request, *, framed: bool = False, invited: bool = False) -> Shown:
        guest = visit.admit(request)
        shown = views.shown(navigation.locate(link, self.tasks), link.lang, guest, invited=invited)
        return replace(shown, frame=views.frame(link.lang, guest, self.contestants)) if framed else shown

    def _example(self, link: Link) -> Example:
        with scorecards.first_alone("item"):  # pages that were open before a restart all ask at once
            example = items.open_example(link.id)
        if all(task.id != example.task for task in self.tasks):
            raise InputError("playground.not_offered", task=excerpt(example.task))
        return example

    def _scored(self, link: Link, answer: Answer) -> Panel:
        """The feedback; or, without the gold, what the visitor has to settle first."""
        example = self._example(link)
        marks = scorecards.mark(example, answer.meant)
        if not answer.settled and scorecards.is_unsettled(answer.meant, marks):
            return views.unsettled(example, answer, marks, link.lang)
        if not answer.settled and (near := near_misses.find(example, answer.meant)):
            return views.near_miss(example, answer, *near, link.lang)
        return views.feedback(example, answer, marks, link.lang)

    async def _written(self, here: object, kind: str, write: Callable[[Example, Language], Drafts]) -> Panels:
        """A model's text so far. The last step is finished or failed."""
        language, item = _language(here), None
        draft: Draft | None = None
        try:
            example = await asyncio.to_thread(self._example, checked(Link, here))
            item = example.id
            async with aclosing(write(example, language)) as drafts:
                async for draft in drafts:
                    yield views.writing(kind, item, draft, language)
        except Exception as error:
            yield views.writing(kind, item, draft, language, _cause(error))


def _asker(example: Example, request: gr.Request, fields: tuple[object, ...]) -> Asker:
    sent, client = Settings.of(*fields), visit.http(request).client
    address = client.host if client else ""
    caller = Caller(sent.visitor, address, sent.base_url, sent.model, sent.key, visit.is_exposed(request))
    # The box starts with the item's own instruction, and a browser rewrites line ends.
    instruction = (
        sent.instruction if sent.instruction.split() not in ([], example.instruction.split()) else ""
    )
    if max(len(instruction) - len(example.instruction), len(sent.system)) > MAX_PROMPT_LENGTH:
        raise InputError("ui.problem.field_too_long", limit=MAX_PROMPT_LENGTH)
    return Asker(caller, instruction, sent.system.strip(), sent.chosen)


def _cause(error: Exception) -> Message:
    if isinstance(error, LawBenchError):
        return advice.for_visitors(error.message)
    logging.getLogger(__name__).error("A playground event failed", exc_info=error)
    return message("ui.problem.500.text")


def _language(here: object) -> Language:
    return (isinstance(here, dict) and parse_language(here.get("lang"))) or "en"
