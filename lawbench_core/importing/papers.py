"""A paper's questions, weighed and checked against what the paper says of itself."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise

from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing import key_points, keys, pieces, roles, statements
from lawbench_core.importing.assembly import Assembly, Block
from lawbench_core.importing.draft import MAX_QUESTIONS, Claim, Edits, Line, Piece, Problem, Question, Reading
from lawbench_core.importing.headings import Section
from lawbench_core.importing.roles.position import LOOSE_NUMBER
from lawbench_core.importing.terms import AMOUNT, CLOSED, differ
from lawbench_core.wording import message

MAX_LINES = 100_000
_BLANK = re.compile(r"[_＿]{2,}|[(（]\s*[)）]")
_FULL_MARKS = re.compile(rf"(?:满分|总分)[为是:：]? ?({AMOUNT}) ?分")


def is_paper(text: str) -> bool:
    return any(piece.shape in ("key", "entry", "run") for piece in pieces.cut(text[:20_000]))


def read(text: str, file: str, edits: Edits) -> Reading:
    if text.count("\n") + text.count("\f") > MAX_LINES or text.count("\r") > MAX_LINES:
        raise InputError("questions.paper.too_many_lines", file=file, limit=MAX_LINES)
    cut = pieces.cut(text)
    lines = roles.label(cut, edits)
    assembly = Assembly(file, cut, lines)
    if len(assembly.blocks) > MAX_QUESTIONS:
        raise InputError("organiser.sheet.count", file=file, count=len(assembly.blocks), limit=MAX_QUESTIONS)
    reading = Reading("paper", lines, [], assembly.problems)
    found: dict[Block, list[Question]] = {}
    for _, group in groupby(assembly.blocks, key=lambda block: id(block.section)):
        own = {block: statements.questions_of(block, assembly.place(block.first)) for block in group}
        _weigh(own, assembly, reading)
        _check_section(own, assembly, reading)
        found |= own
    _name(found, lines)
    reading.questions = [question for questions in found.values() for question in questions]
    _check_numbers(assembly)
    _check_footnotes(cut, lines, assembly)
    _account(cut, assembly, reading)
    return reading


def _is_closed(question: Question) -> bool:
    by_form = question.kind != "short_answer" and any(map(keys.verdict, question.keys))
    return bool(question.options) or question.kind in CLOSED or by_form


def _weigh(found: dict[Block, list[Question]], assembly: Assembly, reading: Reading) -> None:
    """Points come from the question, then its heading, then its key, then what is left of a total."""
    section = next(iter(found)).section
    worths: dict[Block, float | None] = {}
    for block, questions in found.items():
        each = _each(block, questions, len(found))
        if len(questions) == 1:
            worths[block] = questions[0].points or each or _stated_in_key(questions[0])
            if each and differ(each, worths[block] or 0):
                cause = message("questions.note.own_points", points=worths[block], each=each)
                reading.notes.append(Problem(questions[0].place, cause, (questions[0].id,)))
            continue
        for question in questions:
            own = each if section.kind in CLOSED else None
            question.points = question.points or own or _stated_in_key(question)
        stated = [question.points for question in questions if question.points]
        worths[block] = statements.stated_points(block) or (None if section.kind in CLOSED else each)
        if not worths[block] and len(stated) == len(questions):
            worths[block] = sum(stated)
    unweighed = [block for block, worth in worths.items() if not worth]
    left = (section.total or 0) - sum(filter(None, worths.values()))
    if unweighed and left > 0 and not section.optional:
        closed = all(_is_closed(question) for block in unweighed for question in found[block])
        shares = {block: len(found[block]) if closed else 1 for block in unweighed}
        share = left / sum(shares.values())
        worths |= {block: round(share * count, 2) for block, count in shares.items()}
        if len(unweighed) > 1:
            shared = assembly.problem(section.lines[:1], "shared", points=left, count=sum(shares.values()))
            claim = Claim(shared, [question.id for block in unweighed for question in found[block]])
            reading.claims.append(claim) if share % 0.25 else reading.notes.append(shared)
    for block, worth in worths.items():
        if worth:
            found[block] = _spread(block, found[block], worth, reading)
        elif section.has_figure:  # a figure that was not understood is no reason for 1
            _doubt_points(found[block], section)


def _doubt_points(questions: Iterable[Question], section: Section) -> None:
    """Of those that state none themselves."""
    for question in questions:
        if not question.points:
            question.doubts["points"] = message(
                "questions.paper.unclear_points", heading=excerpt(section.text)
            )


def _each(block: Block, questions: Sequence[Question], count: int) -> float | None:
    """What the heading gives each question, in the paper or in its key."""
    section = block.section
    if section.per_blank and (blanks := len(_BLANK.findall(questions[0].stem))):
        return section.per_blank * blanks
    if section.per_blank:
        _doubt_points(questions[:1], section)
    said = {points for own in (section, section.in_key) if own for points in own.points_of(block.number)}
    # Under one case's facts, 每题10分 may mean each case or each question.
    counted = section.count == count or any(not differ(section.total or 0, each * count) for each in said)
    on_facts = block.facts and section.kind == "case" and not counted
    if len(said) > 1 or (said and on_facts):
        _doubt_points((one for one in questions if len(said) > 1 or not _is_closed(one)), section)
    return next(iter(said)) if len(said) == 1 and not (on_facts and questions[0].points) else None


def _stated_in_key(question: Question) -> float | None:
    """Nothing, if words with no points of their own follow the last figure."""
    answer = key_points.without_rules(question.key_points or "".join(question.keys[:1]))[0]
    return key_points.stated_total(answer) if key_points.ends_in_points(answer) else None


def _spread(block: Block, questions: list[Question], worth: float, reading: Reading) -> list[Question]:
    """A case's points, over its sub-questions."""
    if len(questions) == 1:
        questions[0].points = worth
        return questions
    unweighed = [question for question in questions if not question.points]
    left = worth - sum(question.points or 0 for question in questions)
    first, ids = questions[0], [question.id for question in questions]
    if len(unweighed) > 1 and block.keys and not any(map(_is_closed, questions)):
        # Nothing says what each is worth, so they stay one question.
        return _spread(block, [statements.whole(block, first.place)], worth, reading)
    for question in unweighed if left > 0 else ():
        question.points = round(left / len(unweighed), 2)
    if len(unweighed) > 1 and left > 0:
        cause = message("questions.paper.shared", points=left, count=len(unweighed))
        if all(map(_is_closed, unweighed)):
            reading.notes.append(Problem(first.place, cause, (first.id,)))
        else:
            reading.claims.append(Claim(Problem(first.place, cause, (first.id,)), ids))
    else:
        cause = message("questions.paper.case_total", stated=worth)
        reading.claims.append(Claim(Problem(first.place, cause, (block.first.id,)), ids, worth))
    return questions


