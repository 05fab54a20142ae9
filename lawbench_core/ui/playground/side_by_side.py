"""The visitor's answer beside up to three models', each with its score."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace

from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Example, Message
from lawbench_core.ui import advice, scorecards
from lawbench_core.ui.playground.contestants import Asker, Contestants, is_stored, stored_answer
from lawbench_core.ui.playground.generating import UPDATE_SECONDS, watching
from lawbench_core.ui.playground.sent import Answer
from lawbench_core.wording import message

MAX_MODELS = 3


@dataclass(frozen=True)
class Column:
    name: str  # a contestant's; empty for the visitor's
    label: Message
    source: Message | None = None
    text: str = ""
    reasoning: str = ""
    marks: scorecards.Marks | None = None
    failure: Message | None = None


def columns(
    known: Contestants, names: object, example: Example, answer: Answer, asker: Asker
) -> list[Column]:
    """Those of models that have to be called are still empty."""
    chosen = [name for name in known.all if name in names] if isinstance(names, list) else []
    text, own = answer.meant, []
    if text.strip():
        own = [
            Column("", message("playground.beside.yours"), text=text, marks=scorecards.mark(example, text))
        ]
    shown = (chosen or known.usual(example, asker))[:MAX_MODELS]
    return [*own, *(_unasked(known, name, example, asker) for name in shown)]


async def asked(
    known: Contestants, names: object, example: Example, answer: Answer, asker: Asker
) -> AsyncGenerator[list[Column], None]:
    """The columns as they fill. One model's failure is its own."""
    shown = await asyncio.to_thread(columns, known, names, example, answer, asker)

    async def fill(position: int, column: Column) -> None:
        try:
            async with aclosing(known.ask(column.name, example, asker)) as drafts:
                async for draft in drafts:
                    column = replace(
                        column, source=draft.source, text=draft.answer, reasoning=draft.reasoning
                    )
                    shown[position] = column
            shown[position] = replace(
                column, marks=await asyncio.to_thread(scorecards.mark, example, column.text)
            )
        except LawBenchError as error:
            shown[position] = replace(column, source=None, failure=error.message)

    calls = [fill(n, one) for n, one in enumerate(shown) if one.name in known.live]
    async with aclosing(watching(calls, shown.copy, 3 * UPDATE_SECONDS)) as steps:
        async for step in steps:
            yield step


def _unasked(known: Contestants, name: str, example: Example, asker: Asker) -> Column:
    column = Column(name, known.label(name, asker))
    if not is_stored(name):
        return replace(column, source=message("playground.beside.unasked"))
    try:
        stored = stored_answer(name, example)
    except LawBenchError as error:
        return replace(column, failure=advice.for_visitors(error.message))
    source = message("playground.beside.stored", label=stored.label) if stored.kind == "published" else None
    marks = scorecards.stored_marks(example, stored)
    return replace(column, source=source, text=stored.text, reasoning=stored.reasoning, marks=marks)
