"""From marks to a Score, whoever gave them."""

from collections.abc import Sequence
from dataclasses import replace

from lawbench_core.data.rubric_format import Criterion, Rubric
from lawbench_core.errors import InputError
from lawbench_core.graders import explaining
from lawbench_core.schema import Evidence, Example, Formula, Mark, Message, Passage, Row, Score, Span
from lawbench_core.suites.rubric import citations, deal_verdicts
from lawbench_core.suites.rubric.arithmetic import Tally, is_empty, tally
from lawbench_core.suites.rubric.deal_points import fields
from lawbench_core.suites.rubric.marks import Finding, Marks, to_json
from lawbench_core.suites.rubric.rubrics import TASK, from_gold
from lawbench_core.wording import message

VERDICT_MARKS: dict[str, Mark] = {"met": "hit", "partly": "near", "unmet": "miss"}


def score_marks(example: Example, answer: str, marks: Marks | None, *, explain: bool = True) -> Score:
    """With None, no grader has seen the answer. `read` of the result is the marks as JSON."""
    if example.task == fields.TASK.id:
        return deal_verdicts.score(example, answer, marks, explain)
    rubric = from_gold(example.gold)
    if marks is None and not is_empty(answer):
        evidence = _citations(example, answer) if explain else ()
        return Score(
            "ungraded", None, TASK.metric, "manual", summary=message("rubric.unmarked"), evidence=evidence
        )
    marks = marks or Marks()
    sums = tally(rubric, marks, answer)
    parts = {} if sums.source_score is None else {"source": sums.source_score}
    if sums.answer_score is not None:
        parts |= {"earned": sums.earned, "deducted": sums.deducted, "available": sums.available}
    score = Score(
        status="abstained" if is_empty(answer) else "ungraded" if marks.ungraded else "scored",
        value=sums.answer_score,
        metric=TASK.metric,
        reading="judge" if marks.judge else "manual",
        parts=parts,
        read=to_json(Marks() if is_empty(answer) else marks),
        summary=_summary(rubric, marks, sums, answer),
        notes=(message("rubric.note.unchecked"),) if marks.unchecked else (),
        depends_on=(*marks.signature, *(["hallucinations:unchecked"] if marks.unchecked else [])),
    )
    if not explain or is_empty(answer):
        return score
    return replace(score, evidence=(*_evidence(rubric, marks, sums, answer), *_citations(example, answer)))


def verdict(criterion: Criterion, marks: Marks) -> str:
    if criterion.id in marks.ungraded:
        return "ungraded"
    points = marks.awarded.get(criterion.id, 0)
    return "met" if points == criterion.points else "partly" if points else "unmet"


def highlighted(answer: str, findings: Sequence[Finding]) -> Passage:
    """The judge's quotations in the answer. Where they overlap, a penalty shows."""
    marks: list[Mark | None] = [None] * len(answer)
    for finding in sorted(findings, key=lambda finding: finding.about == "penalty"):
        mark: Mark = "extra" if finding.about == "penalty" else "hit"
        if 0 <= finding.start < finding.end <= len(answer):
            marks[finding.start : finding.end] = [mark] * (finding.end - finding.start)
    spans: list[Span] = []
    for mark in ("hit", "extra"):
        spans += explaining.joined_spans(((n, n + 1) for n, at in enumerate(marks) if at == mark), mark)
    return Passage(message("rubric.answer"), answer, tuple(sorted(spans, key=lambda span: span.start)))


def checked_citations(example: Example, answer: str) -> list[tuple[str, Message, str]]:
    """Each one's text, what the check found, and a tone."""
    try:
        found = citations.check(example, answer)
    except InputError:  # marks do not depend on the documents being here
        return []
    return [
        (
            cited.text_in(answer),
            message(f"rubric.citation.{cited.outcome}", document=cited.document, page=cited.page),
            "error" if cited.invented else "success" * (cited.outcome == "found"),
        )
        for cited in found
    ]


def _summary(rubric: Rubric, marks: Marks, sums: Tally, answer: str) -> Message:
    if is_empty(answer):
        return message("rubric.empty")
    if marks.ungraded:
        total = len(rubric.criteria) + len(rubric.penalties)
        return message("rubric.incomplete", missing=len(marks.ungraded), total=total)
    figures = {name: explaining.figure(getattr(sums, name)) for name in ("earned", "deducted", "available")}
    return message("rubric.summary", **figures)


def _evidence(rubric: Rubric, marks: Marks, sums: Tally, answer: str) -> list[Evidence]:
    rows = []
    for criterion in rubric.criteria:
        found = verdict(criterion, marks)
        points: float | str = "–" if found == "ungraded" else marks.awarded.get(criterion.id, 0)
        rows.append(Row((criterion.id, criterion.text, points, criterion.points), VERDICT_MARKS.get(found)))
    for penalty in rubric.penalties:
        if count := sums.counts[penalty.id]:
            rows.append(Row((penalty.id, penalty.text, count * penalty.points, ""), "extra"))
    columns = [f"rubric.column.{name}" for name in ("id", "criterion", "points", "available")]
    evidence: list[Evidence] = [explaining.table(message("rubric.criteria"), columns, rows)]
    if marks.findings:
        evidence.append(highlighted(answer, marks.findings))
    if sums.answer_score is not None:
        figures = map(explaining.figure, (sums.earned, sums.deducted, sums.available, sums.answer_score))
        evidence.append(Formula(message("grading.formula"), "({} − {}) / {} = {}".format(*figures)))
    return evidence


def _citations(example: Example, answer: str) -> tuple[Evidence, ...]:
    rows = [Row((text, outcome)) for text, outcome, _ in checked_citations(example, answer)]
    columns = ["rubric.column.cited", "rubric.column.check"]
    return (explaining.table(message("rubric.citations"), columns, rows),) if rows else ()
