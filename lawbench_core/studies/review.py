"""What a participant may see of their own answers. Every gold and score on their pages comes through here."""

from dataclasses import dataclass, replace

from lawbench_core import scoring
from lawbench_core.errors import Withheld
from lawbench_core.schema import Example, Score
from lawbench_core.studies import grading, lookup, participation, withholding
from lawbench_core.studies.records import Item, Response
from lawbench_core.studies.seats import Seat
from lawbench_core.studies.store import database


@dataclass(frozen=True)
class Review:
    position: int
    practice: bool
    counted: bool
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


_FULL_MARKS = 0.9999  # some metrics add a tiny number to a denominator


def question_only(example: Example) -> Example:
    return replace(example, gold="", explanation=None, samples={})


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


def retry(seat: Seat, position: int, answer: str) -> Score:
    """Score another try at an item whose gold is out. It is not stored, and changes no mark."""
    if not of_item(seat, position).revealed:
        raise Withheld("studies.no_feedback")
    item = seat.item(position)
    return scoring.score_example(item.example, answer, item.reading)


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


def _review(seat: Seat, position: int, response: Response | None, *, explain: bool) -> Review:
    item = seat.item(position)
    attempt = participation.next_attempt(response) if seat.may_answer else None
    unmarked = response and replace(response, mark=None, mark_detail=None)
    role = item.role
    closed = Review(
        position, role == "practice", role == "main", question_only(item.example), unmarked, attempt
    )
    if not _feedback_is_out(seat, item):
        return closed
    score = grading.grade(item, response, explain=explain) if response else None
    value = score.value if score else None
    if attempt and (value or 0.0) < _FULL_MARKS:
        return replace(closed, has_feedback=True, value=value)
    opened = replace(closed, example=item.example, response=response, attempt=None)
    return replace(opened, has_feedback=True, value=value, revealed=True, score=score)
