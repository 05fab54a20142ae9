"""How far the judge and a person agree, over the answers that both have graded."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from lawbench_core.data.rubric_format import Rubric
from lawbench_core.schema import Message
from lawbench_core.statistics.agreement import kappa, paired
from lawbench_core.suites.rubric.arithmetic import is_empty, tally
from lawbench_core.suites.rubric.grading import verdict
from lawbench_core.suites.rubric.marks import Marks
from lawbench_core.wording import message


class GradedTwice(NamedTuple):
    rubric: Rubric
    answer: str
    judge: Marks
    person: Marks


@dataclass(frozen=True)
class Agreement:
    answers: int
    criteria: int  # verdicts that both gave
    same: int  # of these, those with the same points
    kappa: float | None  # Cohen's, on met, partly met and not met; None if both gave one verdict throughout
    sources: int
    same_sources: int
    mean_difference: float | None  # in the answer score, the judge's less the person's
    mean_gap: float | None  # the same without its sign


def agreement(answers: Iterable[GradedTwice]) -> Agreement | None:
    """None if there is nothing to compare. What the judge left ungraded is left out."""
    verdicts: list[tuple[str, str]] = []
    sources: list[bool] = []
    scores: list[tuple[float, float]] = []
    count = same = 0
    for rubric, answer, judge, person in answers:
        graded = [criterion for criterion in rubric.criteria if criterion.id not in judge.ungraded]
        if is_empty(answer) or not graded:
            continue
        count += 1
        verdicts += [(verdict(criterion, judge), verdict(criterion, person)) for criterion in graded]
        same += sum(judge.awarded.get(c.id, 0) == person.awarded.get(c.id, 0) for c in graded)
        needing = (c.id for c in rubric.needing_source if c.id not in judge.unsourced)
        sources += [(name in judge.sourced) == (name in person.sourced) for name in needing]
        first, second = (tally(rubric, marks, answer).answer_score for marks in (judge, person))
        if first is not None and second is not None:
            scores.append((first, second))
    if not count:
        return None
    both = paired(scores)
    return Agreement(
        *(count, len(verdicts), same, kappa(verdicts), len(sources), sum(sources)),
        mean_difference=both.mean_difference,
        mean_gap=both.mean_gap,
    )


def sentences(found: Agreement | None) -> list[Message]:
    if found is None:
        return []
    said = [message("rubric.agreement.criteria", same=found.same, criteria=found.criteria)]
    if found.kappa is not None:
        said.append(message("rubric.agreement.kappa", kappa=f"{found.kappa:.2f}"))
    if found.sources:
        said.append(message("rubric.agreement.sources", same=found.same_sources, sources=found.sources))
    if found.mean_gap is not None:
        said.append(message("rubric.agreement.gap", gap=f"{100 * found.mean_gap:.1f}", answers=found.answers))
    return said
