"""A participant's way through a study. The server keeps the order, the time and the deadline.

Every step may be sent twice, and has then happened once.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from lawbench_core import catalog
from lawbench_core.errors import InputError, Withheld
from lawbench_core.schema import Bilingual, Candidate
from lawbench_core.scoring import MAX_ANSWER_LENGTH
from lawbench_core.store import clock, tables
from lawbench_core.studies import dealing, grading, lookup, seats
from lawbench_core.studies.assessing import Assessor, is_closed
from lawbench_core.studies.definition import in_language
from lawbench_core.studies.enrolment import require_accepting
from lawbench_core.studies.records import Item, Kind, Response
from lawbench_core.studies.seats import Seat
from lawbench_core.wording import message

MAX_BACKGROUND_LENGTH = 1_000

Stage = Literal["background", "instructions", "item", "outside_help", "done"]

_ATTEMPTS = (
    select(*lookup.RESPONSE_COLUMNS)
    .filter_by(study=bindparam("study"), participant=bindparam("participant"), item=bindparam("item"))
    .order_by("attempt")
)
_INSERT = insert(tables.responses)


@dataclass(frozen=True)
class Receipt:
    """Proof that an answer to this item and attempt is on the disk."""

    stands: bool  # False if another answer came first, as from a second tab
    has_feedback: bool


def stage(seat: Seat) -> Stage:
    person, definition = seat.participant, seat.study.definition
    if person.started_at is None:
        if not seat.study.accepting:
            return "done"
        return "background" if definition.background and person.background is None else "instructions"
    if person.finished_at:
        return "done"
    if not _through(seat):
        return "item" if seat.study.accepting else "done"
    return "outside_help" if definition.ask_outside_help else "done"


def find(study_id: str, token: str) -> Seat:
    with lookup.reading(study_id) as (connection, study):
        return seats.by_token(connection, study, token, lock=False)


def arrive(study_id: str, token: str) -> Seat:
    """The seat, as its page is about to be shown. An item's time runs from its first showing."""
    seat = find(study_id, token)
    if (stage(seat) == "item" and seat.shown_at is None) or _due_to_finish(seat):
        with _seated(study_id, token) as (connection, seat):
            if _due_to_finish(seat):
                _settle(connection, seat, seat.released, finishing=True)
            elif seat.shown_at is None:
                seats.save(connection, seat, shown_at=clock.now(), seen_at=clock.now())
            return seats.by_token(connection, seat.study, token)
    return seat


def give_background(study_id: str, token: str, answers: Mapping[str, str]) -> None:
    with _seated(study_id, token) as (connection, seat):
        if seat.participant.background is not None:
            return
        require_accepting(seat.study)
        kept = {}
        for question in seat.study.definition.background:
            label = Bilingual(in_language(question.label, "zh"), in_language(question.label, "en"))
            given = answers.get(question.id, "").strip()
            offered = not question.options or any(option.id == given for option in question.options)
            if len(given) > MAX_BACKGROUND_LENGTH:
                raise InputError("studies.background_too_long", label=label, limit=MAX_BACKGROUND_LENGTH)
            if given and offered:
                kept[question.id] = given
            elif given or question.required:
                raise InputError("studies.background_needed", label=label)
        seats.save(connection, seat, background=kept)


def start(study_id: str, token: str) -> None:
    """Deal the hand and start the clock."""
    with _seated(study_id, token, lock_study=True) as (connection, seat):
        if seat.participant.started_at:
            return
        require_accepting(seat.study)
        if stage(seat) != "instructions":
            raise Withheld("studies.not_reached")
        hand = dealing.deal(connection, seat.study, seat.participant.number)
        if not hand:
            raise Withheld("studies.full")
        seats.save(connection, seat, hand=hand, started_at=clock.now(), seen_at=clock.now())


