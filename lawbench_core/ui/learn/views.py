"""Learn's pages and their parts. All are at `/learn`, so that a part's links hold on each of them."""

from collections.abc import Mapping
from datetime import date
from functools import partial

from lawbench_core import catalog
from lawbench_core.errors import DataUnavailable, InputError, LawBenchError
from lawbench_core.law import notes
from lawbench_core.schema import Example, ItemId, Language
from lawbench_core.ui import evidence, feedback, items, questions, scorecards
from lawbench_core.ui.learn import challenge, progress
from lawbench_core.ui.learn.sent import MAX_ID_LENGTH, Sent
from lawbench_core.ui.shell import fragment

ROUNDS = ("challenge", "review", "practice")  # each is a part of an item's link
VIEWS = ("progress", "mistakes", "result")  # pages that a script fills from the browser's progress

Context = dict[str, object]


def page(query: Mapping[str, str], language: Language) -> tuple[str, Context]:
    """A template and its context. A faulty link leads to the first page, with a notice."""
    asked = {name: value[:MAX_ID_LENGTH] for name, value in query.items()}
    try:
        ids = [one.id for one in challenge.named(asked["challenge"])] if "challenge" in asked else []
        if asked.get("view") in VIEWS and (ids or asked["view"] != "result"):
            return "learn/filled.html", {"view": asked["view"], "ids": ids}
        if example_id := asked.get("id") or next(iter(ids), ""):
            ids = ids if example_id in ids else []
            kind = "challenge" if ids else next((name for name in ROUNDS[1:] if name in asked), "")
            subject = asked.get("practice") if asked.get("practice") in notes.SUBJECTS else ""
            shown = _item(_in_time(example_id))
            return "learn/item.html", shown | {"round": kind, "ids": ids, "subject": subject}
        notice = None
    except DataUnavailable:  # its advice is for the host
        notice = DataUnavailable("learn.no_data").message
    except LawBenchError as error:
        notice = error.message
    offer = challenge.offer(language, date.today())
    return "learn/home.html", _item(offer.question) | {"offer": offer, "notice": notice}


def _in_time(example_id: str) -> Example:
    """A download that stalls must not hold the page."""
    split, task_id, _ = ItemId.parse(example_id)
    if split in catalog.listed_splits(task_id) and not items.at_hand([(split, task_id)]):
        raise InputError("learn.no_data")
    return items.open_example(example_id)


def _item(example: Example | None) -> Context:
    if example:
        scorecards.warm_up(example)
    return {"example": example}


def answer(asked: Sent, language: Language) -> Context:
    """The marked question and the feedback; or, without the gold, what the learner has to settle first."""
    example, text = items.open_example(asked.id), asked.answer or ""
    marks = None if asked.answer is None else scorecards.mark(example, text)
    if marks and scorecards.is_unsettled(text, marks):
        return {"unsettled": fragment("components/unsettled.html", language, candidates=marks.candidates)}
    given = feedback.of(example, text, marks)
    return {
        "markup": fragment(
            "learn/feedback.html",
            language,
            given=given,
            outcome=_outcome(given),
            rival=challenge.rival_on(example),
        ),
        "value": marks and marks.score.value,
        "official": marks and (marks.default or marks.score).value,
        "byHand": bool(given.sheet),
    }


def _outcome(given: feedback.Feedback) -> str:
    """On an item that is not sound, a learner is right or wrong by today's law, whatever the score."""
    if given.score is None:
        return "shown"
    if questions.flaw(given.example) and given.score.read:
        marks = set(given.choices.values())
        return "void" if marks == {"extra"} else "none" if "extra" in marks else "full"
    return evidence.outcome(given.score)


def working(asked: Sent, language: Language) -> str:
    """Few learners open it, so it is drawn only for them."""
    example, text = items.open_example(asked.id), asked.answer or ""
    given = feedback.of(example, text, scorecards.mark(example, text))
    return fragment("learn/working.html", language, given=given, link=partial(feedback.link, language))


def law(asked: Sent, language: Language) -> str:
    lesson = feedback.lesson(items.open_example(asked.id), asked.answer or "")
    return fragment("learn/law.html", language, lesson=lesson, link=partial(feedback.link, language))


def result(asked: Sent, language: Language) -> str:
    outcome = challenge.result(asked)
    link = partial(feedback.link, language, "/learn", challenge=asked.challenge)
    return fragment(
        "learn/result.html",
        language,
        result=outcome,
        known=asked.known,
        link=link,
        challenge=challenge,
    )


def tally(asked: Sent, language: Language) -> str:
    subjects, tasks = progress.by_subject(asked.met), progress.by_task(asked.met)
    return fragment("learn/tally.html", language, subjects=subjects, tasks=tasks)


def mistakes(asked: Sent, language: Language) -> str:
    found = progress.mistakes(asked.given)
    return fragment("learn/mistakes.html", language, mistakes=found, link=partial(feedback.link, language))
