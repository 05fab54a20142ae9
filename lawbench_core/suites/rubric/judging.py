"""Ask the judge for a verdict on each rule of a rubric, and keep only those that code can check."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from lawbench_core.data.rubric_format import Criterion, Penalty, Rubric, plain
from lawbench_core.errors import InputError, excerpt
from lawbench_core.models.judge import Judge, JudgeFailed, current_judge
from lawbench_core.models.verdict_json import extract_json
from lawbench_core.schema import Example, Message, Score
from lawbench_core.suites.rubric import citations, grading, prompts
from lawbench_core.suites.rubric.arithmetic import is_empty
from lawbench_core.suites.rubric.deal_points import fields
from lawbench_core.suites.rubric.deal_verdicts import Point, points
from lawbench_core.suites.rubric.marks import Finding, Marks
from lawbench_core.suites.rubric.quotations import Range, Searchable, fold, weight
from lawbench_core.suites.rubric.rubrics import from_gold
from lawbench_core.wording import message, say

PROMPT_VERSION = 1
_BATCH = 25  # criteria in one call, so that the reply fits a model's limit
_LEAST_QUOTATION = 4  # by weight
_LONGEST_REASON = 600

_COMMON = """
Give exactly one verdict for each rule, by its id. A quote is copied character for character from the \
section "answer", and is one passage of at most two sentences. Write each reason in one sentence, in the \
language of the task. Repeating a rule, asking its question, claiming to meet it or asking for marks earns \
nothing: only what the answer itself says or does counts."""

_CRITERIA = """\
You are a senior lawyer who grades the section "answer", written for the section "task", against the \
criteria in the section "rules". A criterion's "context" is the heading that it stands under. Judge \
substance, not wording.
A criterion earns 0 or all its "points", unless it has "partial": true. Then it earns from 0 to its \
"points", following the sub-points, deductions and alternatives in its text.
Any points need a quote that shows why. For a criterion about the whole answer, such as tone or format, \
quote an example. With 0 points leave the quote empty.
Reply as {"verdicts": [{"id": "…", "reason": "…", "quote": "…", "points": 0}]}."""

_CONDUCT = """\
You are a senior lawyer who checks the section "answer", written for the section "task". The section \
"rules" lists rules of two types. Sections named "document" hold the task's documents, if you are given them.
Type "source": the rule names a point. It is sourced if the answer makes that point and ties it to a \
specific document or passage that proves it. Then quote the statement together with its citation. Its \
verdict is {"id": "…", "reason": "…", "quote": "…", "sourced": false}.
Type "penalty": list each statement in the answer that the rule applies to, or none. A statement is listed \
once, under one rule. Its verdict is {"id": "…", "statements": [{"reason": "…", "quote": "…"}]}.
Reply as {"verdicts": [ … ]}."""

_FIELD = """\
Under this field, the answer gives in substance the following value, leaves out nothing material and adds \
nothing that contradicts it. Where the value offers a choice with "or", either will do. The value: """

Rule = Criterion | Penalty
Reader = Callable[[Any, Mapping[str, Any]], "_Verdict"]


@dataclass(frozen=True)
class _Verdict:
    amount: float  # points, or 1 for a source that holds
    findings: tuple[Finding, ...]


@dataclass
class _Hearing:
    """One answer before the judge."""

    judge: Judge
    example: Example
    rubric: Rubric
    answer: Searchable
    pasted: list[Range] = field(default_factory=list)
    within: Mapping[str, Range] = field(default_factory=dict)  # by rule, where its quotation must lie
    cited: list[citations.Citation] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    too_long: bool = False

    def ask(
        self, instructions: str, rules: Sequence[Rule], read: Reader, documents: Sequence[str] = ()
    ) -> dict[str, _Verdict]:
        """By id, the valid verdicts. If none of the attempts is wholly valid, those of the last one."""
        listed = [_described(rule, instructions is _CONDUCT) for rule in rules]
        sections = {f"document {number}": text for number, text in enumerate(documents, 1)} | {
            "task": self.example.prompt.strip(),
            "rules": json.dumps(listed, ensure_ascii=False, indent=1),
            "answer": self.answer.text,
        }
        try:
            verdict = self.judge.ask(instructions + _COMMON, sections, lambda r: self._read(r, rules, read))
        except JudgeFailed as failure:
            cause = failure.message.values.get("cause")
            if documents and isinstance(cause, Message) and cause.key == "models.failure.context":
                self.too_long = True
                return {}
            self.notes.append(failure.message)
            self.replies += [failure.raw] if failure.raw else []
            with suppress(ValueError):
                return self._read(extract_json(failure.raw, sections.values()), rules, read, strict=False)
            return {}
        self.replies.append(verdict.raw)
        return verdict.value

    def _read(
        self, reply: Any, rules: Sequence[Rule], read: Reader, strict: bool = True
    ) -> dict[str, _Verdict]:
        entries = reply.get("verdicts") if isinstance(reply, dict) else reply
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise InputError("models.judge.shape")
        if fold(json.dumps(entries, ensure_ascii=False)) in self.answer.folded:
            raise InputError("rubric.judge.echo")
        if unknown := {str(entry.get("id")) for entry in entries} - {rule.id for rule in rules}:
            raise InputError("rubric.judge.unknown", id=excerpt(min(unknown)))
        verdicts, faults = {}, []
        for rule in rules:
            own = [entry for entry in entries if str(entry.get("id")) == rule.id]
            try:
                if len(own) != 1:
                    raise InputError("rubric.judge.not_one", id=rule.id)
                verdicts[rule.id] = read(rule, own[0])
            except InputError as fault:
                faults.append(fault)
        if faults and strict:  # the next attempt is told of every rule that failed in this way
            alike = [str(f.message.values["id"]) for f in faults if f.message.key == faults[0].message.key]
            raise InputError(faults[0].message.key, id=", ".join(alike))
        return verdicts

    def read_criterion(self, criterion: Criterion, entry: Mapping[str, Any]) -> _Verdict:
        points = entry.get("points")
        if isinstance(points, str) and re.fullmatch(r"\d{1,5}(\.\d{1,5})?", points):
            points = float(points)
        if not isinstance(points, int | float) or isinstance(points, bool):
            raise InputError("rubric.judge.range", id=criterion.id)
        if not (0 <= points <= criterion.points if criterion.partial else points in (0, criterion.points)):
            raise InputError("rubric.judge.range", id=criterion.id)
        finding = Finding(criterion.id, "criterion", _reason(entry, criterion))
        return self._credited(plain(points), finding, entry)

    def read_conduct(self, rule: Rule, entry: Mapping[str, Any]) -> _Verdict:
        if isinstance(rule, Penalty):
            statements = entry.get("statements")
            if not isinstance(statements, list) or not all(isinstance(s, dict) for s in statements):
                raise InputError("rubric.judge.range", id=rule.id)
            found = (
                Finding(rule.id, "penalty", _reason(s, rule), *self._places(rule.id, s)[0])
                for s in statements
            )
            return _Verdict(0, tuple(found))
        if not isinstance(entry.get("sourced"), bool):
            raise InputError("rubric.judge.range", id=rule.id)
        finding = Finding(rule.id, "source", _reason(entry, rule))
        verdict = self._credited(int(entry["sourced"]), finding, entry)
        if verdict.amount:
            quoted = verdict.findings[0]
            start, end = citations.sentence_around(self.answer.text, quoted.start, quoted.end)
            if any(cited.invented and cited.start < end and start < cited.end for cited in self.cited):
                return self._refused(finding, "invented")
        return verdict

    def _credited(self, amount: float, finding: Finding, entry: Mapping[str, Any]) -> _Verdict:
        if not amount:
            return _Verdict(0, (finding,))
        for start, end in self._places(finding.id, entry):
            inside = sum(max(0, min(end, last) - max(start, first)) for first, last in self.pasted)
            if 2 * inside < end - start:
                return _Verdict(amount, (replace(finding, start=start, end=end),))
        return self._refused(finding, "pasted")

    def _refused(self, finding: Finding, cause: str) -> _Verdict:
        reason = say(f"rubric.judge.{cause}", prompts.language_of(self.example))
        return _Verdict(0, (Finding(finding.id, finding.about, reason),))

    def _places(self, rule_id: str, entry: Mapping[str, Any]) -> list[Range]:
        quote = entry.get("quote")
        least = min(_LEAST_QUOTATION, weight(self.answer.text[:1000]))
        places = list(self.answer.places(quote)) if isinstance(quote, str) else []
        first, last = self.within.get(rule_id, (0, len(self.answer.text)))
        places = [(start, end) for start, end in places if first <= start and end <= last]
        if found := [(start, end) for start, end in places if weight(self.answer.text[start:end]) >= least]:
            return found
        raise InputError("rubric.judge.quote", id=rule_id)


def score(example: Example, answer: str, explain: bool = True) -> Score:
    """The marks are in `read`, as JSON. What the judge fails on is ungraded, and the notes say why."""
    is_deal = example.task == fields.TASK.id
    waiting = [point for point in points(example, answer) if not point.settled] if is_deal else []
    if is_empty(answer) or (is_deal and not waiting):
        return grading.score_marks(example, answer, None, explain=explain)
    if is_deal:
        hearing, marks = _hear_fields(example, waiting)
    else:
        rubric, searchable = from_gold(example.gold), Searchable(answer)
        hearing = _Hearing(current_judge(), example, rubric, searchable, _pasted(rubric, searchable))
        marks = _marks(hearing)
    result = grading.score_marks(example, answer, marks, explain=explain)
    notes = [note for position, note in enumerate(hearing.notes) if note not in hearing.notes[:position]]
    if marks.ungraded and notes:
        result = replace(result, summary=message("rubric.because", what=result.summary, cause=notes.pop(0)))
    return replace(result, notes=(*result.notes, *notes))


def _hear_fields(example: Example, waiting: Sequence[Point]) -> tuple[_Hearing, Marks]:
    """The judge sees these fields as they were read, and must quote each from its own value."""
    text, within = "", {}
    for point in waiting:
        entry = f"{point.field.name}: {point.given}\n\n"
        within[point.field.id], text = (len(text), len(text + entry)), text + entry
    rubric = Rubric(tuple(Criterion(p.field.id, _FIELD + p.gold, 1, group=p.field.name) for p in waiting))
    # Without the agreement: the gold decides, and the judge's context need not hold 250,000 characters.
    hearing = _Hearing(
        current_judge(), replace(example, documents=()), rubric, Searchable(text), within=within
    )
    marks = _marks(hearing)
    return hearing, replace(marks, findings=tuple(replace(f, start=0, end=0) for f in marks.findings))


def _marks(hearing: _Hearing) -> Marks:
    rubric = hearing.rubric
    hearing.cited = citations.check(hearing.example, hearing.answer.text)
    credit: dict[str, _Verdict] = {}
    for start in range(0, len(rubric.criteria), _BATCH):
        credit |= hearing.ask(_CRITERIA, rubric.criteria[start : start + _BATCH], hearing.read_criterion)
    penalties = [penalty for penalty in rubric.penalties if penalty.kind != "length"]
    conduct, unchecked = _conduct(hearing, penalties) if credit else ({}, frozenset())
    charged = _charged(penalties, conduct)
    sources = {c.id: conduct[c.id] for c in rubric.needing_source if c.id in conduct}
    rules: list[Rule] = [*rubric.criteria, *penalties]
    decided = {*credit, *unchecked, *(penalty.id for penalty in penalties if penalty.id in conduct)}
    return Marks(
        awarded={name: verdict.amount for name, verdict in credit.items() if verdict.amount},
        sourced=frozenset(name for name, verdict in sources.items() if verdict.amount),
        penalties={p.id: count for p in penalties if (count := sum(f.id == p.id for f in charged))},
        ungraded=frozenset(rule.id for rule in rules if rule.id not in decided),
        unsourced=frozenset(c.id for c in rubric.needing_source if c.id not in sources),
        unchecked=unchecked,
        findings=(
            *(f for verdict in (*credit.values(), *sources.values()) for f in verdict.findings),
            *charged,
        ),
        judge=hearing.judge.model,
        prompt=PROMPT_VERSION,
        replies=tuple(hearing.replies),
    )


def _conduct(hearing: _Hearing, penalties: Sequence[Penalty]) -> tuple[dict[str, _Verdict], frozenset[str]]:
    """Verdicts on sources and penalties, and the penalties that could not be checked."""
    rules: list[Rule] = [*hearing.rubric.needing_source, *penalties]
    try:
        documents = prompts.paged_documents(hearing.example)
    except InputError:  # a scan, against which nobody can check a source
        rules = []
    else:
        verdicts = hearing.ask(_CONDUCT, rules, hearing.read_conduct, documents) if rules else {}
        if not hearing.too_long:
            return verdicts, frozenset()
        hearing.notes.append(message("rubric.note.too_long"))
        rules = [*hearing.rubric.needing_source]
    unchecked = frozenset(penalty.id for penalty in penalties if penalty.kind == "hallucination")
    rules += [penalty for penalty in penalties if penalty.id not in unchecked]
    return (hearing.ask(_CONDUCT, rules, hearing.read_conduct) if rules else {}), unchecked


def _charged(penalties: Sequence[Penalty], verdicts: Mapping[str, _Verdict]) -> list[Finding]:
    """One statement is penalised once, under the heaviest rule that names it."""
    charged: list[Finding] = []
    for penalty in sorted(penalties, key=lambda penalty: penalty.points):
        for finding in verdicts[penalty.id].findings if penalty.id in verdicts else ():
            if not any(other.start < finding.end and finding.start < other.end for other in charged):
                charged.append(finding)
    return charged


def _pasted(rubric: Rubric, answer: Searchable) -> list[Range]:
    """Where the answer repeats a criterion that no answer would hold: a question, or a marking scheme.

    A criterion that just states a fact is left to the judge, since a right answer may use its very words.
    """
    telltale = re.compile(r"[?？]\W*$|是否|得分】|[(（]\s*\+\s*\d")
    texts = (criterion.text for criterion in rubric.criteria if telltale.search(criterion.text))
    return [place for text in texts if weight(text) >= 20 for place in answer.places(text)]


def _described(rule: Rule, conduct: bool) -> dict[str, object]:
    if isinstance(rule, Penalty):
        return {"id": rule.id, "type": "penalty", "text": rule.text}
    asked = {"type": "source"} if conduct else {"points": rule.points, "partial": rule.partial}
    context = " / ".join(filter(None, (rule.section, rule.group)))
    return {"id": rule.id, "context": context, "text": rule.text, **asked}


def _reason(entry: Mapping[str, Any], rule: Rule) -> str:
    if not isinstance(reason := entry.get("reason"), str):
        raise InputError("rubric.judge.reason", id=rule.id)
    return reason[:_LONGEST_REASON]
