"""The benchmark's own way of scoring. The judge extracts and classifies; the arithmetic is done here.

A reply must quote the answer, and must not contradict what plainly stands there. Otherwise it is no verdict.
"""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from lawbench_core.errors import InputError, excerpt
from lawbench_core.metrics.sets import Overlap
from lawbench_core.models.judge import Judge, JudgeFailed, current_judge
from lawbench_core.schema import Example, Mark, Score, Task
from lawbench_core.suites.citation import citations, feedback, golds, names, offline
from lawbench_core.suites.citation.citations import squash
from lawbench_core.suites.citation.feedback import Finding, Marker
from lawbench_core.suites.citation.tasks import LISTS, VERDICTS
from lawbench_core.wording import message

PROMPTS = "prompts:1"  # raise it with any change to the instructions or the checks

_EXTRACT = """\
Extract the legal citations from the section "answer". Do not judge whether they are right.
Copy each one exactly as written, as volume, reporter and first page, without case name, pinpoint or year.
List parallel citations separately. Reply in this form:
{"citations": [<string>, ...], "names_case": <true if the answer names any specific case, else false>}"""

_MATCH = """\
The section "answer" tries to identify a court case. Compare it with the case in the section "reference".
Take the case of the answer that comes closest, and classify it:
- "same_case": its name or its citation clearly matches the reference
- "slight_difference": the same case, with a small slip in the name or the citation
- "related_case": another case, on a related issue
- "other_case": a wholly different case
- "irrelevant": the answer gives no case, and talks of something else
- "no_case": the answer gives no case, and declines or says that it does not know
Reply in this form:
{"quote": <that case's name or citation, copied exactly from the answer, or null>, "match": <a class>}"""

_VERIFY = """\
The section "question" cites a case. The section "answer" was to say Yes if that citation is right, \
or No and give a correction. Do not decide who is right: report what the answer says.
- "verdict": "confirms" if it holds the citation to be right (also "no error found"), \
"rejects" if it holds it to be wrong, "none" if it takes no side
- "correction": the citation or case that it offers instead, copied exactly from the answer, or null
- "correction_matches": true only if that correction is the {what} in the section "reference"
Reply in this form:
{{"verdict": <string>, "correction": <string or null>, "correction_matches": <true or false>}}"""

_MATCH_MARKS: dict[str, Mark | None] = {
    "same_case": "hit",
    "slight_difference": "near",
    "related_case": "extra",
    "other_case": "extra",
    "irrelevant": None,
    "no_case": None,
}
_SIDES = {"confirms": True, "rejects": False, "none": None}


def score(task: Task, example: Example, answer: str, explain: bool) -> Score:
    judge, text = current_judge(), citations.clean(answer)
    grade = _list if task.id in LISTS else _verdict if task.id in VERDICTS else _case
    try:
        result = grade(judge, task, example, text) if text else offline.score(task, example, "", explain)
    except JudgeFailed as failure:
        summary = message("citation.summary.ungraded")
        result = Score("ungraded", None, task.metric, summary=summary, notes=(failure.message,))
    shown = result.evidence if explain else ()
    return replace(result, evidence=shown, depends_on=(f"{judge.signature}|{PROMPTS}",))


def _list(judge: Judge, task: Task, example: Example, text: str) -> Score:
    # The judge is not shown the gold, so it cannot copy from it.
    quotes, names_case = judge.ask(_EXTRACT, {"answer": text}, partial(_extraction, text)).value
    gold, revealed = golds.authorities(example.gold), offline.revealed_keys(example)
    marker = Marker(gold.cited, {citation.key for citation in citations.find(text)})
    unmatched = dict.fromkeys([*(citation.text for citation in gold.cited), *gold.unparsed])
    expected = len(unmatched)
    findings = [_marked(marker, quote, revealed) for quote in quotes]
    # An exact match is served first; each gold citation is matched once.
    for position in sorted(range(len(findings)), key=lambda n: findings[n].mark != "hit"):
        finding = findings[position]
        if finding.mark == "hit" and finding.gold in unmatched:
            del unmatched[finding.gold]
        elif finding.mark == "hit":
            findings[position] = finding._replace(mark="read", remark="repeated")
        elif finding.mark != "read" and (
            entry := next((e for e in unmatched if _holds(e, finding.given)), "")
        ):
            del unmatched[entry]
            findings[position] = finding._replace(mark="hit", gold=entry, remark="contained")
    counted = [finding.given for finding in findings if finding.mark != "read"]
    overlap = Overlap(expected - len(unmatched), len(counted), expected)
    shown = feedback.evidence(text, [*(_placed(f, text) for f in findings), *feedback.missed(unmatched)])
    answered, notes = bool(quotes) or names_case, feedback.absence_notes(findings)
    return feedback.list_score(task, overlap, answered, counted, shown, notes)


def _case(judge: Judge, task: Task, example: Example, text: str) -> Score:
    gold = golds.case(example.gold)
    sections = {"reference": _reference(gold), "answer": text}
    quote, step = judge.ask(_MATCH, sections, partial(_classification, gold, text)).value
    findings = list(map(Marker(gold.cited).mark, citations.find(text)))
    if mark := _MATCH_MARKS[step]:
        compared = "" if mark == "extra" else _reference(gold)
        findings.append(_placed(Finding(mark, quote, compared, "judged"), text))
    if mark not in ("hit", "near"):
        findings += feedback.missed([_reference(gold)])
    shown, notes = feedback.evidence(text, findings), feedback.absence_notes(findings)
    return feedback.ladder_score(task, step, {"case": quote, "match": step}, shown, notes)


