"""The parts of the page, as the values of its components."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from lawbench_core import catalog, settings
from lawbench_core.data import packs
from lawbench_core.errors import LawBenchError
from lawbench_core.models import hosting
from lawbench_core.models.naming import has_host
from lawbench_core.schema import Candidate, Example, Language, Message
from lawbench_core.ui import feedback as feedbacks
from lawbench_core.ui import playground_files, questions, scorecards, standing
from lawbench_core.ui.playground import navigation
from lawbench_core.ui.playground.contestants import Contestants
from lawbench_core.ui.playground.generating import Draft
from lawbench_core.ui.playground.sent import Answer
from lawbench_core.ui.playground.side_by_side import Column
from lawbench_core.ui.playground.trial import Trial
from lawbench_core.ui.playground.visit import Visit
from lawbench_core.ui.shell import encodable, fragment
from lawbench_core.wording import say

# `markup`, and for the page's script: the `item` and the box's `text` that it holds for, whether it shows
# the `gold`, and if that text was `scored`, its `value`.
Panel = dict[str, object]


@dataclass(frozen=True)
class Frame:
    """What changes only with the language."""

    language: Language
    header: str
    footer: str
    remarks: str
    hosted: str
    endpoints: list[str]
    takes_keys: bool


@dataclass(frozen=True)
class Shown:
    """What changes from item to item."""

    place: dict[str, object]  # a `Link` to here, and what the page's script needs
    task: str
    number: int
    split: str
    splits: list[tuple[str, str]]
    difficulty: str
    box_label: str
    heading: str
    count: str
    data: str
    item: str
    frame: Frame | None = None


def frame(language: Language, visit: Visit, contestants: Contestants) -> Frame:
    try:
        allowed = hosting.allowed_endpoints(exposed=visit.exposed)
        host_model = has_host() and (settings.model() or say("playground.model.the_endpoint", language))
    except LawBenchError:  # Generate names the faulty setting; the rest of the page does not need it
        allowed, host_model = (), None
    other = "en" if language == "zh" else "zh"
    around = {"nav": visit.nav, "section": "/", "url": partial(feedbacks.link, language)}
    return Frame(
        language,
        _markup("header", language, **around, other_language=other, other_language_url=f"?lang={other}"),
        _markup("footer", language),
        _markup("remarks", language, host_model=host_model),
        _markup("hosted", language, host_model=host_model, closed=allowed == (), own=contestants.own),
        list(hosting.PROVIDERS if allowed is None else allowed),
        allowed != (),
    )


def shown(place: navigation.Place, language: Language, visit: Visit, *, invited: bool) -> Shown:
    example, task = place.example, place.task
    if example:
        scorecards.warm_up(example)
    names = catalog.listed_splits(task.id)
    here = {
        "lang": language,
        "id": example.id if example else "",
        "task": task.id,
        "split": place.split,
        "item": str(place.position),
        "count": len(place.examples),
        "prefer": place.chosen_split,
        "difficulty": place.difficulty,
        "link": place.awaited.link if place.awaited else place.link(),
        "title": f"{say(task.name, language)} · {say('ui.name', language)}",
        "rated": bool(place.difficulty) or standing.is_rated(example),
        "rows": questions.box_rows(task),
        "start": encodable(questions.first_answer(example)) if example else "",
        "instruction": encodable(example.instruction) if example else "",
        "root": visit.root,
        "whole": bool(visit.nav),
        **playground_files.addresses(),
    }
    link = partial(feedbacks.link, language)
    return Shown(
        here,
        task.id,
        place.position + 1,
        place.split,
        [(say(navigation.split_name(task, name), language), name) for name in names],
        place.difficulty,
        say(questions.box_label(task), language),
        _markup("heading", language, place=place, invited=invited and bool(visit.nav), link=link),
        f"/ {len(place.examples)}",
        data_notice(place.awaited, language, exposed=visit.exposed),
        _markup("question", language, place=place, example=example),
    )


def data_notice(awaited: navigation.Awaited | None, language: Language, *, exposed: bool) -> str:
    """Only someone at the server's own machine is told how to mend a failure."""
    if awaited is None:
        return ""
    name = navigation.split_name(awaited.task, awaited.split)
    stand_in = awaited.split != packs.STARTER and packs.STARTER in catalog.splits(awaited.task.id)
    return _markup("awaited", language, awaited=awaited, name=name, stand_in=stand_in, exposed=exposed)


