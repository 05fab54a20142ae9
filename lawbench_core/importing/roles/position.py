"""What is open above the line that is to get its role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lawbench_core.importing import headings, keys
from lawbench_core.importing.draft import Basis, Piece, Role
from lawbench_core.importing.roles.ahead import END, Ahead
from lawbench_core.importing.terms import CLOSED, kind_named

SCOPE = re.compile(r"(?:回答|完成|作答)第? ?(\d{1,4})(?: ?[-–—~～至到、，] ?(\d{1,4})){1,9} ?小?题")
LOOSE_NUMBER = re.compile(r"(\d{1,5})(?:\t|(?![\d.]| ?[年月日条岁万元个名人周%时号次种项倍]) ?)")
INSTRUCTION = re.compile(
    r"每小?题|本大?题|选项|备选|答题|作答|[多少错漏不]选|题[后前]|括号|共 ?\d+ ?分|[√×]|\b(?:choose|select) ",
    re.I,
)
ASKING = re.compile(r"[？?]|[(（]\s*[)）]")
FIELDS: dict[str, Role] = {
    "key points": "key",
    "explanation": "explanation",
    "articles": "explanation",
    "marking": "marking",
    "points": "marking",
    "type": "marking",
}
SURE: Basis = "mark"

Choice = tuple[Role, Basis]


@dataclass
class Open:
    """The question, or the entry of a key, whose lines are being read."""

    number: int = 0
    parts: int = 0
    parts_shape: str = ""
    last_option: int = 0
    has_key: bool = False
    closed: bool = False  # whether its key is letters or a verdict, so that no line goes on with it
    answered: int = 0  # the last (1), (2) in its key
    explained: int = 0  # and in its explanation
    listed: int = 0  # how far a numbered list in its present field has come


class Position:
    """How far a paper has been read, and what is open there."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces, self.ahead = pieces, Ahead(pieces)
        self.at = self.ahead.at
        self.before = END
        self.field: Role = "noise"  # the role that a line has if it only goes on
        self.open: Open | None = None
        self.in_key = self.in_notice = self.has_facts = self.keyed_inline = False
        self.kind, self.last_number = "", 0
        self.asked: set[int] = set()  # the numbers of the questions since the last key
        self.unanswered: list[int] = []
        self.key_headings: set[str] = set()
        shapes = [piece.shape for piece in pieces]
        self.by_ids = shapes.count("id") > shapes.count("number")
        marks = ("heading", "option", "key", "entry", "run")
        first = next((at for at, shape in enumerate(shapes) if shape in marks), 0)
        self.preamble = first if pieces and shapes[first] == "heading" and _begins_anew(pieces, first) else 0

    @property
    def has_ended(self) -> bool:
        """Whether the line above is an option or a closed key, which no text need go on from."""
        return self.field == "option" or (self.field == "key" and self.open is not None and self.open.closed)

    def take(self, piece: Piece, role: Role) -> None:
        if role == "noise":
            self.in_notice |= piece.shape == "notice"
            self.last_number = piece.n if self.in_notice and piece.n else self.last_number
            return
        self.in_notice = False
        if role == "heading":
            self._take_heading(piece)
        elif role == "facts":
            self.open, self.in_key, self.has_facts = None, False, True
        elif role in ("question", "entry"):
            self._begin(piece, role)
        elif role == "part":
            self.open = self.open or Open()
            self.asked.add(self.open.number)
            self.open = Open(self.open.number, self.open.parts + 1, piece.shape)
            self.unanswered = self.unanswered or [0]
        elif self.open:
            self._go_on(self.open, piece, role)
        self.field = "stem" if role in ("question", "part") else "key" if role == "entry" else role
        if piece.shape in ("points", "type") and self.open and not self.open.has_key:
            self.field = "stem"
        self.before = piece

    def _take_heading(self, piece: Piece) -> None:
        self.open = None
        if piece.shape in ("title", "key") or re.search("答案[:：]?$", piece.text):
            self.in_key, self.key_headings = bool(self.unanswered) or self.in_key, set()
        if title := headings.title_of(piece.text)[1]:
            self.kind = kind_named(title)
            self.key_headings.add(title)
        self.has_facts = False

    def _begin(self, piece: Piece, role: Role) -> None:
        loose = LOOSE_NUMBER.match(piece.text) if piece.shape == "plain" else None
        self.open = Open(int(loose[1]) if loose else 0 if piece.shape == "sub" else piece.n)
        if role == "entry":
            self.in_key, self.unanswered = True, []
            self.open.has_key, self.open.closed = True, piece.shape == "run" or keys.is_closed(piece.rest)
            self.open.listed = int(piece.rest.startswith(("1.", "1、", "1．")))
            self.open.answered = int(piece.shape == "sub" or piece.rest.startswith(("(1)", "（1）")))
            return
        if self.in_key:
            self.in_key, self.asked = False, set()
        self.last_number = self.open.number
        self.asked.add(self.open.number)
        self.unanswered.append(self.open.number)

    def _go_on(self, own: Open, piece: Piece, role: Role) -> None:
        if role == "option":
            own.last_option = max(own.last_option, piece.n if piece.shape in ("option", "bare") else 1)
        elif role == "key" and (
            piece.shape in ("key", "key points") or not own.has_key or not self.before.rest
        ):
            own.has_key = True
            may_close = own.last_option > 0 or self.kind in ("", "case", *CLOSED)
            is_bare = (
                keys.is_letters(piece.rest) or self.kind == "true_false" or bool(keys.verdict(piece.rest))
            )
            own.closed = may_close and is_bare and keys.is_closed(piece.rest)
            own.closed |= own.last_option > 0 and piece.rest[:1] in set("ABCDEFGHIJ")
            self.unanswered, self.keyed_inline = [], self.keyed_inline or not self.in_key
        sub = piece.n if piece.shape == "sub" else int(piece.rest.startswith(("(1)", "（1）")))
        if role == "key":
            own.answered, own.explained = sub or own.answered, 0
        elif role == "explanation":
            own.explained = sub or own.explained
        if role != self.field or piece.shape in FIELDS:
            own.listed = int(piece.rest.startswith(("1.", "1、", "1．")))
        if piece.shape == "number" and piece.n == own.listed + 1:
            own.listed += 1


def _begins_anew(pieces: Sequence[Piece], heading: int) -> bool:
    """Whether the paper's first heading has only a title and instructions above it, and no questions."""
    above = [piece for piece in pieces[:heading] if piece.shape == "number"]
    if re.match("[(（第]?一", pieces[heading].text):
        return True
    first = next((piece.n for piece in pieces[heading:] if piece.shape == "number"), 0)
    return bool(above) and first == 1 and not any(ASKING.search(piece.text) for piece in above)


def is_unclosed(text: str) -> bool:
    opened, closed = (sum(map(text.count, brackets)) for brackets in ("（(", "）)"))
    return opened > closed or text.endswith(("，", "、"))
