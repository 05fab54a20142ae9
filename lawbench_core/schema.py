"""The types that the whole project shares.

Example + answer text -> reader -> metric -> Score (with evidence) -> Aggregate
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

Language = Literal["zh", "en"]
Status = Literal["scored", "abstained", "excluded", "ungraded"]

# Readings that mean the same in every suite that has them.
JUDGE = "judge"  # calls a model, and so costs money
MANUAL = "manual"  # waits for a person's marks

# How an answer is entered; it picks the answer control.
Shape = Literal[
    "text",
    "short_text",
    "sentence",
    "option",
    "label",
    "labels",
    "entities",
    "words",
    "articles",
    "term",
    "amount",
    "verdict",
    "fields",
]

# hit: in both. near: partly right. miss: only in the gold. extra: only in the answer.
# read: taken as the answer.
Mark = Literal["hit", "near", "miss", "extra", "read"]

Progress = Callable[[str, int, int], None]
"""A function that is called with what is being done, how much is done, and the total.

>>> def show(what, done, total):
...     print(f"{what}: {done} of {total}")
>>> items = lb.load("1-2", "starter", progress=show)
"""


@dataclass(frozen=True)
class Bilingual:
    """Content that comes in both languages, such as an item's explanation."""

    zh: str
    en: str


@dataclass(frozen=True)
class Message:
    """A sentence from assets/text, put into a language only when it is shown.

    >>> from lawbench_core.plugin import Message
    >>> Message("core.plugin.no_quantity", {"gold": "half"}).values
    {'gold': 'half'}
    """

    key: str
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """A file that comes with a question: short ones inline, others by a path on the server."""

    name: str
    text: str = ""
    path: str = ""


class ItemId(NamedTuple):
    """An item's stable name. Runs and studies store it as text: <split or pack>/<task>/<own>.

    >>> from lawbench_core.plugin import ItemId
    >>> str(ItemId("zero_shot", "1-2", "17")), ItemId.parse("mini/1-2/17").split
    ('zero_shot/1-2/17', 'mini')
    """

    split: str
    task: str
    own: str  # its index, or the id that its author gave it

    @classmethod
    def parse(cls, text: str) -> "ItemId":
        """Parts that the text lacks are empty."""
        split, _, rest = text.partition("/")
        task, _, own = rest.partition("/")
        return cls(split, task, own)

    def __str__(self) -> str:
        return "/".join(self)


@dataclass(frozen=True)
class TooFew:
    """The fixed mark for an answer that has only right options, but not all of them."""

    points: float
    each: bool = False  # for each option chosen, and not for the answer as a whole


@dataclass(frozen=True)
class Example:
    """One item of a task: what is asked, and the benchmark's answer, its `gold`.

    >>> item = lb.load("1-2", "starter")[0]
    >>> item.id, item.question in item.prompt
    ('starter/1-2/0', True)
    """

    id: str  # an ItemId, as text
    task: str
    instruction: str
    question: str
    gold: str
    explanation: Bilingual | None = None
    samples: Mapping[str, str] = field(default_factory=dict, hash=False)
    documents: tuple[Document, ...] = ()
    case: str = ""  # set where the data itself says which items rest on one case
    articles: tuple[str, ...] = ()  # citations of the law behind the gold, where a pack names them
    points: float = 1.0  # what full marks are worth in a class's total; above 0
    part: int = 0  # from 1, its place among the sub-questions of its case, which are set together
    too_few: TooFew | None = None  # in place of a share, where its task gives partial credit
    suffix: str = ""  # ends a model's prompt, such as "\n答案:". People do not see it

    @property
    def prompt(self) -> str:
        return f"{self.instruction}\n{self.question}{self.suffix}"

    @property
    def item(self) -> ItemId:
        return ItemId.parse(self.id)

    @property
    def split(self) -> str:
        return self.item.split


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    mark: Mark


@dataclass(frozen=True)
class Passage:
    """Text with marked spans, which are in order and do not overlap."""

    title: Message
    text: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Row:
    cells: tuple[str | float | Message, ...]
    mark: Mark | None = None


