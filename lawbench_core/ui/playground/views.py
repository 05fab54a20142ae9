"""The parts of the page, as markup."""

from markupsafe import Markup

from lawbench_core import catalog, settings
from lawbench_core.data import packs
from lawbench_core.errors import LawBenchError
from lawbench_core.models import hosting
from lawbench_core.models.endpoint import host_endpoint
from lawbench_core.schema import Example, Language, Message
from lawbench_core.ui.playground import navigation, scorecards
from lawbench_core.ui.playground.generating import Draft
from lawbench_core.ui.shell import fragment


def page_context(*, exposed: bool) -> dict[str, object]:
    """For what stands around Gradio's components: the tasks, the tally and the model settings."""
    try:
        allowed, host_model = hosting.allowed_endpoints(exposed=exposed), host_endpoint() and settings.model()
    except LawBenchError:  # Generate names the faulty setting; the rest of the page does not need it
        allowed, host_model = (), None
    return {
        "suites": [(suite, catalog.levels(suite.id)) for suite in catalog.suites()],
        "allowed": allowed,
        "providers": hosting.PROVIDERS,
        "host_model": host_model,
    }


def heading(place: navigation.Place, language: Language) -> Markup:
    names = [
        name for name in catalog.splits(place.task.id) if name == place.split or not packs.is_withheld(name)
    ]
    splits = {name: navigation.split_name(place.task, name) for name in names}
    return fragment("playground/heading.html", language, place=place, example=place.example, splits=splits)


def data_notice(awaited: navigation.Awaited | None, language: Language) -> Markup:
    if awaited is None:
        return Markup()
    name = navigation.split_name(awaited.task, awaited.split)
    stand_in = awaited.split != packs.STARTER and packs.STARTER in catalog.splits(awaited.task.id)
    return fragment("playground/awaited.html", language, awaited=awaited, name=name, stand_in=stand_in)


def question(place: navigation.Place, language: Language) -> Markup:
    return fragment("playground/question.html", language, place=place, example=place.example)


def feedback(
    example: Example, answer: str, marks: scorecards.Marks | None, language: Language, *, own: bool
) -> Markup:
    """Without marks, only the gold. `own` says that the visitor wrote the answer, so it may be tallied."""
    return fragment(
        "playground/feedback.html",
        language,
        example=example,
        marks=marks,
        counts=own and marks is not None and bool(answer.strip() or marks.score.reward),
        ceiling=scorecards.ceiling(example),
        paid=scorecards.paid_readings(example.task) if marks else [],
        sheet=scorecards.sheet(example, answer, marks.score) if marks else None,
    )


def peers(example: Example, language: Language) -> Markup:
    return fragment("playground/peers.html", language, example=example, peers=scorecards.peers(example))


def generation(draft: Draft | None, language: Language, failure: Message | None = None) -> Markup:
    return fragment("playground/generation.html", language, draft=draft, failure=failure)


def problem(cause: Message, language: Language) -> Markup:
    return fragment("playground/problem.html", language, cause=cause)
