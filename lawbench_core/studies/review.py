"""What a participant may see of their own answers. Every gold and score on their pages comes through here."""

from dataclasses import dataclass, replace

from lawbench_core import scoring
from lawbench_core.errors import Withheld
from lawbench_core.schema import Document, Example, Score
from lawbench_core.store import database
from lawbench_core.studies import grading, lookup, participation, withholding
from lawbench_core.studies.records import Item, Response
from lawbench_core.studies.seats import Seat

_FULL_MARKS = 1 - 1e-6  # some metrics add a tiny number to a denominator


@dataclass(frozen=True)
class Review:
    position: int
    practice: bool
    counted: bool
    by_hand: bool
    example: Example  # without its gold, unless `revealed`
    response: Response | None  # the last attempt; without its mark, unless there is feedback
    attempt: int | None  # the next one, if there may be one
    has_feedback: bool = False
    value: float | None = None
    revealed: bool = False
    score: Score | None = None  # only if `revealed`, since evidence gives the gold away

    @property
    def is_mistake(self) -> bool:
        unanswered = self.response is None or self.response.kind == "skip"
        return self.revealed and (unanswered or (self.value is not None and self.value < _FULL_MARKS))

    @property
    def may_retry(self) -> bool:
        return self.is_mistake and not self.by_hand


def current(seat: Seat) -> Review:
    return _closed(seat, seat.cursor, None)


def overview(seat: Seat) -> list[Review]:
    """The items behind the participant, and the rest too once their feedback is out."""
    responses, hand = _responses(seat), seat.participant.hand
    return [
        _review(seat, position, responses.get(number), explain=False)
        for position, number in enumerate(hand)
        if number not in seat.study.dropped and _reached(seat, position)
    ]


def total(reviews: list[Review]) -> tuple[float, int] | None:
    """The marks earned, and the number of items that have one."""
    values = [max(0.0, review.value) for review in reviews if review.counted and review.value is not None]
    return (sum(values), len(values)) if values else None


def of_item(seat: Seat, position: int) -> Review:
    item = seat.item(position)
    if not _reached(seat, position):
        raise Withheld("studies.not_reached")
    return _review(seat, position, _responses(seat).get(item.number), explain=True)


def to_retry(seat: Seat, position: int) -> Review:
    found = of_item(seat, position)
    if not found.revealed or found.by_hand:
        raise Withheld("studies.no_feedback")
    return found


def retry(seat: Seat, position: int, answer: str) -> Score:
    """Score another try at an item whose gold is out. It is not stored, and changes no mark."""
    return scoring.score_example(to_retry(seat, position).example, answer, seat.item(position).reading)


def document(seat: Seat, position: int, number: int) -> Document:
    """A file that comes with an item that the participant has been shown."""
    documents = seat.item(position).example.documents
    if not (_reached(seat, position) or (position == seat.cursor and participation.stage(seat) == "item")):
        raise Withheld("studies.not_reached")
    if number >= len(documents) or not documents[number].path:
        raise lookup.NotFound("core.unknown_item", item=number)
    return documents[number]


def _responses(seat: Seat) -> dict[int, Response]:
    with database.reading() as connection:
        return lookup.responses_of(connection, seat.study.id, seat.participant.number)


def _reached(seat: Seat, position: int) -> bool:
    return position < seat.participant.position or (
        seat.study.over and seat.study.definition.feedback != "never"
    )


def _feedback_is_out(seat: Seat, item: Item) -> bool:
    when = seat.study.definition.feedback
    due = item.role == "practice" or when == "at_once" or (when == "after_deadline" and seat.study.over)
    # Another study on this host may be using the same case.
    return due and not withholding.withholds(item.example)


def _closed(seat: Seat, position: int, response: Response | None) -> Review:
    item = seat.item(position)
    return Review(
        position=position,
        practice=item.role == "practice",
        counted=item.role == "main",
        by_hand=grading.by_hand(item),
        example=replace(item.example, gold="", explanation=None, samples={}),
        response=response and replace(response, mark=None, mark_detail=None),
        attempt=participation.next_attempt(response) if seat.may_answer else None,
    )


def _review(seat: Seat, position: int, response: Response | None, *, explain: bool) -> Review:
    item, closed = seat.item(position), _closed(seat, position, response)
    if not _feedback_is_out(seat, item):
        return closed
    score = grading.grade(item, response, explain=explain) if response else None
    value = score.value if score else None
    if closed.attempt and (value or 0.0) < _FULL_MARKS:
        return replace(closed, has_feedback=True, value=value)
    opened = replace(closed, example=item.example, response=response, attempt=None)
    return replace(opened, has_feedback=True, value=value, revealed=True, score=score)
