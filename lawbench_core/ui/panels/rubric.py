"""The playground's feedback on a rubric task: a sheet to tick, which the judge's marks fill in if asked."""

from markupsafe import Markup

from lawbench_core.schema import Example, Language, Score
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.ui import rubric_views
from lawbench_core.ui.shell import fragment


def panel(example: Example, answer: str | None, language: Language) -> Markup:
    return fragment("rubric/hint.html", language, example=example) if answer is None else Markup()


def feedback(example: Example, answer: str, score: Score, language: Language) -> Markup:
    sheet = rubric_views.sheet(example, answer, Graders().with_score(example, score))
    return fragment("rubric/feedback.html", language, sheet=sheet, score=score)