def submit(
    study_id: str,
    token: str,
    position: int,
    attempt: int,
    kind: Kind,
    answer: str = "",
    typed: str | None = None,
    assessor: Assessor | None = None,
) -> Receipt:
    """Returns only once the answer is committed with its mark. `typed` is the text from which it was picked.

    With the `assessor` that `rivals` has used, no scoring is left to hold up the others' answers.
    """
    answer = answer if kind == "answer" else ""
    check_length(answer)
    with _seated(study_id, token) as (connection, seat):
        item, definition = seat.item(position), seat.study.definition
        key = seat.key | {"item": item.number}
        earlier = [Response(*row) for row in connection.execute(_ATTEMPTS, key)]
        last = earlier[-1] if earlier else None
        has_feedback = kind != "skip" and (item.role == "practice" or definition.feedback == "at_once")
        replaces_skip = attempt == next_attempt(last) == 1 and last is not None and kind != "skip"
        if 1 <= attempt <= len(earlier) and not replaces_skip:
            stored = earlier[attempt - 1]
            return Receipt((stored.kind, stored.answer) == (kind, answer), has_feedback)
        _check_turn(seat, position, attempt, kind, last)
        may_be_blank = catalog.get_task(item.example.task).shape == "entities"  # finding none is an answer
        if kind == "answer" and not (answer.strip() or may_be_blank):
            raise InputError("studies.empty_answer")
        if replaces_skip:
            connection.execute(delete(tables.responses).filter_by(**key))
        now, current = clock.now(), position >= seat.participant.position
        since = (seat.shown_at if current else None) or seat.seen_at or now
        row = {
            "attempt": attempt,
            "kind": kind,
            "answer": answer,
            "typed": typed,
            "final": _is_final(seat, item, attempt, kind),
            "record": (assessor or Assessor()).completed(item, Response(0, item.number, kind, answer)),
        }
        timing = {"seconds": max(0.0, (now - since).total_seconds()), "submitted_at": now}
        connection.execute(_INSERT, key | row | timing)
        if current:
            # Unless feedback comes between, the next item appears now.
            seats.save(
                connection, seat, position=position + 1, shown_at=None if has_feedback else now, seen_at=now
            )
            seat = replace(seat, participant=replace(seat.participant, position=position + 1))
        else:
            seats.save(connection, seat, seen_at=now)
        released = seat.released | {item.number} if kind == "skip" else seat.released - {item.number}
        _settle(connection, seat, released, finishing=_due_to_finish(seat))
        return Receipt(True, has_feedback)


def check_length(answer: str) -> None:
    if len(answer) > MAX_ANSWER_LENGTH:
        role = message("core.role.answer")
        raise InputError("core.too_long", role=role, length=len(answer), limit=MAX_ANSWER_LENGTH)


def rivals(
    study_id: str, token: str, position: int, answer: str, assessor: Assessor | None = None
) -> tuple[Candidate, ...]:
    """What a text may mean, where the study's reading cannot tell. It says nothing of the gold."""
    seat = find(study_id, token)
    item = seat.item(position)
    if not (seat.may_answer and position <= seat.cursor and len(answer) <= MAX_ANSWER_LENGTH):
        return ()
    score = (assessor or Assessor()).score(item, answer)
    return score.candidates if score and is_closed(item.example) else ()


def next_attempt(last: Response | None) -> int | None:
    """None if no attempt is left. A skip uses none up, except in a blind study, where it is final."""
    if last is None:
        return 1
    if last.final or last.mark is not None:
        return None
    return 1 if last.kind == "skip" else last.attempt + 1


def give_up(study_id: str, token: str, position: int) -> None:
    """Trade the remaining attempts for the gold."""
    with _seated(study_id, token) as (connection, seat):
        key = seat.key | {"item": seat.item(position).number}
        connection.execute(update(tables.responses).filter_by(**key).values(final=True))


def finish(study_id: str, token: str, outside_help: bool) -> None:
    """Answer the closing question on outside help."""
    with _seated(study_id, token) as (connection, seat):
        if seat.participant.finished_at:
            return
        if stage(seat) != "outside_help":
            raise Withheld("studies.not_reached")
        seats.save(connection, seat, outside_help=outside_help)
        seat = replace(seat, participant=replace(seat.participant, outside_help=outside_help))
        _settle(connection, seat, seat.released, finishing=True)


@contextmanager
def _seated(study_id: str, token: str, *, lock_study: bool = False) -> Iterator[tuple[Connection, Seat]]:
    with lookup.writing(study_id, lock=lock_study) as (connection, study):
        yield connection, seats.by_token(connection, study, token)


def _check_turn(seat: Seat, position: int, attempt: int, kind: Kind, last: Response | None) -> None:
    require_accepting(seat.study)
    if seat.time_up:
        raise Withheld("studies.time_up")
    if position > seat.cursor:
        raise Withheld("studies.not_reached")
    if attempt != next_attempt(last) or (kind == "skip" and last):
        raise Withheld("studies.no_attempt")


def _is_final(seat: Seat, item: Item, attempt: int, kind: Kind) -> bool:
    definition = seat.study.definition
    if item.role != "main" or definition.blind:
        return True
    return kind != "skip" and attempt >= definition.attempts


def _through(seat: Seat) -> bool:
    """Whether the items, or the person's own time for them, have run out."""
    if seat.participant.started_at is None:
        return False
    return seat.cursor == len(seat.participant.hand) or seat.time_up


def _due_to_finish(seat: Seat) -> bool:
    return not (seat.participant.finished_at or seat.study.definition.ask_outside_help) and _through(seat)


def _settle(connection: Connection, seat: Seat, released: frozenset[int], *, finishing: bool) -> None:
    """What a person leaves unanswered goes to others, as does the whole hand of one who is excluded."""
    study, person = seat.study, seat.participant
    if finishing:
        seats.save(connection, seat, finished_at=clock.now())
        released |= set(person.hand[person.position :])
        if study.definition.shares_items:
            responses = lookup.responses_of(connection, study.id, person.number).values()
            if grading.exclusions(study, person, responses):
                released = frozenset(person.hand)
    seats.give_back(connection, seat, released)
