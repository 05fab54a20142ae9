"""Whether a number or a letter at the start of a line begins a question, a part or an option."""

import re

from lawbench_core.importing.roles.position import SURE, Choice, Position, is_unclosed


def role_in_body(paper: Position, at: int) -> Choice | None:
    piece, own = paper.pieces[at], paper.open
    if piece.shape in ("option", "bare"):
        return ("option", SURE) if _is_option(paper, at) else None
    if piece.shape == "number":
        return _numbered(paper, at)
    if piece.shape == "sub":
        return ("part", SURE) if _is_part(paper, at) else None
    if piece.shape == "id" and not (
        own and paper.field != "stem" and len(paper.before.rest) < 3 and not own.closed
    ):
        opens = paper.by_ids or (piece.n == paper.last_number + 1 and paper.ahead.asks(at))
        if opens and paper.at(at + 1).shape not in ("option", "key", "id", "end"):
            return "question", SURE
        is_pages = not (paper.before.full or paper.by_ids) and piece.n < 100
        return "noise", "context" if is_pages else "guess"
    if piece.shape == "stem":
        if not piece.rest and paper.field != "stem":
            return "noise", SURE
        if not own or paper.field != "stem":
            return "question", SURE
    if piece.shape == "facts" and not paper.before.full:
        following = paper.at(paper.ahead.mark[at])
        if own and own.has_key and following.shape == "key":
            return "question", SURE
        if not own or own.last_option or (own.has_key and (following.n or following.shape == "stem")):
            return ("facts", SURE) if not own or own.closed or not own.has_key or leads(paper, at) else None
        if paper.field == "stem" and paper.before.rest and leads(paper, at):
            another = paper.has_facts or (own.parts > 0 and following.shape == "sub")
            return (
                ("facts", SURE) if another or (paper.kind != "case" and following.shape == "number") else None
            )
    return None


def leads(paper: Position, at: int) -> bool:
    """Whether questions follow the stretch of text that begins here."""
    place = paper.ahead.mark[at]
    while paper.at(place).shape in ("stem", "facts") and place - at < 100:
        if paper.at(place).shape == "stem" and paper.at(place).rest and paper.at(at).shape == "facts":
            return True  # 问：…
        place = paper.ahead.mark[place]
    following = paper.at(place)
    opens = following.shape == "number" or (following.shape == "sub" and following.n == 1)
    return opens and (paper.ahead.asks(place) or not (paper.open and paper.open.has_key))


def _numbered(paper: Position, at: int) -> Choice | None:
    piece, own = paper.pieces[at], paper.open
    if paper.in_notice and piece.n > paper.last_number and not paper.ahead.asks(at):
        return "noise", "context"
    if not own:
        return "question", SURE
    if paper.field == "stem" and not paper.before.rest and paper.before.shape in ("number", "id"):
        return "stem", SURE  # the number once more, below "第1题"
    if is_figure(paper, at, own.number + 1):
        return None
    is_next = piece.n == own.number + 1 and paper.ahead.restart[at] != piece.n
    if own.parts_shape == "number" and piece.n == own.parts + 1 and (own.parts == 1 or not is_next):
        if not own.has_key or paper.ahead.asks(at):
            return "part", SURE
    elif piece.n == 1 and paper.field == "stem" and not own.parts and not paper.has_facts:
        # After a question that is whole in itself, the numbers only begin again.
        is_whole = re.search(r"[(（]\s*\S?\s*[)）]。?$", paper.before.text[-12:])
        return ("question" if is_whole else "part"), SURE
    if goes_on_list(paper, at):
        return None
    if paper.field == "explanation" and piece.n != own.number + 1 and not paper.ahead.asks(at):
        return None
    return "question", SURE


def goes_on_list(paper: Position, at: int) -> bool:
    """Whether a numbered line is the next of a list inside an answer or an explanation."""
    piece, own = paper.pieces[at], paper.open
    if not own or piece.n != own.listed + 1 or paper.field in ("stem", "option"):
        return False
    if (own.closed and paper.field == "key") or (
        piece.shape == "entry" and (paper.in_key or "答" in piece.text)
    ):
        return False
    if not paper.in_key:
        return not paper.ahead.asks(at)
    return piece.n != own.number + 1 or paper.ahead.restart[at] == piece.n or piece.n not in paper.asked


def is_figure(paper: Position, at: int, expected: int) -> bool:
    """Whether a line's number only belongs to its sentence, as in 2.5万元."""
    piece = paper.pieces[at]
    decimal = re.match(r"\d+[.．、]\d(?!\d{3} ?年)", piece.text)
    if not paper.open or not (decimal or paper.before.full):
        return False
    measured = re.match(r"[\d.．]+ ?[万亿元%倍米吨]", piece.text)
    broken = paper.field == "stem" and len(paper.before.rest) > 8 and paper.before.text[-1].isalpha()
    in_sentence = paper.before.full or (measured and broken)
    if decimal and in_sentence and (measured or paper.in_key or piece.n != expected):
        return True
    if piece.n == expected:
        return paper.ahead.restart[at] == piece.n != 1 and bool(decimal or not paper.ahead.asks(at))
    return bool(decimal and paper.field != "option" and not paper.open.closed) or not paper.ahead.asks(at)


def _is_part(paper: Position, at: int) -> bool:
    piece, own = paper.pieces[at], paper.open
    if not own:
        return piece.n == 1 and not paper.in_notice
    if piece.n != own.parts + 1 or own.parts_shape == "number":
        return False
    if not own.has_key:
        return own.parts > 0 or not own.last_option
    following = paper.at(paper.ahead.mark[at])
    return own.parts > 0 and (
        following.shape in ("key", "key points", "option") or paper.ahead.holds_options(at)
    )


def _is_option(paper: Position, at: int) -> bool:
    piece, own = paper.pieces[at], paper.open
    if not own or (paper.field == "key" and not paper.before.rest):
        return False
    if paper.before.full and piece.text[1:2] in ")）" and is_unclosed(paper.before.text):
        return False
    if paper.field == "option":
        if piece.shape == "option":
            return not (paper.before.full and piece.n <= own.last_option and piece.rest[1:2] == "、")
        following = paper.at(paper.ahead.mark[at])
        taken = following.shape == "option" and following.n == piece.n
        is_next = own.last_option < piece.n <= own.last_option + 2
        return is_next and not taken and not (paper.before.full and piece.n > 4)
    if own.last_option:
        return piece.shape == "option" and piece.n == own.last_option + 1 and paper.field == "key"
    if own.has_key and not own.closed:
        return False
    if piece.n == 1:
        return paper.ahead.opens_options(at)
    # Option A stood in the stem's line.
    return piece.shape == "option" and (piece.rest[1:2] != "、" or _has_first_option(paper, at))


def _has_first_option(paper: Position, at: int) -> bool:
    return any(re.search("A、(?![B-K])", piece.text) for piece in paper.pieces[max(0, at - 3) : at])
