"""Turn what either scorer found into a Score. A citation that is not in the gold may still be a real case."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from lawbench_core.graders import explaining
from lawbench_core.metrics.sets import Overlap
from lawbench_core.schema import Evidence, Mark, Message, Passage, Row, Score, Span, Task
from lawbench_core.suites.citation.citations import Citation, Key
from lawbench_core.suites.citation.tasks import LADDER
from lawbench_core.wording import message

_MOST_COMPARED = 20
_COLUMNS = ("citation.column.given", "citation.column.gold", "citation.column.remark")


class Finding(NamedTuple):
    """One citation or name of the answer, or one that it missed."""

    mark: Mark
    given: str
    gold: str
    remark: str  # a key under citation.remark
    start: int = 0
    end: int = 0


class Marker:
    """Marks citations against a gold's. Near means that two of volume, reporter and page agree."""

    def __init__(self, gold: Sequence[Citation], given: Container[Key] = ()) -> None:
        self._exact = {citation.key: citation for citation in gold}
        self._near: dict[tuple[str, str, str], list[Citation]] = {}
        # A slip is more likely meant for a citation that the answer has not given.
        for citation in [c for c in gold if c.key not in given] or gold:
            for blurred in _blurred(citation.key):
                self._near.setdefault(blurred, []).append(citation)

    def mark(self, citation: Citation) -> Finding:
        place = citation.start, citation.end
        if gold := self._exact.get(citation.key):
            return Finding("hit", citation.text, gold.text, "matched", *place)
        for blurred in _blurred(citation.key):
            if near := self._near.get(blurred):
                gold = min(near[:_MOST_COMPARED], key=lambda c: Levenshtein.distance(c.text, citation.text))
                return Finding("near", citation.text, gold.text, blurred[0], *place)
        return Finding("extra", citation.text, "", "absent" if citation.known else "unknown_reporter", *place)


def missed(golds: Iterable[str]) -> list[Finding]:
    return [Finding("miss", "", gold, "missed") for gold in golds]


def evidence(text: str, findings: Sequence[Finding], also: Sequence[Span] = ()) -> tuple[Evidence, ...]:
    spans: list[Span] = []
    marked = [*(Span(f.start, f.end, f.mark) for f in findings), *also]
    for span in sorted(marked, key=lambda span: span.start):
        if span.start < span.end and (not spans or spans[-1].end <= span.start):
            spans.append(span)
    passage = (Passage(message("citation.evidence.answer"), text, tuple(spans)),) if spans else ()
    distinct = dict.fromkeys(finding[:4] for finding in findings)
    rows = (
        Row((given, gold, message(f"citation.remark.{remark}")), mark)
        for mark, given, gold, remark in distinct
    )
    table = (explaining.table(message("citation.evidence.citations"), _COLUMNS, rows),) if distinct else ()
    return (*passage, *table)


def list_score(
    task: Task,
    overlap: Overlap,
    answered: bool,
    read: object,
    shown: tuple[Evidence, ...],
    notes: Sequence[Message],
    unparsed: int = 0,
) -> Score:
    counts = {"right": int(overlap.shared), "given": overlap.answered, "gold": overlap.expected}
    parts = explaining.overlap_parts(overlap) | ({"unparsed_gold": unparsed} if unparsed else {})
    if unparsed:
        notes = [*notes, message("citation.note.unparsed_gold", count=unparsed)]
    return Score(
        "scored" if answered else "abstained",
        2 * overlap.shared / (overlap.answered + overlap.expected),
        task.metric,
        parts=parts,
        read=read,
        summary=message("citation.summary.list", **counts) if answered else message("citation.step.no_case"),
        evidence=(*shown, explaining.overlap_formula(overlap)) if shown and answered else shown,
        notes=tuple(notes),
    )


def ladder_score(
    task: Task, step: str, read: object, shown: tuple[Evidence, ...], notes: Sequence[Message]
) -> Score:
    return Score(
        "abstained" if step in ("no_case", "no_verdict") else "scored",
        LADDER[step],
        task.metric,
        read=read,
        summary=message(f"citation.step.{step}"),
        evidence=shown,
        notes=tuple(notes),
    )


def verdict_step(stands: bool, confirms: bool | None, corrected: bool) -> str:
    if confirms is None:
        return "no_verdict"
    if stands:
        return "confirmed" if confirms else "false_alarm"
    return "accepted" if confirms else "corrected" if corrected else "uncorrected"


def absence_notes(findings: Sequence[Finding]) -> list[Message]:
    return [message("citation.note.absent")] if any(f.mark == "extra" for f in findings) else []


def _blurred(key: Key) -> tuple[tuple[str, str, str], ...]:
    volume, reporter, page = key
    return ("page", volume, reporter), ("volume", reporter, page), ("reporter", volume, page)
