"""Open a transaction on a study, and read its participants and responses there."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select, update

from lawbench_core.errors import InputError, excerpt
from lawbench_core.store import database, location, tables
from lawbench_core.studies import item_copies
from lawbench_core.studies.definition import VERSION, Definition
from lawbench_core.studies.records import Item, Participant, Response, Study

RESPONSE_COLUMNS = [tables.responses.c[field.name] for field in fields(Response)]
_OF_PERSON = [field.name for field in fields(Participant) if field.name != "hand"]

# The organiser's removal of a student keeps their rows, so that it can be undone.
PRESENT = tables.participants.c.removed_at.is_(None)

_STATE = select(*(column for column in tables.studies.c if column.name != "definition")).where(
    tables.studies.c.id == bindparam("id")
)
_LOCKED_STATE = _STATE.with_for_update(key_share=True)
_RESPONSES = (
    select(*RESPONSE_COLUMNS)
    .filter_by(study=bindparam("study"), participant=bindparam("participant"))
    .order_by("item", "attempt")
)


class NotFound(InputError):
    """No such study, participant or item."""

    http_status = 404


@contextmanager
def reading(study_id: str) -> Iterator[tuple[Connection, Study]]:
    with _store(study_id).reading() as connection:
        yield connection, study(connection, study_id)


@contextmanager
def writing(study_id: str, *, lock: bool = True) -> Iterator[tuple[Connection, Study]]:
    with _store(study_id).writing() as connection:
        yield connection, study(connection, study_id, lock=lock)


def _store(study_id: str) -> database.Database:
    """A mistyped link must not create a database."""
    if not location.exists():
        raise NotFound("studies.unknown_study", study=excerpt(study_id))
    return database.current()


def save(connection: Connection, study_id: str, **values: object) -> None:
    connection.execute(update(tables.studies).filter_by(id=study_id).values(**values))


def corrections(connection: Connection, study_id: str) -> dict[str, Any]:
    """By item number, every key that the organiser has ever changed."""
    return connection.scalar(select(tables.studies.c.corrections).filter_by(id=study_id)) or {}


def study(connection: Connection, study_id: str, *, lock: bool = False) -> Study:
    """Whoever locks both takes the study before any of its participants."""
    row = connection.execute(_LOCKED_STATE if lock else _STATE, {"id": study_id.lower()}).first()
    if row is None:
        raise NotFound("studies.unknown_study", study=excerpt(study_id))
    slot = _frozen_part(location.url(), row.id, row.created_at)
    if not slot:
        document = connection.scalar(select(tables.studies.c.definition).filter_by(id=row.id))
        slot.append((stored_definition(document), item_copies.read_items(connection, row.id)))
    definition, items = slot[0]
    return Study(
        id=row.id,
        definition=definition,
        items=_corrected(items, row.corrections) if row.corrections else items,
        status=row.status,
        created_at=row.created_at,
        opened_at=row.opened_at,
        closed_at=row.closed_at,
        deadline=row.deadline,
        dropped=frozenset(row.dropped),
        withdrawn=row.withdrawn,
        by_code=bool(row.by_code),
        spares=frozenset(row.spares or ()),
    )


def _corrected(items: tuple[Item, ...], corrections: dict[str, Any]) -> tuple[Item, ...]:
    changed = list(items)
    for number, correction in corrections.items():
        item = replace(items[int(number)], accepted=tuple(map(tuple, correction["accepted"])))
        if (gold := correction["gold"]) != item.example.gold:
            item = replace(item.with_gold(gold), first_gold=item.example.gold)
        changed[item.number] = item
    return tuple(changed)


def stored_definition(document: Any) -> Definition:
    if document["version"] > VERSION:
        raise InputError("studies.definition.version", found=document["version"], known=VERSION)
    return Definition.model_validate(document)


def item(study: Study, number: int) -> Item:
    if not 0 <= number < len(study.items):
        raise NotFound("core.unknown_item", item=excerpt(number))
    return study.items[number]


def storable(number: int) -> int:
    """A number from an address, or 0, which nothing has, if no column could hold it."""
    return number if 0 < number < 2**31 else 0


def participant(row: Row[Any]) -> Participant:
    stored = row._mapping
    return Participant(**{name: stored[name] for name in _OF_PERSON}, hand=tuple(row.hand))


def responses_of(connection: Connection, study_id: str, number: int) -> dict[int, Response]:
    """By item, one participant's last attempt."""
    rows = connection.execute(_RESPONSES, {"study": study_id, "participant": number})
    return {row.item: Response(*row) for row in rows}


@lru_cache(maxsize=32)
def _frozen_part(*key: object) -> list[tuple[Definition, tuple[Item, ...]]]:
    """Where the part of a study that never changes is kept once read."""
    return []
