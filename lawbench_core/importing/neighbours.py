"""What a piece is only shows beside others: a page's header, a row of a table, a letter with no mark."""

import re
from collections import Counter
from collections.abc import Sequence

from lawbench_core.importing import keys
from lawbench_core.importing.draft import Piece
from lawbench_core.importing.options import split_options

ENDED = tuple("。？?！!；;：:")
_PARTY = re.compile("公司|企业|单位|银行|[某省市县区]")
_NUMBERS_ROW = re.compile(r"\W*(题号|题目|序号|No|Question)?((?:[\s|]*\b\d{1,4}\b){2,})\W*", re.I)


def reconsidered(pieces: list[Piece], edges: Sequence[int], margin: float) -> list[Piece]:
    """`edges` are the places at which pages begin, where the text shows them."""
    _mark_furniture(pieces, edges)
    _mark_intruders(pieces, margin)
    _mark_tables(pieces)
    _unmark_parties(pieces)
    return pieces


def width(text: str) -> int:
    return (len(text.encode("utf-8", "replace")) + len(text)) // 2


def _mark_furniture(pieces: list[Piece], edges: Sequence[int]) -> None:
    """Headers and footers: what recurs where pages meet, or repeats the paper's first lines."""

    def form(piece: Piece) -> str:
        words = re.sub(r"\d+|\s", "", piece.text)
        could_be = piece.shape == "id" or (piece.shape in ("plain", "chapter", "title") and len(words) > 3)
        return words if could_be else "\n"

    near = {at for edge in edges for at in range(max(0, edge - 3), min(len(pieces), edge + 4))}
    seen = Counter(form(pieces[at]) for at in near)
    least = max(2, len(edges) / 3)
    usual = {text for text, count in seen.items() if count >= least + text.endswith(ENDED) and text != "\n"}
    for edge in edges:
        for at, step in ((edge, 1), (edge - 1, -1)):
            # A number alone is a page's only at the very edge: further in, it may be a question's.
            while 0 <= at < len(pieces) and abs(at - edge) < 5:
                if form(pieces[at]) in usual and (pieces[at].shape != "id" or pieces[at].n <= len(edges) + 2):
                    pieces[at] = pieces[at]._replace(shape="noise")
                elif pieces[at].shape != "noise":
                    break
                at += step
    top = next((at for at, piece in enumerate(pieces[:8]) if piece.shape not in ("plain", "noise")), 0)
    if top and pieces[top].shape in ("heading", "number", "chapter", "notice"):
        titles = {piece.text for piece in pieces[:top] if not piece.text.endswith(ENDED)}
        pieces[top:] = [
            piece._replace(shape="noise") if piece.text in titles else piece for piece in pieces[top:]
        ]


def _mark_tables(pieces: list[Piece]) -> None:
    """A row of numbers above a row of answers is a key. With no answers, it is a grid for students."""
    for at, piece in enumerate(pieces):
        head = piece.shape == "plain" and len(piece.text) <= 400 and _NUMBERS_ROW.fullmatch(piece.text)
        if not head:
            continue
        below = next((n for n in range(at + 1, min(at + 3, len(pieces))) if pieces[n].shape != "noise"), at)
        row = re.fullmatch(
            r"\W*?(答案|选项|Answers?)?[:：]?((?>(?:[\s|]*[^\s|]{1,8}+)*))[\s|]*", pieces[below].text, re.I
        )
        cells = re.findall(r"[^\s|]+", row[2]) if row else []
        if row and below > at and all(map(keys.is_closed, cells)) and (cells or row[1]):
            numbers = re.findall(r"\d+", head[2])
            listed = " ".join(f"{number}.{cell}" for number, cell in zip(numbers, cells, strict=False))
            if len(cells) != len(numbers):  # as a range, whose count is checked
                listed = f"{numbers[0]}-{numbers[-1]} {' '.join(cells)}"
            pieces[below] = pieces[below]._replace(
                shape="run" if cells else "noise", rest=listed, n=int(numbers[0])
            )
        elif not head[1]:
            continue
        pieces[at] = piece._replace(shape="noise")


def _mark_intruders(pieces: list[Piece], margin: float) -> None:
    """Text copied from a PDF shows no pages. Its header is a line that often parts whole options."""
    counts = Counter(piece.text for piece in pieces if piece.shape in ("plain", "title"))
    parting = Counter(
        piece.text
        for above, piece, below in zip(pieces, pieces[1:], pieces[2:], strict=False)
        if counts[piece.text] > 2 and len(piece.text) > 3
        if above.shape == "option" and 3 < width(above.text) < margin and below.shape in ("option", "key")
    )
    for at, piece in enumerate(pieces):
        if parting[piece.text] >= max(2, counts[piece.text] / 5):
            pieces[at] = piece._replace(shape="noise")


def _unmark_parties(pieces: list[Piece]) -> None:
    """A letter with no mark opens an option only in a series. Otherwise it is a name, as in A 公司."""
    for at, piece in enumerate(pieces):
        if piece.shape != "bare":
            continue
        others = pieces[at + 1 : at + 9] if piece.n == 1 else pieces[max(0, at - 12) : at][::-1]
        near = next((other.n for other in others if other.shape in ("option", "bare")), 0)
        if near in (2, 3) if piece.n == 1 else 0 < near < piece.n:
            continue
        inline = split_options(piece.rest, at_start=True)[1]
        if len(inline) < 2 + (len(piece.text) > 20) or all(map(_PARTY.match, inline.values())):
            pieces[at] = piece._replace(shape="plain", rest=piece.text, n=0)
