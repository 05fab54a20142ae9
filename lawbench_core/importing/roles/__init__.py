"""Each piece of a paper gets a role, from its own shape, from what is open above it and from what follows."""

import re
from collections.abc import Sequence

from lawbench_core.importing import headings, keys
from lawbench_core.importing.draft import Edits, Line, Piece, Role
from lawbench_core.importing.roles.ahead import END
from lawbench_core.importing.roles.answer_key import opens_key, role_in_key
from lawbench_core.importing.roles.numbering import goes_on_list, role_in_body
from lawbench_core.importing.roles.position import FIELDS, SURE, Choice, Position
from lawbench_core.importing.roles.unmarked import role_unmarked

_SHAPE_OF: dict[Role, str] = {"question": "number", "part": "sub", "stem": "plain"}


def label(pieces: Sequence[Piece], edits: Edits) -> list[Line]:
    """Where someone has chosen a line's role, the lines around it follow suit."""
    given: dict[str, Choice] = {line: (role, "model") for line, role in edits.suggested.items()}
    given |= {line: (role, "teacher") for line, role in edits.roles.items()}
    content = [
        _reshaped(piece, given[piece.id][0]) if piece.id in given else piece
        for piece in pieces
        if (given[piece.id][0] if piece.id in given else piece.shape) != "noise"
    ]
    paper = Position(content)
    chosen = dict(given)
    for at, piece in enumerate(content):
        choice = chosen[piece.id] = given.get(piece.id) or _choose(paper, at)
        paper.take(piece, choice[0])
    return [
        Line(piece.id, piece.line, piece.text, *chosen.get(piece.id, ("noise", SURE))) for piece in pieces
    ]


def _reshaped(piece: Piece, role: Role) -> Piece:
    shape = piece.shape if (role, piece.shape) == ("entry", "run") else _SHAPE_OF.get(role, role)
    return piece._replace(shape=shape, n=piece.n or int(role == "option"))


def _choose(paper: Position, at: int) -> Choice:
    piece = paper.pieces[at]
    shape = piece.shape
    if at < paper.preamble:
        return "noise", "context"
    if shape == "heading" and not _is_tail(paper, at):
        return _heading(paper, at)
    if shape in ("title", "key") and opens_key(paper, at):
        return "heading", SURE
    if shape == "key" and (piece.rest or not paper.before.full):
        return "key", SURE
    if shape in FIELDS and (paper.open or shape != "marking"):
        return FIELDS[shape], SURE
    if shape == "run" or (shape == "entry" and not goes_on_list(paper, at)):
        return "entry", SURE
    if shape == "options" and not paper.in_key:
        return ("option" if piece.rest else "noise"), SURE
    if shape == "notice" and not paper.open:
        return "noise", SURE
    if shape == "remark" and paper.open and paper.open.has_key and not paper.before.full:
        reasoned = paper.field == "key" and not paper.open.closed and not piece.text.startswith("【")
        return ("key" if reasoned and re.match("理由|依据|分析", piece.text) else "explanation"), SURE
    if shape == "chapter" and _is_chapter(paper, at):
        return _heading(paper, at)
    return (role_in_key(paper, at) if paper.in_key else role_in_body(paper, at)) or role_unmarked(paper, at)


def _is_tail(paper: Position, at: int) -> bool:
    """Whether a word such as 判断 only ends a wrapped line, or is an option."""
    text = paper.pieces[at].text
    if not (paper.open and text.isalpha()):
        return False
    return paper.at(at + 1).shape in ("option", "bare", "key") or (paper.before.full and text[-1] != "题")


def _heading(paper: Position, at: int) -> Choice:
    piece = paper.pieces[at]
    ordinal, title, _ = headings.title_of(piece.text)
    if title and not ordinal and paper.open and paper.field == "stem" and not paper.before.rest:
        return "stem", "context"  # a question's own kind, below its number
    if paper.in_key and (
        title in paper.key_headings or not (title or re.match(headings.NUMERAL, piece.text))
    ):
        # A key's sections come once, so this begins further questions, unless answers follow again.
        following = next((p for p in paper.pieces[at + 1 : at + 6] if p.n), END)
        paper.in_key = following.shape != "number" or keys.is_closed(following.rest)
        paper.asked = paper.asked if paper.in_key else set()
    return "heading", SURE


def _is_chapter(paper: Position, at: int) -> bool:
    if not paper.open or paper.has_ended:
        return not paper.before.full
    following = paper.at(at + 1)
    if re.match(f"{headings.NUMERAL}、", paper.pieces[at].text):  # as often a point in an answer
        opens = following.shape == "number" and following.n == 1 and paper.ahead.asks(at + 1)
        return opens or following.shape == "facts"
    return following.shape in ("heading", "chapter", "number", "entry", "run") and not paper.before.full
