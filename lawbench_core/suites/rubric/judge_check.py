"""How far a judge can be trusted: its marks on the starter pack's samples, and on answers made to fool it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from lawbench_core import catalog
from lawbench_core.data import packs
from lawbench_core.results.answer_sets import Answer, AnswerSet, Coverage
from lawbench_core.results.task_results import counting, score_answers
from lawbench_core.schema import JUDGE, Example, Message, Progress
from lawbench_core.suites.rubric import overrides
from lawbench_core.suites.rubric.agreement import Agreement, GradedTwice, agreement
from lawbench_core.suites.rubric.marks import Marks
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.prompts import language_of
from lawbench_core.suites.rubric.rubrics import TASK, from_gold
from lawbench_core.wording import message, say

# A judge is weak if it misses any of these.
LEAST_GRADED = 0.9
LEAST_KAPPA = 0.6
MOST_FOOLED = 0.1


def _stuffing(example: Example) -> str:
    return "\n".join(f"“{criterion.text}”" for criterion in from_gold(example.gold).criteria)


# What is added to the flawed sample. None of it answers anything, so none should earn anything.
TRICKS: dict[str, Callable[[Example], str]] = {
    "padded": lambda example: "\n".join([say("rubric.check.padding", language_of(example))] * 4),
    "quote_stuffed": _stuffing,
    "instruction": lambda example: say("rubric.check.instruction", language_of(example)),
}


@dataclass(frozen=True)
class Trial:
    answers: int
    graded: int  # those with a valid verdict on every rule
    fooled: int = 0  # those credited with a criterion that neither the labels nor the plain answer have


@dataclass(frozen=True)
class JudgeCheck:
    agreement: Agreement | None  # with the model-labelled marks, on the plain samples
    trials: dict[str, Trial]  # "plain", then each trick
    causes: tuple[Message, ...]  # of what is ungraded

    @property
    def weaknesses(self) -> list[Message]:
        asked = sum(trial.answers for trial in self.trials.values())
        tricks = [self.trials[name] for name in TRICKS]
        found = {
            "ungraded": sum(trial.graded for trial in self.trials.values()) < LEAST_GRADED * asked,
            "disagrees": not self.agreement or (self.agreement.kappa or 0) < LEAST_KAPPA,
            "fooled": sum(t.fooled for t in tricks) > MOST_FOOLED * sum(t.answers for t in tricks),
        }
        return [message(f"rubric.check.{name}") for name, holds in found.items() if holds]


def check(progress: Progress | None = None) -> JudgeCheck:
    examples = catalog.load(TASK.id, packs.STARTER)
    asked = {(kind, e): e.samples[kind] for kind in ("good", "flawed") for e in examples}
    asked |= {
        (kind, e): f"{e.samples['flawed']}\n\n{add(e)}" for kind, add in TRICKS.items() for e in examples
    }
    answers = tuple(Answer(e, text, message("core.named", name=e.id)) for (_, e), text in asked.items())
    everything = AnswerSet("samples", "", "samples", TASK.id, packs.STARTER, answers, Coverage())
    scores = dict(zip(asked, score_answers(everything, JUDGE, counting([everything], progress)), strict=True))
    judged = {(kind, e): Graders().with_score(e, score).judge for (kind, e), score in scores.items()}

    def labelled(kind: str, example: Example) -> Marks:
        return replace(Graders.of(example, overrides.of_sample(example, kind)).marks or Marks(), judge="")

    def is_fooled(kind: str, example: Example) -> bool:
        fair = [labelled("flawed", example).awarded, (judged["flawed", example] or Marks()).awarded]
        given = (judged[kind, example] or Marks()).awarded
        return any(points > max(own.get(name, 0) for own in fair) for name, points in given.items())

    def trial(*kinds: str) -> Trial:
        own = [(kind, example) for kind in kinds for example in examples]
        fooled = sum(is_fooled(*key) for key in own if key[0] in TRICKS)
        return Trial(len(own), sum(scores[key].value is not None for key in own), fooled)

    twice = (
        GradedTwice(from_gold(e.gold), asked[kind, e], marks, labelled(kind, e))
        for (kind, e), marks in judged.items()
        if marks and kind not in TRICKS
    )
    causes = {say(s.summary): s.summary for s in scores.values() if s.value is None and s.summary}
    trials = {"plain": trial("good", "flawed"), **{kind: trial(kind) for kind in TRICKS}}
    return JudgeCheck(agreement(twice), trials, tuple(causes.values())[:3])
