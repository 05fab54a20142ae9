"""What an import holds before it is saved: the source's lines, the questions, the problems and the edits."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Message
from lawbench_core.wording import message

MAX_FILE_BYTES = 4_000_000
MAX_QUESTIONS = 2_000
MAX_QUESTION_LENGTH = 30_000

# question, part: the first line of a question or of a sub-question; stem: any further line of either.
# entry: the first line of a numbered answer in a key that stands apart; key: any other line of an answer.
Role = Literal[
    "heading",
    "facts",
    "question",
    "part",
    "stem",
    "option",
    "key",
    "entry",
    "explanation",
    "marking",
    "noise",
]
ROLES: tuple[Role, ...] = get_args(Role)
KINDS = ("single", "multiple", "partial", "true_false", "short_answer")

# What gave a line its role: a mark of its own such as "答案：", its neighbours, a guess, or someone's choice.
Basis = Literal["mark", "context", "guess", "model", "teacher"]
Format = Literal["paper", "sheet", "gift", "moodle", "rubrics", "pack"]


class Piece(NamedTuple):
    """A line of a paper as it looks by itself, before it has a role."""

    id: str
    line: int
    text: str
    # plain, noise, heading, chapter, title (of a key), number, id (a number alone), sub, option, bare (with
    # no mark), entry (a number and its key), run (several of those), or a label's name.
    shape: str
    rest: str  # its text without the label or the number
    n: int = 0  # its number; for an option, its letter's from 1
    gap: bool = False  # whether an empty line stands above it
    full: bool = False  # whether it runs to the margin and breaks off there


@dataclass(slots=True)
class Line:
    """A line of a paper, or a piece of one that holds several things. In other formats, a row or a record."""

    id: str  # "12", or "12.2" for the second piece of line 12
    number: int | str  # as the teacher's own editor shows it
    text: str
    role: Role
    basis: Basis = "mark"


@dataclass(slots=True)
class Question:
    """A question as its source states it. Once it is checked, `item` is what would be saved."""

    id: str  # that of its first line, so that it outlasts edits elsewhere
    place: Message
    lines: list[str]
    number: str = ""  # its id in the pack
    stem: str = ""
    options: dict[str, str] = field(default_factory=dict)
    keys: list[str] = field(default_factory=list)  # each statement of its answer; they must agree
    key_points: str = ""  # where they stand apart from a model answer
    kind: str = ""  # one of KINDS; "choice", "case" or nothing leaves it to the question's form
    task: str = ""  # as the source names it
    points: float | None = None
    credit: str = ""  # what the source says of an incomplete answer, such as 少选得1分
    partial_credit: bool | None = None
    facts: str = ""
    case: str = ""
    explanation: str = ""
    marking: str = ""
    articles: str = ""
    instruction: str = ""
    # What keeps it from being saved, by the edit that would settle it: "key", "points", "kind" or "text".
    doubts: dict[str, Message] = field(default_factory=dict)
    cautions: list[Message] = field(default_factory=list)  # problems that do not keep it out
    cross_check: bool = True  # whether its explanation must agree with its key
    whole: Example | None = None  # a pack's item or a rubric task, which needs no assembling
    item: Example | None = None


@dataclass(frozen=True)
class Problem:
    place: Message | None
    cause: Message
    lines: tuple[str, ...] = ()
    question: str = ""  # the id of the question that it keeps out; none for one of the paper as a whole

    @property
    def message(self) -> Message:
        if self.place is None:
            return self.cause
        return message("organiser.sheet.in_row", place=self.place, problem=self.cause)


@dataclass(frozen=True)
class Claim:
    """What a source says that some questions are worth together. It is checked after a teacher's edits."""

    problem: Problem  # if it does not hold
    questions: Sequence[str]
    total: float | None = None  # with none, their points are a guess until the teacher sets one
    mild: bool = False  # a note, and no problem


@dataclass(frozen=True)
class Edits:
    """A teacher's changes, by the ids of lines and questions. `dump` gives them as JSON data."""

    encoding: str = ""
    roles: Mapping[str, Role] = field(default_factory=dict)
    suggested: Mapping[str, Role] = field(default_factory=dict)  # a model's roles, which `roles` override
    kinds: Mapping[str, str] = field(default_factory=dict)
    keys: Mapping[str, str] = field(default_factory=dict)
    points: Mapping[str, str] = field(default_factory=dict)  # as typed
    explanations: Mapping[str, str] = field(default_factory=dict)

    @property
    def left_out(self) -> set[str]:
        return {line for line, role in self.roles.items() if role == "noise"}

    def dump(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @classmethod
    def parse(cls, data: object) -> "Edits":
        if not isinstance(data, dict):
            raise InputError("questions.edits.bad", field=excerpt(data))
        allowed = {"roles": ROLES, "suggested": ROLES, "kinds": KINDS}
        allowed |= dict.fromkeys(("keys", "points", "explanations"), ())
        for name, value in data.items():
            if name in allowed and isinstance(value, dict):
                sound = all(
                    isinstance(one, str) and one in (allowed[name] or (one,)) for one in value.values()
                )
            else:
                sound = name == "encoding" and isinstance(value, str)
            if not sound:
                raise InputError("questions.edits.bad", field=excerpt(name))
        return cls(**data)


@dataclass(frozen=True)
class Source:
    """A teacher's file, and what they said of it as they gave it."""

    file: str
    data: bytes = field(repr=False)
    name: str  # the pack's
    task: str = ""  # this and the next are for questions that say nothing themselves
    partial_credit: bool = False
    attached: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # documents, by name
    folder: Path | None = None  # or where they lie


@dataclass
class Reading:
    """What a format's reader found, before the questions are checked one by one."""

    format: Format
    lines: list[Line] = field(default_factory=list, repr=False)
    questions: list[Question] = field(default_factory=list, repr=False)  # all of them, in order
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)  # worth a look, but nothing is in doubt
    claims: list[Claim] = field(default_factory=list)
    encoding: str = ""  # that in which a text file was read; empty for other files


@dataclass(kw_only=True)
class Draft(Reading):
    """A reading under a teacher's edits, with every question checked."""

    source: Source
    edits: Edits
    pack: Pack = field(repr=False)  # of the questions that are in order