def _check_section(found: Mapping[Block, list[Question]], assembly: Assembly, reading: Reading) -> None:
    section: Section = next(iter(found)).section
    ids = [question.id for questions in found.values() for question in questions]
    if section.total and not section.optional:
        where = assembly.problem(section.lines, "total", heading=section.title, stated=section.total)
        reading.claims.append(Claim(where, ids, section.total))
    cases = len({id(block.facts) for block in found})
    if section.count and section.count not in (len(found), len(ids), cases):
        assembly.complain(
            section.lines, "count", heading=section.title, stated=section.count, found=len(found)
        )
    numbers = sorted(block.number for block in found)
    if section.numbers and numbers[0]:
        stated, seen = (f"{own[0]}–{own[-1]}" for own in (section.numbers, numbers))
        if stated != seen:
            assembly.complain(section.lines, "range", heading=section.title, stated=stated, found=seen)


def _name(found: Mapping[Block, list[Question]], lines: Sequence[Line]) -> None:
    """Questions keep the paper's numbers, unless those begin again. A list in a stem is no sub-question."""
    numbered = len({block.number for block in found} - {0}) == len(found)
    listed = set()
    for position, (block, questions) in enumerate(found.items(), 1):
        number = block.number if numbered else position
        for part, question in enumerate(questions, 1):
            question.number = f"{number}.{part}" if len(questions) > 1 else str(number)
        if len(questions) == 1:
            listed |= {part.first.id for part in block.parts}
    for line in lines if listed else ():
        if line.id in listed and line.basis != "teacher":
            line.role = "stem"


