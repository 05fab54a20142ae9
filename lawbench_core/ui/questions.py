"""How a question is laid out, what a reader is told before it, and what its answer controls offer.

assets/scripts/controls.js turns a choice into answer text.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup, escape

from lawbench_core import catalog
from lawbench_core.catalog import content
from lawbench_core.law import notes, repeals
from lawbench_core.schema import Example, Mark, Message, Score, Table, Task
from lawbench_core.wording import message, say

LONG_QUESTION = 900  # characters from which the text scrolls in its own box
SEARCH_FROM = 30  # labels from which the list gets a search box

# For templates.
account = notes.english  # the item retold in English; its `reason` gives the gold away
asked = content.asked
is_blurred = content.is_sensitive
replaced_statutes = repeals.named_in


@dataclass(frozen=True)
class Option:
    """A stretch of the question. Letter, colon and text together are that stretch exactly."""

    letter: str
    colon: str
    text: str


def layout(example: Example) -> tuple[str, list[Option]]:
    """The stem and the options. Joined, they give the question back."""
    task, question = catalog.get_task(example.task), example.question
    stem, options = content.split_options(example) if content.is_lettered(task) else (question, {})
    if not options or not set(options) <= set(task.options):
        return question, []
    starts, position = [], len(stem)
    for letter, text in options.items():
        starts.append(question.index(letter, position))
        position = question.index(text, starts[-1] + 2) + len(text)
    stretches = [question[start:end] for start, end in pairwise([*starts, len(question)])]
    return stem, [Option(stretch[0], stretch[1], stretch[2:]) for stretch in stretches]


def exactly(text: str) -> Markup:
    """A browser would drop a bare carriage return."""
    return escape(text).replace("\r", Markup("&#13;"))


def content_notice(example: Example) -> Message | None:
    if content.is_sensitive(example):
        return message("ui.question.sensitive")
    return message("ui.question.criminal") if content.is_criminal(example) else None


def flaw(example: Example) -> Message | None:
    """That the item is not sound, in words that leave the gold unsaid."""
    note = notes.note(example)
    return message(f"note.{note.standing}") if note and note.standing != "sound" else None


def language_tag(text: str) -> str:
    """The `lang` of content, which picks the font and a screen reader's voice."""
    return "zh-Hans" if re.search("[\u4e00-\u9fff]", text[:2000]) else "en"


def choices(task: Task) -> tuple[str, ...]:
    if task.shape == "verdict":
        return task.options or ("Yes", "No")
    if task.unlisted:
        # Sorted, so that no label stands out. GB 18030 lists common characters by their pinyin.
        return tuple(sorted({*task.options, *task.unlisted}, key=lambda name: name.encode("gb18030")))
    return task.options


def is_tapped(task: Task) -> bool:
    return task.shape in ("option", "label", "labels")


def is_typed(task: Task) -> bool:
    return task.shape in ("text", "short_text", "sentence")


def marked_choices(example: Example, score: Score | None) -> dict[str, Mark]:
    """Of a tapped answer, the choices that were made or are right today. It gives the gold away."""
    if not is_tapped(catalog.get_task(example.task)):
        return {}
    if score and not content.is_lettered(catalog.get_task(example.task)) and (matches := _matches(score)):
        return matches
    read = score.read if score else None
    chosen = [
        label for label in (read if isinstance(read, list | tuple) else [read]) if isinstance(label, str)
    ]
    note = notes.note(example)
    right = list(note.answer) if note else catalog.suite_of(example.task).gold_labels(example)
    return {
        label: "extra" if label not in right else "hit" if label in chosen else "miss"
        for label in (*chosen, *right)
    }


def _matches(score: Score) -> dict[str, Mark]:
    """The grader's own table of labels, which knows that two names may be one charge."""
    rows = next((piece.rows for piece in score.evidence if isinstance(piece, Table)), ())
    return {row.cells[0]: row.mark for row in rows if row.mark and isinstance(row.cells[0], str)}


def in_words(task: Task, answer: str) -> str:
    """Without the tags that a control writes around an answer for the reader's sake."""
    before, _, after = task.answer_format.partition("{}")
    if not (after and answer.startswith(before) and answer.endswith(after)):
        return answer
    inside = answer[len(before) : -len(after)]
    # What follows the value may begin with its unit, as in 月<eoa>.
    return inside + after.partition("<")[0]


def first_answer(example: Example) -> str:
    """What the answer box holds at the start: for proofreading, the sentence."""
    return example.question.partition("\n")[0] if catalog.get_task(example.task).shape == "sentence" else ""


def box_rows(task: Task) -> int:
    return {"text": 6, "sentence": 4}.get(task.shape, 2)


def box_label(task: Task) -> str:
    return "ui.answer.label" if is_typed(task) else "ui.answer.written"


def has_own_instruction(example: Example) -> bool:
    """Whether a teacher wrote it. The importer writes one itself, to tell models of a fixed mark."""
    suite, rule = catalog.suite_of(example.task), example.too_few
    usual = [catalog.get_task(example.task).instruction]
    if rule:
        usual.append(say(f"exam.too_few.{'each' if rule.each else 'fixed'}", "zh", points=rule.points))
    return example.split not in ("starter", *suite.splits) and example.instruction not in usual
