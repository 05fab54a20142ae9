"""From what a source states to a draft: a teacher's edits are applied, and every question is checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lawbench_core.data import rubric_format
from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing import items, key_points
from lawbench_core.importing.draft import Draft, Edits, Problem, Question, Reading, Source
from lawbench_core.importing.options import doubled
from lawbench_core.importing.terms import differ, points_in
from lawbench_core.schema import Bilingual, Example, ItemId, Message, Task
from lawbench_core.wording import message


def draft_of(reading: Reading, source: Source, edits: Edits) -> Draft:
    usual = items.task_named(source.task) if source.task else None
    first: dict[tuple[str, ...], Question] = {}
    for question in reading.questions:
        try:
            _edit(question, edits, source)
            question.item = _item(question, source, usual, reading.format != "sheet")
            if told := edits.explanations.get(question.id):
                question.item = replace(question.item, explanation=Bilingual(told, told))
            _check_repeats(question, question.item, first, reading)
        except InputError as error:
            question.item = None
            problem = Problem(question.place, error.message, tuple(question.lines), question.id)
            reading.problems.append(problem)
    _check_claims(reading, edits)
    reading.notes += _unweighed(reading.questions)
    for question in reading.questions:
        if reading.format == "paper" and not (question.id in edits.points or question.id in edits.keys):
            question.cautions += _unsummed(question)
        if letters := doubled(question.options):
            question.cautions.append(message("questions.row.doubled", letters=", ".join(letters)))
        for cause in question.cautions if question.item else ():
            reading.problems.append(Problem(question.place, cause, tuple(question.lines)))
    order = {line.id: at for at, line in enumerate(reading.lines)}
    reading.problems.sort(key=lambda one: order.get(one.question or "".join(one.lines[:1]), 0))
    pack = Pack(source.name, f"imported from {source.file}", _in_cases(reading.questions, source.name))
    return Draft(**vars(reading), source=source, edits=edits, pack=pack)


def _edit(question: Question, edits: Edits, source: Source) -> None:
    """An edit settles the doubts about what it sets."""
    if question.partial_credit is None:
        question.partial_credit = source.partial_credit
    if kind := edits.kinds.get(question.id):
        question.kind, question.task, question.partial_credit = kind, "", False
        question.credit = question.credit if kind == "partial" and "不" not in question.credit[:4] else ""
        question.doubts.pop("kind", None)
    if key := edits.keys.get(question.id, "").strip():
        question.keys, question.key_points, question.cross_check = [key], "", False
        question.doubts.pop("key", None)
    if points := edits.points.get(question.id):
        question.points = points_in(points)
        question.doubts.pop("points", None)
    if question.whole and not (kind or key):
        question.stem, question.keys = question.stem or question.whole.question, []


def _item(question: Question, source: Source, usual: Task | None, prose: bool) -> Example:
    for doubt in question.doubts.values():
        raise InputError(doubt.key, **doubt.values)
    if not (whole := question.whole):
        return items.item_of(question, source.name, usual, prose=prose)
    if question.keys:
        made = items.item_of(question, source.name, usual, prose=prose)
        if made.task != whole.task:
            whole = replace(whole, task=made.task, instruction=made.instruction, too_few=None)
        whole = replace(whole, question=made.question, gold=made.gold)
    if whole.too_few and whole.too_few.points >= (question.points or whole.points):
        raise InputError("questions.paper.credit", rule=f"{whole.too_few.points:g}")
    name = str(ItemId(source.name, whole.task, whole.item.own))
    return replace(whole, id=name, points=question.points or whole.points)


def _check_repeats(
    question: Question, item: Example, first: dict[tuple[str, ...], Question], reading: Reading
) -> None:
    """A question that stands twice is kept once, unless its keys differ."""
    other = first.setdefault((item.task, item.question), question)
    if other is not question and not question.whole:
        if other.item and (other.item.gold, other.item.points) != (item.gold, item.points):
            cause = message("questions.row.same_question", other=question.place)
            reading.problems.append(Problem(other.place, cause, (*other.lines, question.id), other.id))
            other.item = None
        if not other.item:
            raise InputError("questions.row.same_question", other=other.place)
        cause = message("questions.note.repeated", other=other.place)
        reading.notes.append(Problem(question.place, cause, (question.id,)))
        question.item = None
    elif (other := first.setdefault((item.id,), question)) is not question:
        raise InputError("questions.row.same_id", other=other.place)


def _check_claims(reading: Reading, edits: Edits) -> None:
    worth = {one.id: one.item.points if one.item else one.points or 1 for one in reading.questions}
    for claim in reading.claims:
        found = round(sum(worth.get(question, 0) for question in claim.questions), 2)
        if claim.total is None:
            holds = any(question in edits.points for question in claim.questions)
        else:
            holds = abs(found - claim.total) <= 0.01 * len(claim.questions)
        if not holds:
            cause = replace(claim.problem.cause, values={**claim.problem.cause.values, "found": found})
            (reading.notes if claim.mild else reading.problems).append(replace(claim.problem, cause=cause))


def _unweighed(questions: Sequence[Question]) -> Iterator[Problem]:
    blank = [
        one for one in questions if one.item and one.item.points == 1 and one.points is None and not one.whole
    ]
    if blank and any(one.points for one in questions):
        rows = excerpt(", ".join(str(one.place.values["number"]) for one in blank[:30]))
        yield Problem(None, message("questions.note.one_point", rows=rows), tuple(one.id for one in blank))


def _unsummed(question: Question) -> Iterator[Message]:
    """Key points that state more or less than their question is worth were perhaps cut wrongly."""
    if (item := question.item) and item.task == items.TASKS["short_answer"] and question.points:
        said = "\n".join((*question.keys, question.key_points, question.marking))
        found = key_points.stated_total(question.key_points or question.keys[0])
        found = found or (key_points.each_worth(said) and rubric_format.parse(item.gold).positive_points)
        if found and differ(found, item.points):
            yield message("questions.paper.key_total", stated=item.points, found=found)
        elif rule := key_points.asks_for_some(said):
            yield message("questions.paper.some_points", rule=rule)


def _in_cases(questions: Sequence[Question], pack: str) -> tuple[Example, ...]:
    kept = [(question, question.item) for question in questions if question.item]
    sizes, parts = Counter(question.case for question, _ in kept), Counter[str]()
    for question, item in kept:
        if question.case:
            parts[question.case] += 1
            part = parts[question.case] if sizes[question.case] > 1 else 0
            question.item = replace(item, case=f"{pack}:{question.case}", part=part)
    return tuple(question.item for question in questions if question.item)