def hits(found: Sequence[navigation.Hit], count: int, query: str, language: Language) -> Panel:
    markup = _markup("hits", language, hits=found, count=count, query=query.strip())
    return {"markup": markup, "query": encodable(query)}


def unsettled(example: Example, answer: Answer, marks: scorecards.Marks, language: Language) -> Panel:
    markup = str(fragment("components/unsettled.html", language, candidates=marks.candidates))
    return {"markup": markup, **_about(example, answer)}


def near_miss(
    example: Example, answer: Answer, word: str, candidates: Sequence[Candidate], language: Language
) -> Panel:
    markup = _markup("near_miss", language, word=word, candidates=candidates, answer=answer.meant)
    return {"markup": markup, **_about(example, answer)}


def feedback(
    example: Example, answer: Answer | None, marks: scorecards.Marks | None, language: Language
) -> Panel:
    """Without an answer, only the gold."""
    paid = scorecards.paid_readings(example.task) if marks else []
    with scorecards.first_alone(f"feedback on {example.task}"):
        given = feedbacks.of(example, answer.meant if answer else "", marks)
        markup = _markup("feedback", language, given=given, paid=paid)
    return {
        "markup": markup,
        "gold": True,
        "byHand": bool(given.sheet),
        **_about(example, answer),
        **_values(marks),
    }


def law(example: Example, answer: Answer, language: Language) -> Panel:
    lesson = feedbacks.lesson(example, answer.meant)
    markup = _markup("law", language, lesson=lesson, link=partial(feedbacks.link, language))
    return {"markup": markup, **_about(example, answer)}


def side_by_side(
    example: Example, answer: Answer, columns: Sequence[Column], language: Language, *, asked: bool
) -> Panel:
    own = next((column.marks for column in columns if not column.name), None)
    counts = asked and own and not scorecards.is_unsettled(answer.meant, own)
    markup = _markup("peers", language, example=example, columns=columns)
    return {
        "markup": markup,
        "gold": True,
        "asked": asked,
        **_about(example, answer),
        **_values(own if counts else None),
    }


def writing(
    kind: str, item: str | None, draft: Draft | None, language: Language, failure: Message | None = None
) -> Panel:
    template = "generation" if kind == "generation" else "beside"
    return {
        "markup": _markup(template, language, kind=kind, draft=draft, failure=failure),
        "item": item,
        "answer": encodable(draft.answer) if draft else "",
        "finished": bool(draft and draft.finished),
        "failed": bool(failure),
    }


def trial(step: Trial, example: Example, language: Language) -> Panel:
    return {"markup": _markup("trial", language, trial=step, example=example)}


def problem(cause: Message, language: Language, *, settings: bool = False) -> Panel:
    return {"markup": _markup("problem", language, cause=cause, settings=settings)}


def _about(example: Example, answer: Answer | None) -> Panel:
    texts = {"text": encodable(answer.text), "sent": encodable(answer.meant)} if answer else {}
    return {"item": example.id, **texts}


def _values(marks: scorecards.Marks | None) -> Panel:
    if marks is None:
        return {}
    official = (marks.default or marks.score).value
    return {"scored": True, "value": marks.score.value, "official": official, "judged": marks.judged}


def _markup(template: str, language: Language, /, **context: object) -> str:
    return str(fragment(f"playground/{template}.html", language, **context)).strip()
