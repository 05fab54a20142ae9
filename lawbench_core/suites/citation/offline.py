"""The offline scorer: eyecite finds the citations, and rules follow the benchmark's ladders. Not official."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version

from lawbench_core.metrics.sets import Overlap
from lawbench_core.schema import Example, Score, Span, Task
from lawbench_core.suites.citation import citations, feedback, golds, names, verdicts
from lawbench_core.suites.citation.citations import Citation, Key
from lawbench_core.suites.citation.feedback import Finding, Marker
from lawbench_core.suites.citation.tasks import LISTS, VERDICTS
from lawbench_core.wording import message

# Raise the first number with any change that can move a score.
SCORER = f"scorer:2|eyecite:{version('eyecite')}|reporters:{version('reporters-db')}"
_squashed = lru_cache(maxsize=1)(citations.squash)  # one answer is searched for many entries


def score(task: Task, example: Example, answer: str, explain: bool) -> Score:
    text = citations.clean(answer)
    grade = _list if task.id in LISTS else _verdict if task.id in VERDICTS else _case
    return replace(grade(task, example, text, citations.find(text), explain), depends_on=(SCORER,))


def revealed_keys(example: Example) -> set[Key]:
    """What a question of cat2 gives away. Repeating it is neither right nor wrong."""
    if example.task != "cat2":
        return set()
    given = {citation.key for citation in citations.find(citations.clean(example.question))}
    return given - {citation.key for citation in golds.authorities(example.gold).cited}


def _list(task: Task, example: Example, text: str, found: Sequence[Citation], explain: bool) -> Score:
    gold, revealed = golds.authorities(example.gold), revealed_keys(example)
    given = {citation.key: citation.text for citation in found if citation.key not in revealed}
    whole = [finding for entry in gold.unparsed if (finding := _whole_string(entry, text))]
    right = sum(citation.key in given for citation in gold.cited) + len(whole)
    overlap = Overlap(right, len(given) + len(whole), len(gold.cited) + len(gold.unparsed))
    only_names = not (found or whole) and bool(names.find(text))
    notes = [message("citation.note.names_only")] if only_names else []
    findings: list[Finding] = []
    if explain:
        marker, matched = Marker(gold.cited, given), {finding.gold for finding in whole}
        findings = [
            Finding("read", c.text, "", "revealed", c.start, c.end) if c.key in revealed else marker.mark(c)
            for c in found
        ]
        findings += whole + feedback.missed(c.text for c in gold.cited if c.key not in given)
        findings += feedback.missed(entry for entry in gold.unparsed if entry not in matched)
        notes += feedback.absence_notes(findings)
        if any(len(group) > 1 for group in citations.parallel_groups(text, found)):
            notes.append(message("citation.note.parallel"))
    read = [*given.values(), *(finding.given for finding in whole)]
    answered = bool(found or whole or only_names)
    shown = feedback.evidence(text, findings)
    return feedback.list_score(task, overlap, answered, read, shown, notes, gold.unparsed_count)


def _case(task: Task, example: Example, text: str, found: Sequence[Citation], explain: bool) -> Score:
    gold = golds.case(example.gold)
    findings = _marked(gold, text, found)
    if any(finding.mark == "hit" for finding in findings):
        step = "same_case"
    else:
        named = _named(gold, text, needs_year=True)
        slight = any(finding.remark == "name_and_year" for finding in named)
        step = "slight_difference" if slight else "other_case" if found or named else "no_case"
        findings += named + _missed(gold)
    read = list(dict.fromkeys(finding.given for finding in findings if finding.given))
    shown = feedback.evidence(text, findings) if explain else ()
    return feedback.ladder_score(task, step, read, shown, feedback.absence_notes(findings))


def _verdict(task: Task, example: Example, text: str, found: Sequence[Citation], explain: bool) -> Score:
    gold, verdict = golds.check(example), verdicts.read(text)
    notes = [message("citation.note.assumed_wrong")] if gold.assumed else []
    findings: list[Finding] = []
    if not gold.stands:
        findings = _marked(gold.right, text, found)
        if task.id == "cat4-2":
            findings += [f for f in _named(gold.right, text, needs_year=False) if f.mark == "hit"]
        elif whole := _uncut(gold.right, found, example.question):
            findings = [whole, *(finding for finding in findings if finding.start != whole.start)]
            notes.append(message("citation.note.cut_gold"))
    corrected = any(finding.mark == "hit" for finding in findings)
    step = feedback.verdict_step(gold.stands, verdict and verdict.confirms, corrected)
    if gold.stands and explain:
        marker = Marker(gold.right.cited or citations.find(citations.clean(example.question)))
        findings = list(map(marker.mark, found))
    elif not gold.stands and not corrected:
        findings += _missed(gold.right)
    read = {"confirms": verdict and verdict.confirms, "citations": [citation.text for citation in found]}
    spans = [Span(verdict.start, verdict.end, "read")] if verdict else []
    shown = feedback.evidence(text, findings, spans) if explain else ()
    return feedback.ladder_score(task, step, read, shown, notes + feedback.absence_notes(findings))


def _marked(gold: golds.Case, text: str, found: Sequence[Citation]) -> list[Finding]:
    whole = _whole_string(gold.unparsed, text)
    return [*map(Marker(gold.cited).mark, found), *([whole] if whole else [])]


def _missed(gold: golds.Case) -> list[Finding]:
    return feedback.missed([citation.text for citation in gold.cited] or [gold.unparsed or gold.name])


def _named(gold: golds.Case, text: str, needs_year: bool) -> list[Finding]:
    found = names.find(text)
    caption = None
    if whole := _whole_string(gold.name, text):  # a full caption may hold several names, and other words
        caption = names.CaseName(whole.start, whole.end, ())
        found = sorted([caption, *(one for one in found if one.end <= whole.start or one.start >= whole.end)])
    findings = []
    for position, name in enumerate(found):
        given, place = text[name.start : name.end], (name.start, name.end)
        limit = found[position + 1].start if position + 1 < len(found) else len(text)
        if name is not caption and not names.fits(name, gold.name):
            findings.append(Finding("extra", given, "", "absent", *place))
        elif not needs_year:
            findings.append(Finding("hit", given, gold.name, "name", *place))
        else:
            dated = not gold.year or names.year_of(text, name, limit) == gold.year
            findings.append(Finding("near", given, gold.name, "name_and_year" if dated else "year", *place))
    return findings


def _whole_string(entry: str, text: str) -> Finding | None:
    """Whatever its case, spacing and punctuation, but never as a part of a longer word or number."""
    pieces = re.findall(r"[^\W\d_]+|\d+", entry)
    if not pieces or citations.squash(entry) not in _squashed(text):
        return None
    pattern = r"[\W_]{0,8}".join(rf"(?<!\d){p}(?!\d)" if p.isdecimal() else p for p in pieces)
    match = re.search(rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])", text, re.IGNORECASE)
    return Finding("hit", match[0], entry, "matched", *match.span()) if match else None


def _uncut(gold: golds.Case, found: Sequence[Citation], question: str) -> Finding | None:
    """The benchmark cuts "250 So. 3d 1" to "250 So. 3". The lost page still stands in the question."""
    pages, by_volume = set(re.findall(r"\d(?:d|th)\s+(\d+)", question)), defaultdict(list)
    for place, citation in enumerate(found):
        if not question or citation.key.page in pages:
            by_volume[citation.key.volume, citation.key.reporter].append(place)
    for cut in gold.cited:
        volume, reporter, series = cut.key
        places = [place for end in ("d", "th") for place in by_volume[volume, f"{reporter}{series}{end}"]]
        if places:
            citation = found[min(places)]
            return Finding("hit", citation.text, cut.text, "matched", citation.start, citation.end)
    return None
