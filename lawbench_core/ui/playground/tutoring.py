"""Help that never changes a score: the law, a model's explanation, and the question in translation."""

import asyncio
import tomllib
from contextlib import aclosing
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from lawbench_core import access, catalog, resources, scoring
from lawbench_core.data import packs
from lawbench_core.errors import DataUnavailable, InputError
from lawbench_core.models.hosting import Caller
from lawbench_core.schema import Example, Language
from lawbench_core.ui.playground import generating
from lawbench_core.ui.playground.generating import Draft, Drafts
from lawbench_core.wording import message

# The book is imported by the first feedback, and not when the app starts.
if TYPE_CHECKING:
    from lawbench_core.law.lesson import Lesson

MAX_EXPLAINED = 4000  # characters of an answer; with the caps, this bounds what the host pays for

_LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}
_EXPLAIN = """\
You tutor a student of Chinese law. In at most three short paragraphs of {language}, explain why the \
reference answer holds, and where the student's answer departs from it, if it does. Rest on the articles \
given and on no others. Cite each by its Chinese name, exactly as given, and quote it only word for word. \
If the articles do not settle the point, say so. Give no mark."""
_TRANSLATE = """\
Translate the section "question" into {language}, faithfully and whole. Keep option letters, numbers and \
line breaks. Do not answer it, correct it or hint at its answer."""
_AS_TEXT = "Reply in plain text, without Markdown."


def lesson(example: Example, answer: str) -> "Lesson | None":
    from lawbench_core.law import lesson

    access.require_open(example)
    # Scoring again can be costly, and tells nothing where the item has no law to set the answer against.
    suite = catalog.suite_of(example.task)
    free = [name for name in suite.offered_readings if name in scoring.free_readings(example.task)]
    needed = free and answer.strip() and suite.grounds(example, None)
    # The most lenient reading has what was meant: the official one finds 盗窃 inside a longer charge.
    score = scoring.score_example(example, answer, free[-1], explain=False) if needed else None
    return scoring.apart_if_costly(lesson.lesson, example, answer, score)


async def explanation(
    example: Example, answer: str, language: Language, caller: Caller, *, exposed: bool
) -> Drafts:
    from lawbench_core.models.judge import fenced

    if len(answer) > MAX_EXPLAINED:
        raise InputError("playground.explanation.too_long", limit=MAX_EXPLAINED)
    shown = await asyncio.to_thread(lesson, example, answer)
    if not shown or not shown.articles:
        raise InputError("playground.explanation.no_articles")
    sections = {
        "question": example.question,
        "reference answer": example.gold,
        "articles": "\n\n".join(f"{one.citation} ({one.version})\n{one.text}" for one in shown.articles),
        "student's answer": answer,
    }
    system, prompt = fenced(_EXPLAIN.format(language=_LANGUAGES[language]), sections, _AS_TEXT)
    async with aclosing(generating.written(system, prompt, caller, exposed=exposed)) as drafts:
        async for draft in drafts:
            yield await asyncio.to_thread(_checked, draft) if draft.finished else draft


def _checked(draft: Draft) -> Draft:
    from lawbench_core.law import checking

    try:
        found = {(one.citation, one.quotation): one for one in checking.each(draft.answer, search=False)}
    except DataUnavailable:
        return replace(draft, notices=(*draft.notices, message("playground.explanation.unchecked")))
    return replace(draft, citations=tuple(found.values()))


async def translation(example: Example, language: Language, caller: Caller, *, exposed: bool) -> Drafts:
    """The model sees the question alone, since this is shown before the answer is given."""
    from lawbench_core.models.judge import fenced

    instructions = _TRANSLATE.format(language=_LANGUAGES[language])
    system, prompt = fenced(instructions, {"question": example.question}, _AS_TEXT)
    async with aclosing(generating.written(system, prompt, caller, exposed=exposed)) as drafts:
        async for draft in drafts:
            yield draft


def english(example: Example) -> str:
    """A starter item's question in model-written English; empty for any other."""
    if example.split != packs.STARTER:
        return ""
    return _english(catalog.suite_of(example.task).id).get(example.task, {}).get(example.item.own, "")


@cache
def _english(suite_id: str) -> dict[str, dict[str, str]]:
    path = resources.find("english", f"{suite_id}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