@dataclass(frozen=True)
class Table:
    title: Message
    columns: tuple[Message, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Formula:
    title: Message
    text: str


@dataclass(frozen=True)
class Curve:
    """The value that each possible answer would earn, with the gold and the answer on it."""

    title: Message
    axis: Message
    points: tuple[tuple[float, float], ...]
    gold: tuple[float, float]
    answer: tuple[float, float] | None


Evidence = Passage | Table | Formula | Curve


@dataclass(frozen=True)
class Candidate:
    """One of the answers that a text may have meant. It never depends on the gold."""

    label: Message
    answer: str  # a text that is read as this one alone


@dataclass(frozen=True)
class Score:
    """What one answer earned, what was read from it, and why. `reward` is `value` held between 0 and 1.

    >>> score = lb.score("1-2", "[正确答案]B<eoa>", "正确答案：B。")
    >>> score.status, score.value, score.read
    ('scored', 1.0, ['B'])
    """

    status: Status
    value: float | None  # unclipped; None if excluded or ungraded
    metric: str
    reading: str = ""
    parts: Mapping[str, float] = field(default_factory=dict)
    read: object = None  # what the reader took from the answer, as plain JSON data
    summary: Message | None = None  # one sentence on how the number came about
    evidence: tuple[Evidence, ...] = field(default=(), repr=False)
    notes: tuple[Message, ...] = ()
    depends_on: tuple[str, ...] = ()  # further parts of the signature, such as "tables:none"
    candidates: tuple[Candidate, ...] = ()  # where the reader could not tell which was meant

    @property
    def reward(self) -> float:
        return min(1.0, max(0.0, self.value or 0.0))


@dataclass(frozen=True)
class Difference:
    """Why a suite's lenient reading scores an answer otherwise than its default one."""

    cause: str  # named at `<lenient reading>.cause.<cause>`; where several apply, the first
    message: Message
    spelling: str | None = None  # the answer, respelt so that the default reading takes it as it was meant


@dataclass(frozen=True)
class Signature:
    """Everything that a number depends on."""

    suite: str
    split: str
    data: str | None
    reading: str
    depends_on: tuple[str, ...]
    n: int | None
    version: str

    def of_several(self, depends_on: tuple[str, ...]) -> "Signature":
        """For a figure of several tasks, whose data and sizes differ."""
        return replace(self, data=None, n=None, depends_on=depends_on)

    def __str__(self) -> str:
        data = [] if self.data is None else [f"data:{self.data}"]
        size = [] if self.n is None else [f"n:{self.n}"]
        named = [*data, f"reading:{self.reading}", *self.depends_on, *size, f"v:{self.version}"]
        return "|".join([self.suite, self.split, *named])


@dataclass(frozen=True)
class Aggregate:
    """One task's score over many items."""

    task: str
    n: int  # every item, whatever its status
    score: float | None  # None if no item has a value
    abstention_rate: float
    signature: Signature
    excluded: int = 0
    ungraded: int = 0


@dataclass(frozen=True)
class Pooling:
    """How item scores make a task's score: sum each item's counts, then combine the sums.

    Resampling therefore needs no rescoring.
    """

    counts: Callable[[Score], tuple[float, ...]]
    combine: Callable[[Sequence[float]], float]
    # What an item adds above and below the line, where the task's score is a fraction but no mean. The
    # second argument says that the value was given by a person, not counted.
    share: Callable[[Score, bool], tuple[float, float]] = lambda score, given: (score.value or 0.0, 1.0)
    method: Message | None = field(default=None, hash=False)  # for a report's methods, if it is no mean


MEAN = Pooling(lambda score: (score.value or 0.0, 1.0), lambda sums: sums[0] / sums[1])


@dataclass(frozen=True)
class Task:
    """A row of a suite's table. Its name and description are `<suite>.task.<id>.*` in assets/text.

    >>> from lawbench_core.plugin import Task
    >>> task = Task("mine-1", "mine", "recall", "option", "accuracy", options=tuple("ABCD"))
    >>> task.shape, task.options
    ('option', ('A', 'B', 'C', 'D'))
    """

    id: str
    suite: str
    level: str
    shape: Shape
    metric: str
    options: tuple[str, ...] = ()
    answer_format: str = "{}"  # the text that a control writes, with its value in place of {}
    separator: str = ""  # between the values of a list
    instruction: str = ""  # for pack items that bring none
    pooling: Pooling = MEAN
    unlisted: tuple[str, ...] = ()  # labels that golds use, though the instruction does not offer them
    criminal: bool = False  # whether every item describes a crime
    on_request: bool = False  # run only where it is named, and no part of its suite's overall score

    @property
    def short_id(self) -> str:
        """What its own suite calls it, where the id starts with the suite's: 2b for mine-2b."""
        return self.id.removeprefix(f"{self.suite}-")

    @property
    def name(self) -> Message:
        return Message(f"{self.suite}.task.{self.id}.name")

    @property
    def description(self) -> Message:
        return Message(f"{self.suite}.task.{self.id}.description")


@dataclass(frozen=True)
class Grounds:
    """What an item and its answer say of Chinese law, as text for the statute book to resolve."""

    cited: str = ""  # the gold rests on the articles that this text cites
    charges: tuple[str, ...] = ()  # or, if it cites none, on those of these charges
    wording: str = ""  # the gold's own words for its article, which tell the version
    recited: bool = False  # whether that wording is meant to be exact
    answered: tuple[str, ...] = ()  # the citations or charges that were answered
    months: tuple[float | None, float | None] | None = None  # the gold's prison term, and the answer's
    topic: str = ""  # words to search related articles by