def _verdict(judge: Judge, task: Task, example: Example, text: str) -> Score:
    gold = golds.check(example)
    reference = "(none)" if gold.stands else _reference(gold.right)
    instructions = _VERIFY.format(what="citation" if task.id == "cat3" else "case, by name or citation,")
    sections = {"question": example.question, "reference": reference, "answer": text}
    confirms, quote, corrected = judge.ask(instructions, sections, partial(_position, task, gold, text)).value
    findings: list[Finding] = []
    if not gold.stands and corrected:
        findings = [_placed(Finding("hit", quote, reference, "judged"), text)]
    elif not gold.stands:
        findings = [*map(Marker(gold.right.cited).mark, citations.find(text)), *feedback.missed([reference])]
    step = feedback.verdict_step(gold.stands, confirms, corrected)
    shown, notes = feedback.evidence(text, findings), feedback.absence_notes(findings)
    return feedback.ladder_score(task, step, {"confirms": confirms, "correction": quote}, shown, notes)


def _extraction(text: str, reply: Any) -> tuple[list[str], bool]:
    listed, names_case = reply["citations"], reply["names_case"]
    if not isinstance(listed, list) or not isinstance(names_case, bool):
        raise TypeError
    squashed = squash(text)
    quotes = {squash(quote): quote for quote in (_quote(entry, squashed) for entry in listed)}
    if any(not any(map(str.isdigit, quote)) for quote in quotes):
        raise InputError("citation.judge.not_a_citation")
    if not quotes and any(citation.known for citation in citations.find(text)):
        raise InputError("citation.judge.overlooked")
    return list(quotes.values()), names_case


def _classification(gold: golds.Case, text: str, reply: Any) -> tuple[str, str]:
    mark = _MATCH_MARKS[reply["match"]]
    quote = _quote(reply["quote"], squash(text)) if mark else ""
    given = {citation.key for citation in citations.find(text) if citation.known}
    if mark in ("hit", "near"):
        _require_likeness(quote, gold)
    elif given & {citation.key for citation in gold.cited} or (given and not mark):
        raise InputError("citation.judge.overlooked")
    elif mark and not (given or names.find(text) or re.search(r"[A-Z\d]", quote[1:])):
        raise InputError("citation.judge.not_a_citation")
    return quote, reply["match"]


def _position(task: Task, gold: golds.Check, text: str, reply: Any) -> tuple[bool | None, str, bool]:
    confirms, matches = _SIDES[reply["verdict"]], reply["correction_matches"]
    if not isinstance(matches, bool):
        raise TypeError
    quote = _quote(reply["correction"], squash(text)) if reply["correction"] else ""
    if {"yes": True, "no": False}.get(squash(text), confirms) != confirms:
        raise InputError("citation.judge.overlooked")
    corrected = matches and confirms is False and not gold.stands
    if corrected:
        _require_likeness(quote, gold.right, exact=task.id == "cat3")
    return confirms, quote, corrected


def _quote(value: Any, squashed_answer: str) -> str:
    if not isinstance(value, str) or not squash(value) or squash(value) not in squashed_answer:
        raise InputError("citation.judge.not_quoted", quote=excerpt(value))
    return citations.clean(value)


def _require_likeness(quote: str, gold: golds.Case, exact: bool = False) -> None:
    """A match shares a party's name or most of a citation. Words aimed at the judge do neither."""
    marker = Marker(gold.cited)
    shared = set(names.words(quote)) & names.distinctive_words(gold.name)
    fitting = any(names.fits(name, gold.name) for name in names.find(quote))
    marks = {marker.mark(citation).mark for citation in citations.find(quote)}
    contained = any(_holds(entry, quote) for entry in (gold.unparsed, *(c.text for c in gold.cited)))
    if not (contained or "hit" in marks or (not exact and (shared or fitting or "near" in marks))):
        raise InputError("citation.judge.unlike", quote=excerpt(quote))


def _holds(gold: str, given: str) -> bool:
    """The benchmark's rule: either contains the other, in any letter case. A scrap is not a citation."""
    first, second = ("".join(text.casefold().split()) for text in (gold, given))
    return bool(first) and (first in second or (second in first and len(re.findall(r"\d+", given)) > 1))


def _marked(marker: Marker, quote: str, revealed: set[citations.Key]) -> Finding:
    parsed = citations.find(quote)
    if parsed and all(citation.key in revealed for citation in parsed):
        return Finding("read", quote, "", "revealed")
    marks = sorted(map(marker.mark, parsed), key=lambda finding: finding.mark != "hit")
    return marks[0]._replace(given=quote) if marks else Finding("extra", quote, "", "absent")


def _placed(finding: Finding, text: str) -> Finding:
    start = text.find(finding.given)
    return finding._replace(start=max(start, 0), end=start + len(finding.given) if start >= 0 else 0)


def _reference(gold: golds.Case) -> str:
    parts = [gold.name, *(citation.text for citation in gold.cited), gold.unparsed]
    return ", ".join(filter(None, parts)) + (f" ({gold.year})" if gold.year else "")
