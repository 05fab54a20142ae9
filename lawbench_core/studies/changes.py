"""The organiser's changes to marks, golds, attempts and people. Each is recorded, and can be undone."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from lawbench_core import importing
from lawbench_core.errors import InputError, excerpt
from lawbench_core.store import clock, snapshots, tables
from lawbench_core.studies import assessing, change_log, codes, grading, lookup, mark_records, seats
from lawbench_core.studies.records import Item, Response, Study


def mark(
    study_id: str, participant: int, item: int, value: float | None, detail: Any = None, gold: str = ""
) -> None:
    """Mark the last attempt from 0 to 1, or with None go back to its score. No attempt follows a mark.

    `detail` is JSON data on how the mark came about. A rubric's penalties can take such a mark below 0.
    `gold` holds the key points that it refers to, if not the item's of today.
    """
    _check_mark(value, may_be_negative=detail is not None)
    with lookup.writing(study_id) as (connection, study):
        old = _mark_of(_last_attempt(connection, study, participant, item))
        own = study.items[item]
        gold = gold or own.example.gold
        if isinstance(detail, dict) and gold != (own.first_gold or own.example.gold):
            detail = detail | {"gold": gold}
        new = old | {"mark": value, "detail": None if value is None else detail}
        _write_mark(connection, study, participant, item, new)
        change_log.record(connection, study, ("mark", participant, item, old, new))


def correct_gold(study_id: str, item: int, typed: str) -> None:
    """Every answer is scored against it, later ones too. Marks stay."""

    def corrected(own: Item) -> Item:
        _require_scorer(own)
        if not typed.strip():
            raise InputError("studies.no_gold")
        return own.with_gold(importing.checked_gold(replace(own.example, gold=typed.strip())))

    _change_key(study_id, item, corrected)


def mend_key_points(study_id: str, item: int, form: Mapping[str, object]) -> None:
    """From the fields of the suite's editor. Ticks follow their key points, and given totals stay."""

    def mended(own: Item) -> Item:
        if not grading.has_key_points(own):
            raise InputError("studies.no_key_points")
        return own.with_gold(grading.marking_of(own).mended(own.example, form))

    _change_key(study_id, item, mended)


def accept(study_id: str, item: int, answer: str, value: float | None = 1.0) -> None:
    """Give a mark to every answer that says the same, later ones too, or with None take it back.

    An answer that has a mark of its own keeps it.
    """
    _check_mark(value)
    if not answer.strip():
        raise InputError("studies.no_gold")

    def accepting(own: Item) -> Item:
        _require_scorer(own)
        say_the_same = assessing.Assessor().say_the_same
        others = [entry for entry in own.accepted if not say_the_same(own, entry[0], answer)]
        return replace(own, accepted=tuple(others if value is None else [*others, (answer, value)]))

    _change_key(study_id, item, accepting)


def remove_attempt(study_id: str, participant: int, item: int) -> None:
    """The last one, so that the person can answer again. The record keeps its text and its mark."""
    with lookup.writing(study_id) as (connection, study):
        last = _last_attempt(connection, study, participant, item)
        key = {"study": study.id, "participant": participant, "item": item, "attempt": last.attempt}
        connection.execute(delete(tables.responses).filter_by(**key))
        old = asdict(last) | {"submitted_at": last.given}
        change_log.record(connection, study, ("attempt", participant, item, old, None))


def remove_person(study_id: str, participant: int, *, erase: bool = False) -> None:
    """Their name or id is free again. A class keeps their answers out of sight, unless told to `erase`."""
    with lookup.writing(study_id) as (connection, study):
        seat = seats.by_number(connection, study, participant)
        if study.definition.is_class and not erase:
            seats.give_back(connection, seat, seat.participant.hand)
            seats.save(connection, seat, removed_at=clock.now(), identity=None)
            old = {"released": sorted(seat.released)}
            change_log.record(connection, study, ("person", participant, None, old, None))
            return
        seats.erase(connection, seat)
    snapshots.after_erasure()


def undo(study_id: str, number: int, *, whole: bool = False) -> None:
    """Refused if it would overwrite something later. Undoing twice is undoing once.

    With `whole`, all that the same act changed is undone, as for a regrade.
    """
    mark_records.settle(study_id)
    with lookup.writing(study_id) as (connection, study):
        own = select(tables.changes).filter_by(study=study.id)
        change = connection.execute(own.filter_by(number=lookup.storable(number))).first()
        if change is None or change.kind not in _UNDO:
            raise lookup.NotFound("studies.unknown_change")
        same_act = own.filter_by(kind=change.kind, made_at=change.made_at)
        for each in connection.execute(same_act).all() if whole else [change]:
            if each.undone_at is None:
                _UNDO[each.kind](connection, study, each)
                key = {"study": study.id, "number": each.number}
                connection.execute(update(tables.changes).filter_by(**key).values(undone_at=clock.now()))
    mark_records.settle(study_id)


