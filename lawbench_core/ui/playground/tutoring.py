"""Help that never changes a score: a model's explanation, and the question in translation."""

import asyncio
from contextlib import aclosing
from dataclasses import replace

from lawbench_core.errors import DataUnavailable, InputError
from lawbench_core.models.hosting import Caller
from lawbench_core.models.judge import fenced
from lawbench_core.schema import Example, Language
from lawbench_core.ui import feedback
from lawbench_core.ui.playground import generating
from lawbench_core.ui.playground.generating import Draft, Drafts
from lawbench_core.wording import message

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


async def explanation(example: Example, answer: str, language: Language, caller: Caller) -> Drafts:
    if len(answer) > MAX_EXPLAINED:
        raise InputError("playground.explanation.too_long", limit=MAX_EXPLAINED)
    shown = await asyncio.to_thread(feedback.lesson, example, answer)
    if not shown or not shown.articles:
        raise InputError("playground.explanation.no_articles")
    sections = {
        "question": example.question,
        "reference answer": example.gold,
        "articles": "\n\n".join(f"{one.citation} ({one.version})\n{one.text}" for one in shown.articles),
        "student's answer": answer,
    }
    system, prompt = fenced(_EXPLAIN.format(language=_LANGUAGES[language]), sections, _AS_TEXT)
    async with aclosing(generating.written(system, prompt, caller)) as drafts:
        async for draft in drafts:
            yield await asyncio.to_thread(_checked, draft) if draft.finished else draft


def _checked(draft: Draft) -> Draft:
    from lawbench_core.law import checking

    try:
        found = {(one.citation, one.quotation): one for one in checking.each(draft.answer, search=False)}
    except DataUnavailable:
        return replace(draft, notices=(*draft.notices, message("playground.explanation.unchecked")))
    return replace(draft, citations=tuple(found.values()))


def translation(example: Example, language: Language, caller: Caller) -> Drafts:
    """The model sees the question alone, since this is shown before the answer is given."""
    instructions = _TRANSLATE.format(language=_LANGUAGES[language])
    system, prompt = fenced(instructions, {"question": example.question}, _AS_TEXT)
    return generating.written(system, prompt, caller)
