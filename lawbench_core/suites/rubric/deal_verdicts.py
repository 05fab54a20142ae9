"""One verdict for each field: code's where it is sure, else a grader's, else none."""

import json
from dataclasses import dataclass, replace

from lawbench_core.graders import explaining
from lawbench_core.schema import JUDGE, MANUAL, Example, Mark, Message, Row, Score
from lawbench_core.suites.rubric.deal_points import reading
from lawbench_core.suites.rubric.deal_points.comparing import compare
from lawbench_core.suites.rubric.deal_points.fields import TASK, Field, of_gold
from lawbench_core.suites.rubric.marks import Marks, to_json
from lawbench_core.suites.rubric.rubrics import from_gold
from lawbench_core.wording import message

_MARKS: dict[str, Mark] = {"right": "hit", "wrong": "miss"}


@dataclass(frozen=True)
class Point:
    field: Field
    given: str
    gold: str
    verdict: str  # right, wrong or ungraded
    reason: Message
    settled: bool  # by code, which no grader overrides


def points(example: Example, answer: str, marks: Marks | None = None) -> list[Point]:
    from_gold(example.gold)
    given, found = reading.read(answer), []
    reasons = {finding.id: finding.reason for finding in marks.findings} if marks else {}
    for field, gold in of_gold(json.loads(example.gold)).items():
        if settled := compare(field, given.get(field, ""), gold):
            verdict = "right" if settled.right else "wrong"
            reason = message(f"rubric.deal.reason.{settled.reason}.{verdict}")
        elif marks is None or field.id in marks.ungraded:
            verdict, reason = "ungraded", message("rubric.deal.reason.open")
        else:
            verdict = "right" if marks.awarded.get(field.id) else "wrong"
            said = reasons.get(field.id)
            reason = message(f"rubric.deal.reason.{'judge' if said else 'marked'}", reason=said)
        found.append(Point(field, given.get(field, ""), gold, verdict, reason, settled is not None))
    return found


def score(example: Example, answer: str, marks: Marks | None, explain: bool) -> Score:
    """No value while a field is ungraded: a share of the graded ones would reward vague answers."""
    found = points(example, answer, marks)
    right, waiting = ([p.field.id for p in found if p.verdict == name] for name in ("right", "ungraded"))
    blank = sum(not point.given for point in found)
    parts = {"right": len(right), "graded": len(found) - len(waiting), "fields": len(found)}
    counted = replace(marks or Marks(), awarded=dict.fromkeys(right, 1), ungraded=frozenset(waiting))
    notes = [message("rubric.deal.broken_json")] * reading.has_broken_json(answer)
    notes += [message("rubric.deal.blank", count=blank)] * (0 < blank < len(found))
    summary = "unread" if blank == len(found) else "incomplete" if waiting else "summary"
    columns = [f"rubric.deal.column.{name}" for name in ("field", "answer", "gold", "verdict", "reason")]
    rows = (
        Row(
            (p.field.name, p.given, p.gold, message(f"rubric.deal.{p.verdict}"), p.reason),
            _MARKS.get(p.verdict),
        )
        for p in found
    )
    return Score(
        status="abstained" if blank == len(found) else "ungraded" if waiting else "scored",
        value=None if waiting else len(right) / len(found),
        metric=TASK.metric,
        reading=JUDGE if counted.judge else MANUAL,
        parts=parts,
        read=to_json(counted) if marks else None,
        summary=message(f"rubric.deal.{summary}", **parts, waiting=len(waiting)),
        evidence=(explaining.table(TASK.name, columns, rows),) if explain else (),
        notes=tuple(notes),
        depends_on=counted.signature,
    )
