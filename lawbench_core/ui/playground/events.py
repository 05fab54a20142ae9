"""The page's events. Each is a public endpoint, and answers with markup even when it fails."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing

import gradio as gr
from starlette.requests import Request

from lawbench_core.errors import LawBenchError
from lawbench_core.models.hosting import Caller
from lawbench_core.schema import Example, Message
from lawbench_core.ui import questions
from lawbench_core.ui.listening import is_local
from lawbench_core.ui.playground import generating, navigation, scorecards, views
from lawbench_core.ui.playground.event_input import EventInput, parse_input
from lawbench_core.ui.shell import encodable, fragment
from lawbench_core.wording import message, say

BUTTONS = ("submit", "generate", "stop", "reveal", "settings")


def label_buttons(sent: str) -> list[str]:
    language = _or_default(sent).lang
    return [say(f"playground.button.{name}", language) for name in BUTTONS]


def open_item(sent: str) -> tuple[str, str, str, dict[str, object], str, str, str, str]:
    """The heading, the notice on data, the question and the answer box; then the four parts to clear."""
    asked = _or_default(sent)
    place = navigation.locate(asked)
    example = place.example
    if example:
        scorecards.warm_up(example)
    box = gr.update(
        value=encodable(questions.first_answer(example)) if example else "",
        label=say(questions.box_label(place.task), asked.lang),
        lines=questions.box_rows(place.task),
    )
    heading, notice = views.heading(place, asked.lang), views.data_notice(place.awaited, asked.lang)
    return str(heading), str(notice), str(views.question(place, asked.lang)), box, "", "", "", ""


def check_on_data(sent: str) -> str:
    return _guarded(sent, lambda asked: views.data_notice(navigation.check_on(asked), asked.lang))


def search(sent: str) -> str:
    def show(asked: EventInput) -> str:
        hits, count = navigation.search(asked)
        return fragment("playground/hits.html", asked.lang, hits=hits, count=count, query=asked.query.strip())

    return _guarded(sent, show)


def submit(sent: str, answer: str | None, request: gr.Request) -> str:
    def show(asked: EventInput) -> str:
        example, text = navigation.open_example(asked.id), answer or ""
        if asked.reading not in scorecards.paid_readings(example.task):
            return views.feedback(example, text, scorecards.mark(example, text), asked.lang, own=True)
        caller, exposed = _caller(asked, request)
        marks = scorecards.mark_by_judge(example, text, asked.reading, caller, exposed=exposed)
        return views.feedback(example, text, marks, asked.lang, own=False)

    return _guarded(sent, show)


def reveal(sent: str) -> str:
    return _guarded(
        sent, lambda asked: views.feedback(navigation.open_example(asked.id), "", None, asked.lang, own=False)
    )


def compare(sent: str) -> str:
    return _guarded(sent, lambda asked: views.peers(navigation.open_example(asked.id), asked.lang))


async def generate(
    sent: str, typed: str | None, request: gr.Request
) -> AsyncGenerator[tuple[object, ...], None]:
    """The answer box, the model's status and the score. A failure puts back what was typed."""
    language, draft, overwritten = _or_default(sent).lang, None, False
    try:
        asked = parse_input(sent)
        example = await asyncio.to_thread(navigation.open_example, asked.id)
        caller, exposed = _caller(asked, request)
        async with aclosing(generating.drafts(example, caller, asked.turn, exposed=exposed)) as drafts:
            async for draft in drafts:
                overwritten = overwritten or bool(draft.answer) or draft.finished
                box = encodable(draft.answer) if overwritten else gr.skip()
                score = await asyncio.to_thread(_score_draft, example, draft, asked) if draft.finished else ""
                yield box, str(views.generation(draft, language)), score
    except Exception as error:
        box = encodable(typed or "") if overwritten else gr.skip()
        yield box, str(views.generation(draft, language, _cause(error))), gr.skip()


def _score_draft(example: Example, draft: generating.Draft, asked: EventInput) -> str:
    return str(
        views.feedback(example, draft.answer, scorecards.mark(example, draft.answer), asked.lang, own=False)
    )


def _caller(asked: EventInput, request: gr.Request) -> tuple[Caller, bool]:
    """Who calls, and whether they may be a stranger."""
    http = request.request
    assert isinstance(http, Request)
    address = http.client.host if http.client else ""
    return Caller(asked.visitor, address, asked.base_url, asked.model, asked.key), not is_local(http)


def _guarded(sent: str, show: Callable[[EventInput], str]) -> str:
    try:
        return str(show(parse_input(sent)))
    except Exception as error:
        return str(views.problem(_cause(error), _or_default(sent).lang))


def _cause(error: Exception) -> Message:
    if isinstance(error, LawBenchError):
        return error.message
    logging.getLogger(__name__).error("A playground event failed", exc_info=error)
    return message("ui.problem.500.text")


def _or_default(sent: str) -> EventInput:
    try:
        return parse_input(sent)
    except LawBenchError:
        return EventInput()
