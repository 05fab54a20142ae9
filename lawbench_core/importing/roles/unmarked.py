"""The role of a line that no number, letter or label marks."""

import re

from lawbench_core.importing import headings, keys
from lawbench_core.importing.draft import Basis
from lawbench_core.importing.neighbours import width
from lawbench_core.importing.roles.numbering import leads
from lawbench_core.importing.roles.position import (
    ASKING,
    INSTRUCTION,
    LOOSE_NUMBER,
    SCOPE,
    Choice,
    Position,
    is_unclosed,
)

_CASE_NUMBER = re.compile(rf"\d+\t|[(（]{headings.NUMERAL}[)）]")


def role_unmarked(paper: Position, at: int) -> Choice:
    """A line with no mark that counts."""
    piece, own = paper.pieces[at], paper.open
    if not own:
        return _loose(paper, at)
    if paper.field == "stem" and own.has_key:
        return "key", "context"
    alone = not paper.before.rest[int(paper.field == "option") :].strip(".．、:：")
    alone |= paper.field == "option" and bool(re.search(r"\s[(（]?[B-K][.．、)）]$", paper.before.text[-5:]))
    if alone and paper.field != "stem" and not own.closed:
        return paper.field, "context"  # below a label or a letter that stands alone
    if re.fullmatch(r"\d{1,2}/\d{1,2}", piece.text) and not paper.before.full and paper.field != "stem":
        return "noise", "context"  # a page's number
    if piece.shape in ("plain", "remark") and not paper.in_key and not paper.before.full:
        if _begins_question(paper, at):
            return "question", "context"
        if basis := _begins_facts(paper, at):
            return "facts", basis
    if paper.field == "option":
        if piece.shape == "remark" and not piece.text[0].isalpha():  # 【考点】
            return "explanation", "context"
        wrapped = paper.before.full or (width(paper.before.text) >= 30 and not piece.gap)
        if wrapped or paper.before.shape == "plain":
            return "option", "context"
        if keys.is_closed(piece.text) and len(piece.text) < 12 and not own.has_key:
            return "key", "context"
        if paper.at(at + 1).n == 1 and paper.at(at + 1).shape == "number" and len(piece.text) < 30:
            return "heading", "context"
        return ("noise" if piece.gap else "option"), "guess"
    if paper.field == "key" and own.closed:
        if re.fullmatch(r"[\d.]+ ?分", piece.text):  # what a student earned, in a page copied from a quiz
            return "noise", "context"
        lost = not paper.in_key and piece.shape == "plain" and ASKING.search(piece.text)
        return ("key" if keys.is_letters(piece.text) else "explanation"), "guess" if lost else "context"
    return paper.field, "context"


def _begins_here(paper: Position, at: int) -> bool:
    """Whether the last paragraph of a stretch of plain lines begins here."""
    if (start := paper.ahead.last_start[at]) >= at:
        return start == at
    above_last = paper.pieces[at : min(paper.ahead.mark[at] - 1, at + 40)]
    return paper.has_ended or all(piece.full for piece in above_last)


def _begins_question(paper: Position, at: int) -> bool:
    own, place = paper.open, paper.ahead.mark[at]
    assert own
    loose = LOOSE_NUMBER.match(paper.pieces[at].text)
    if loose and own.number and int(loose[1]) == own.number + 1 and _is_whole(paper):
        return paper.ahead.asks(at) or not paper.keyed_inline
    if paper.field == "stem":
        return False
    if paper.ahead.opens_options(place) or paper.ahead.holds_options(at):
        asks = own.last_option > 0 or not own.closed
        asks &= paper.field != "explanation" or paper.ahead.key[at]
    else:
        asks = paper.at(place).shape == "key" and own.has_key
    return asks and _begins_here(paper, at)


def _is_whole(paper: Position) -> bool:
    return paper.field != "stem" or paper.before.text.endswith(tuple("。？?)）√×"))


def _begins_facts(paper: Position, at: int) -> Basis | None:
    own, piece, place = paper.open, paper.pieces[at], paper.ahead.mark[at]
    assert own
    if place - at > 60 or not leads(paper, at) or not _is_whole(paper):
        return None
    stretch = "".join(other.text for other in paper.pieces[at:place])
    following = paper.at(place)
    if SCOPE.search(stretch):
        begins = paper.has_ended or piece.gap or _begins_here(paper, at)
        return "context" if paper.ahead.last_start[at] <= at and begins else None
    if len(stretch) < 15 or not re.search("[。，.]", stretch):
        return None
    begins = paper.field == "stem" or _begins_here(paper, at)
    if following.shape == "sub":
        return "context" if (own.parts or own.has_key) and begins else None
    another = (piece.gap or following.n == 1) and (paper.has_facts or paper.kind == "case")
    if paper.has_ended and (another or _CASE_NUMBER.match(piece.text)):
        return "context"
    if following.n == 1 and paper.has_facts and begins:
        return "context"
    if paper.has_ended and paper.has_facts and paper.field == "key":
        return "guess"
    return "guess" if paper.field == "option" and (piece.gap or width(paper.before.text) < 30) else None


def _loose(paper: Position, at: int) -> Choice:
    """A plain line while no question is open."""
    piece, place = paper.pieces[at], paper.ahead.mark[at]
    following = paper.at(place)
    has_options = paper.ahead.opens_options(place) or paper.ahead.holds_options(at)
    asks = has_options or following.shape in ("key", "options")
    last = paper.ahead.last_start[at] <= at
    if paper.field == "heading" and (paper.before.full or is_unclosed(paper.before.text)):
        return "heading", "context"
    if paper.field == "heading" and INSTRUCTION.search(piece.text) and not (asks and place == at + 1):
        return ("facts" if SCOPE.search(piece.text) else "heading"), "context"
    loose = LOOSE_NUMBER.match(piece.text)
    if loose and int(loose[1]) in (1, paper.last_number + 1) and (asks or following.shape != "number"):
        return "question", "context"
    if paper.field == "facts":
        begins = (piece.gap or place == at + 1) and last and paper.before.rest
        return ("question" if asks and begins else "facts"), "context"
    if paper.in_notice or paper.in_key:
        return "noise", "context"
    if asks and last:
        return "question", "context"
    stretch = "".join(other.text for other in paper.pieces[at : min(place, at + 60)])
    is_title = len(piece.text) < 40 and not re.search("[。，？?]", piece.text) and not piece.full
    if is_title:
        return "noise", "context"
    if leads(paper, at):
        is_case = paper.kind == "case" or following.shape == "sub"
        if is_case or SCOPE.search(stretch) or _CASE_NUMBER.match(piece.text):
            return "facts", "context"
        if paper.field == "heading":
            return "facts", "guess"
    elif paper.field == "heading" and paper.kind and not paper.keyed_inline:
        return "question", "context"  # a section's only question needs no number
    return "noise", "guess" if paper.asked else "context"