def _check_numbers(assembly: Assembly) -> None:
    """A missing number may be a question that the one before it has swallowed."""
    blocks = [block for block in assembly.blocks if block.number and block.first.shape != "id"]
    steps = [(before, after) for before, after in pairwise(blocks) if after.number != 1]
    if 2 * sum(after.number == before.number + 1 for before, after in steps) < len(steps) and len(steps) > 4:
        return  # they are a bank's ids
    near = {(id(block.section), id(block.facts), block.number) for block in blocks}
    for before, after in steps:
        is_missing = (id(after.section), id(after.facts), after.number - 1) not in near
        new_case = after.facts and after.facts is not before.facts
        if after.number > before.number + 1 and is_missing and not new_case:
            assembly.complain([after.first, before.first], "gap", before=before.number, after=after.number)


def _check_footnotes(cut: Sequence[Piece], lines: Sequence[Line], assembly: Assembly) -> None:
    """Copied text shows no small type, but a footnote is a new line with a bare number at a page's foot."""
    for at, (above, piece) in enumerate(pairwise(cut), 1):
        joins = lines[at].basis == "context" and lines[at].role in ("facts", "stem", "option")
        numbered = (
            joins and not above.full and re.match(r"\d{1,2} ", piece.text) and LOOSE_NUMBER.match(piece.text)
        )
        if numbered and any(below.shape == "noise" for below in cut[at + 1 : at + 5]):
            assembly.complain([piece], "maybe_footnote", text=excerpt(piece.text, 30))


def _account(cut: Sequence[Piece], assembly: Assembly, reading: Reading) -> None:
    """Name every line whose role is a guess, and every line of text that was left out."""
    pairs = list(zip(cut, reading.lines, strict=True))
    above: list[Piece] = []  # the line that a guessed one may go on from
    for (role, guessed), group in groupby(pairs, key=lambda pair: (pair[1].role, pair[1].basis == "guess")):
        own = [piece for piece, _ in group]
        if not guessed:
            above = above if role == "noise" else own[-1:]
        else:
            named = message(f"questions.role.{role}")
            assembly.complain(own + above, "guess", text=excerpt(own[0].text, 30), role=named)
    cases = {id(block.facts): block.facts for block in assembly.blocks}
    told = {
        piece.id for own in (*cases.values(), *(block.stem for block in assembly.blocks)) for piece in own
    }
    if lone := [piece for piece, line in pairs if line.role == "facts" and piece.id not in told]:
        assembly.complain(lone, "stray", text=excerpt(lone[0].text))
    left_out = [piece for piece, line in pairs if line.role == "noise" and line.basis in ("context", "model")]
    if left_out:
        numbers = excerpt(", ".join(dict.fromkeys(str(piece.line) for piece in left_out)))
        cause = message("questions.paper.unread", lines=numbers)
        reading.notes.append(Problem(None, cause, tuple(piece.id for piece in left_out)))
    if labelled := tuple(line.id for line in reading.lines if line.basis == "model"):
        cause = message("questions.model.labelled", lines=excerpt(", ".join(labelled)))
        reading.notes.append(Problem(None, cause, labelled))
    for piece in left_out[:30]:
        if stated := _FULL_MARKS.search(piece.text):
            problem = assembly.problem([piece], "full_marks", stated=float(stated[1]))
            ids = [question.id for question in reading.questions]
            # A teacher often takes a part of a paper, so this matters only where points were not stated.
            weighed = all(question.points for question in reading.questions)
            reading.claims.append(Claim(problem, ids, float(stated[1]), weighed))
            break