def _undo_regrade(connection: Connection, study: Study, change: Any) -> None:
    item, old, new = study.items[change.item], change.old["record"], change.new["record"]
    now = lookup.responses_of(connection, study.id, change.participant).get(change.item)
    if now is None or now.given != change.new["given"]:
        raise InputError("studies.changed_since")
    _require(assessing.stored_grade(item, now) == assessing.stored_grade(item, replace(now, record=new)))
    mark_records.write(connection, study, [(now, old)])


def _undo_mark(connection: Connection, study: Study, change: Any) -> None:
    _require(_mark_of(_last_attempt(connection, study, change.participant, change.item)) == change.new)
    _write_mark(connection, study, change.participant, change.item, change.old)


def _undo_key(connection: Connection, study: Study, change: Any) -> None:
    _require(_key_of(study.items[change.item]) == change.new)
    _write_key(connection, study, change.item, change.old)


def _undo_attempt(connection: Connection, study: Study, change: Any) -> None:
    seats.by_number(connection, study, change.participant)
    last = lookup.responses_of(connection, study.id, change.participant).get(change.item)
    _require((last.attempt if last else 0) == change.old["attempt"] - 1)
    row = change.old | {"study": study.id, "submitted_at": datetime.fromisoformat(change.old["submitted_at"])}
    connection.execute(insert(tables.responses), row)


def _undo_person(connection: Connection, study: Study, change: Any) -> None:
    theirs = select(tables.participants).filter_by(study=study.id, number=change.participant)
    seat = seats.from_row(study, connection.execute(theirs).first())
    who = seat.participant.external_id or seat.participant.name
    identity = codes.comparable(who) or None
    if identity and connection.scalar(
        select(tables.participants.c.number).filter_by(study=study.id, identity=identity)
    ):
        raise InputError("studies.place_taken", who=excerpt(who))
    seats.save(connection, seat, removed_at=None, identity=identity)
    seats.give_back(connection, seat, change.old["released"])


_UNDO = {
    "mark": _undo_mark,
    "key": _undo_key,
    "attempt": _undo_attempt,
    "person": _undo_person,
    "regrade": _undo_regrade,
}


def _require_scorer(item: Item) -> None:
    if grading.by_hand(item):
        raise InputError("studies.marked_by_hand")


def _require(unchanged: bool) -> None:
    if not unchanged:
        raise InputError("studies.changed_since")


def _check_mark(value: float | None, *, may_be_negative: bool = False) -> None:
    if value is not None and not (math.isfinite(value) and value <= 1 and (value >= 0 or may_be_negative)):
        raise InputError("studies.bad_mark", mark=excerpt(value))


def _last_attempt(connection: Connection, study: Study, participant: int, item: int) -> Response:
    """Locks the person, so that no further attempt comes in between."""
    seats.by_number(connection, study, participant)
    if (response := lookup.responses_of(connection, study.id, participant).get(item)) is None:
        raise lookup.NotFound("studies.no_response")
    return response


def _mark_of(last: Response) -> dict[str, Any]:
    return {"attempt": last.attempt, "given": last.given, "mark": last.mark, "detail": last.mark_detail}


def _write_mark(
    connection: Connection, study: Study, participant: int, item: int, new: dict[str, Any]
) -> None:
    key = {"study": study.id, "participant": participant, "item": item, "attempt": new["attempt"]}
    connection.execute(
        update(tables.responses).filter_by(**key).values(mark=new["mark"], mark_detail=new["detail"])
    )


def _key_of(item: Item) -> dict[str, Any]:
    return {"gold": item.example.gold, "accepted": [list(entry) for entry in item.accepted]}


def _change_key(study_id: str, number: int, changed: Callable[[Item], Item]) -> None:
    mark_records.settle(study_id)  # the marks under the old gold are kept for an undo
    with lookup.writing(study_id) as (connection, study):
        item = lookup.item(study, number)
        new = _key_of(changed(item))
        _write_key(connection, study, number, new)
        change_log.record(connection, study, ("key", None, number, _key_of(item), new))
    mark_records.settle(study_id)


def _write_key(connection: Connection, study: Study, number: int, key: dict[str, Any]) -> None:
    known = lookup.corrections(connection, study.id)
    lookup.save(connection, study.id, corrections=known | {str(number): key})
