"""What a participant may see of their own answers. Every gold and score on their pages comes through here."""

from dataclasses import dataclass, replace

from lawbench_core.errors import Withheld
from lawbench_core.schema import Document, Example, Score
from lawbench_core.studies import grading, lookup, mark_records, participation, withholding
from lawbench_core.studies.grading import FULL_MARKS
from lawbench_core.studies.records import Response
from lawbench_core.studies.seats import Seat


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
    hidden: bool = False  # its feedback is due, but another study on this host is using the same case
    corrected: bool = False  # whether the organiser changed the gold
    score: Score | None = None  # only if `revealed`, since evidence gives the gold away

    @property
    def is_mistake(self) -> bool:
        unanswered = self.response is None or self.response.kind == "skip"
        return self.revealed and (unanswered or (self.value is not None and self.value < FULL_MARKS))

    @property
    def shows_key(self) -> bool:
        """The gold and its law. Where a short answer was written, they wait for its mark."""
        written = self.by_hand and self.response is not None and self.response.kind == "answer"
        return self.revealed and not (written and self.value is None)

    @property
    def may_retry(self) -> bool:
        return self.is_mistake and not self.by_hand


def current(seat: Seat) -> Review:
    return _closed(seat, seat.cursor, None)


def overview(seat: Seat) -> list[Review]:
    """The items behind the participant, and the rest too once their feedback is out."""
    responses, hand = mark_records.of_person(seat), seat.participant.hand
    return [
        _review(seat, position, responses.get(number), explain=False)
        for position, number in enumerate(hand)
        if number not in seat.study.dropped and _reached(seat, position)
    ]


def total(seat: Seat, reviews: list[Review]) -> grading.Total | None:
    """Of an `overview`. None while a score that counts is held back, since a part would mislead."""
    answered = [(turn.response, turn) for turn in reviews if turn.counted and turn.response]
    study, hand = seat.study, seat.participant.hand
    if not (hand and study.feedback_is_due and all(turn.has_feedback for _, turn in answered)):
        return None
    return grading.total(study, hand, ((response, turn.value) for response, turn in answered))


def of_item(seat: Seat, position: int) -> Review:
    item = seat.item(position)
    if not _reached(seat, position):
        raise Withheld("studies.not_reached")
    return _review(seat, position, mark_records.of_person(seat).get(item.number), explain=True)


def to_retry(seat: Seat, position: int) -> Review:
    found = of_item(seat, position)
    if not found.revealed or found.by_hand:
        raise Withheld("studies.no_feedback")
    return found


def retry(seat: Seat, position: int, answer: str) -> Score:
    """Score another try at an item whose gold is out. It is not stored, and changes no mark."""
    to_retry(seat, position)
    item = seat.item(position)
    participation.check_length(answer)
    score = grading.explained(item, Response(seat.participant.number, item.number, "answer", answer))
    assert score is not None  # only a skip has none
    return score


def document(seat: Seat, position: int, number: int) -> Document:
    """A file that comes with an item that the participant has been shown."""
    documents = seat.item(position).example.documents
    if not (_reached(seat, position) or (position == seat.cursor and participation.stage(seat) == "item")):
        raise Withheld("studies.not_reached")
    if number >= len(documents) or not documents[number].path:
        raise lookup.NotFound("core.unknown_item", item=number)
    return documents[number]


def _reached(seat: Seat, position: int) -> bool:
    return position < seat.participant.position or (
        seat.study.over and seat.study.definition.feedback != "never"
    )


def _closed(seat: Seat, position: int, response: Response | None) -> Review:
    item = seat.item(position)
    return Review(
        position=position,
        practice=item.role == "practice",
        counted=item.role == "main",
        by_hand=grading.by_hand(item),
        example=item.without_gold,
        response=response and replace(response, mark=None, mark_detail=None, record=None),
        attempt=participation.next_attempt(response) if seat.may_answer else None,
    )


def _review(seat: Seat, position: int, response: Response | None, *, explain: bool) -> Review:
    item, closed = seat.item(position), _closed(seat, position, response)
    if not (item.role == "practice" or seat.study.feedback_is_due):
        return closed
    if withholding.withholds(item.example, seat.study.id):
        return replace(closed, hidden=True)
    value = grading.value_of(item, response) if response else None
    if closed.attempt and (value or 0.0) < FULL_MARKS:
        return replace(closed, has_feedback=True, value=value)
    if response and grading.is_overridden(item, response):  # its ticks would not add up to the total
        response = replace(response, mark_detail=None)
    opened = replace(closed, example=item.example, response=response, attempt=None)
    return replace(
        opened,
        has_feedback=True,
        value=value,
        revealed=True,
        corrected=item.first_gold is not None,
        score=grading.explained(item, response) if explain and response else None,
    )
