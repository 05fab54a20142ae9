"""What the store holds, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from lawbench_core.schema import Example, Status
from lawbench_core.store import clock
from lawbench_core.studies.definition import Definition

Role = Literal["main", "practice", "check"]
Kind = Literal["answer", "dont_know", "skip"]
StudyStatus = Literal["draft", "open", "closed"]


@dataclass(frozen=True)
class Item:
    """A study's own copy of an example."""

    number: int  # its index in `Study.items`
    role: Role
    example: Example
    case: str
    reading: str
    data_version: str
    first_gold: str | None = None  # where the organiser has corrected the example's
    accepted: tuple[tuple[str, float], ...] = ()  # further answers, each with its mark

    def with_gold(self, gold: str) -> "Item":
        return replace(self, example=replace(self.example, gold=gold))

    @property
    def without_gold(self) -> Example:
        """And without all else that would give it away."""
        return replace(self.example, gold="", explanation=None, samples={}, articles=())


@dataclass(frozen=True)
class Study:
    id: str
    definition: Definition  # without the roster: names are kept apart
    items: tuple[Item, ...]
    status: StudyStatus
    created_at: datetime
    opened_at: datetime | None
    closed_at: datetime | None
    deadline: datetime | None  # the definition's, unless the organiser has moved it
    dropped: frozenset[int]
    withdrawn: int  # how many people withdrew; nothing else is kept of them
    by_code: bool = False  # whether joining takes a code from the roster
    spares: frozenset[str] = frozenset()  # studies whose feedback this one does not hide

    @property
    def over(self) -> bool:
        return self.status == "closed" or (self.deadline is not None and clock.now() >= self.deadline)

    @property
    def accepting(self) -> bool:
        return self.status == "open" and not self.over

    @property
    def feedback_is_due(self) -> bool:
        when = self.definition.feedback
        return when == "at_once" or (when == "after_deadline" and self.over)

    @cached_property
    def counted_items(self) -> list[Item]:
        return [item for item in self.items if item.role == "main" and item.number not in self.dropped]

    @cached_property
    def counted(self) -> frozenset[int]:
        """The numbers of `counted_items`."""
        return frozenset(item.number for item in self.counted_items)

    @property
    def has_points(self) -> bool:
        """Whether its items are worth more or less than one point each."""
        return any(item.example.points != 1 for item in self.items)

    @property
    def hand_size(self) -> int:
        """The most items that one person gets, apart from practice."""
        main = len(self.counted_items)
        return min(main, self.definition.items_per_person or main) + len(self.definition.attention_checks)


@dataclass(frozen=True)
class Participant:
    number: int  # from 1, in the order of joining; the only name that an anonymous export needs
    name: str = ""
    external_id: str = ""  # from the roster or the recruiter
    background: Mapping[str, str] | None = field(default=None, hash=False)  # option ids, or free text
    outside_help: bool | None = None
    hand: tuple[int, ...] = ()  # the items dealt, in the order shown
    position: int = 0  # how many of them are behind
    joined_at: datetime | None = None  # joining is where consent is given
    started_at: datetime | None = None
    finished_at: datetime | None = None


class Grade(NamedTuple):
    """What an answer earned against one gold, on an item of one point."""

    status: Status
    value: float | None
    earned: float = 0.0  # a task's score is the sum of these
    possible: float = 0.0  # over the sum of these
    weight: float = 1.0  # `possible`, if a person gives the value
    choice: str = ""  # what was read, for a closed shape
    scorer: str = ""  # its version; empty if it refused the answer
    doubtful: bool = False  # given on upgrading, and so perhaps not what the earlier release showed


@dataclass(frozen=True, slots=True)
class Response:
    participant: int
    item: int
    kind: Kind = "answer"
    answer: str = ""
    seconds: float = 0.0
    attempt: int = 1
    submitted_at: datetime | None = None
    mark: float | None = None  # the organiser's, in place of the score's value
    mark_detail: Any = field(default=None, hash=False)
    final: bool = True  # no further attempt may follow
    typed: str | None = None  # the person's own text, where `answer` is what they then picked from it
    record: Any = field(default=None, hash=False)  # the scorer's verdicts, as `assessing` writes them

    @property
    def given(self) -> str | None:
        """Its moment in the record of changes, which tells it from an answer that took its place."""
        return self.submitted_at.isoformat() if self.submitted_at else None
