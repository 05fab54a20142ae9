"""Split the gap between a suite's default and lenient readings by its causes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from lawbench_core import catalog, scoring, workers
from lawbench_core.results.answer_sets import AnswerFile, AnswerSet
from lawbench_core.results.batch import Outcome, noting_failure
from lawbench_core.results.files.loading import read_answers
from lawbench_core.results.task_results import score_answer
from lawbench_core.schema import Message, Progress, Score
from lawbench_core.wording import message

CHAT_TEMPLATE = "chat_template"  # in the prompt; the other causes apply once it is taken off
ROUNDING = "rounding"


@dataclass(frozen=True)
class Share:
    cause: str
    items: int
    difference: float  # the shares of a task add up to the lenient score less the default one
    name: Message


@dataclass(frozen=True)
class Gap:
    model: str
    task: str
    scores: dict[str, float]  # by reading
    shares: tuple[Share, ...]  # largest first


@dataclass
class Gaps:
    gaps: list[Gap] = field(default_factory=list)
    outcome: Outcome = field(default_factory=Outcome)  # what could not be read


def find_gaps(files: Sequence[AnswerFile], progress: Progress) -> Gaps:
    found = Gaps()
    for own in workers.each(_gaps_in, files, progress):
        found.gaps += own.gaps
        found.outcome.add(own.outcome)
    order = [task.id for task in catalog.tasks()]
    found.gaps.sort(key=lambda gap: (gap.model, order.index(gap.task)))
    return found


def _gaps_in(file: AnswerFile) -> Gaps:
    found = Gaps()
    with noting_failure(file.name, found.outcome):
        for answers in read_answers(file):
            found.outcome.notes += answers.notes
            found.gaps += filter(None, [split_gap(answers)])
    return found


def split_gap(answers: AnswerSet) -> Gap | None:
    """Items change to their lenient scores one cause at a time, which also suits 2-1's pooled counts."""
    suite = catalog.suite_of(answers.task)
    if suite.lenient_reading is None:
        return None
    readings = suite.default_reading, suite.lenient_reading
    current: list[Score] = []
    changes: defaultdict[str, dict[int, Score]] = defaultdict(dict)
    for answer in answers.answers:
        default, lenient = (score_answer(answer, reading) for reading in readings)
        if default.value is None or lenient.value is None or answer.text is None:
            continue
        position, example = len(current), answer.posed(suite.lenient_reading)
        current.append(default)
        if example.question != answer.posed(suite.default_reading).question:
            default = scoring.score_example(example, answer.text, explain=False)
            changes[CHAT_TEMPLATE][position] = default
        difference = suite.difference(example, answer.text, default, lenient)
        changes[difference.cause if difference else ROUNDING][position] = lenient
    first = before = scoring.pool(answers.task, current)
    if first is None or before is None:
        return None
    shares = []
    for cause, scores in sorted(changes.items(), key=lambda change: (change[0] != CHAT_TEMPLATE, change[0])):
        current = [scores.get(position, score) for position, score in enumerate(current)]
        after = scoring.pool(answers.task, current) or 0.0
        area = "audit" if cause in (CHAT_TEMPLATE, ROUNDING) else suite.lenient_reading
        if cause != ROUNDING or abs(after - before) > 1e-6:
            shares.append(Share(cause, len(scores), after - before, message(f"{area}.cause.{cause}")))
        before = after
    shares.sort(key=lambda share: -abs(share.difference))
    return Gap(answers.model, answers.task, dict(zip(readings, (first, before), strict=True)), tuple(shares))
