"""What an organiser does to a study. The caller checks that it is the organiser who asks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from sqlalchemy import Connection, delete, func, insert, select, update

from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Language, Progress
from lawbench_core.store import clock, database, location, snapshots, tables
from lawbench_core.studies import (
    codes,
    definition_file,
    item_copies,
    lookup,
    publishing,
    roster_codes,
    seats,
    selection,
    withholding,
)
from lawbench_core.studies.definition import MAX_PARTICIPANTS, Definition, RosterEntry, in_language
from lawbench_core.studies.records import Item, Study, StudyStatus
from lawbench_core.wording import LANGUAGES


@dataclass(frozen=True)
class Listing:
    id: str
    definition: Definition
    status: StudyStatus  # "closed" also once the deadline has passed
    created_at: datetime
    deadline: datetime | None
    items: int
    participants: int


def create(definition: Definition, progress: Progress | None = None, *, opened: bool = False) -> Study:
    """Freeze a definition and its items. Unless `opened`, it is a draft, which nobody can join yet."""
    if opened:
        _check_ready(definition, definition.deadline, definition.roster)
    items = selection.choose_items(definition, progress)
    with database.writing() as connection:
        study_id = _insert(connection, definition, items)
    return open_study(study_id) if opened else get(study_id)


def copy(study_id: str, title: str = "") -> Study:
    """A draft for another group, with the items as they stand: dropped ones dropped, golds as corrected."""
    study = get(study_id)
    taken = {
        in_language(other.definition.title, language) for other in list_studies() for language in LANGUAGES
    }
    changed = {
        "title": title or _numbered(study.definition.title, taken),
        "deadline": None,
        "simulated": False,
    }
    definition = definition_file.parse(study.definition.document() | changed)
    with database.writing() as connection:
        corrections = lookup.corrections(connection, study.id)
        twin = _insert(connection, definition, item_copies.read_items(connection, study.id))
        lookup.save(connection, twin, dropped=sorted(study.dropped), corrections=corrections)
    return get(twin)


def _numbered(title: str | Mapping[Language, str], taken: set[str]) -> str | dict[Language, str]:
    def free(text: str) -> str:
        stem = re.sub(r" \(\d{1,3}\)$", "", text)
        return next(name for number in count(2) if (name := f"{stem} ({number})") not in taken)

    return (
        free(title) if isinstance(title, str) else {language: free(text) for language, text in title.items()}
    )


def _insert(connection: Connection, definition: Definition, items: Sequence[Item]) -> str:
    study_id = codes.random_code(8).lower()
    connection.execute(
        insert(tables.studies).values(
            id=study_id,
            definition=definition.document() | {"roster": []},
            status="draft",
            withholds=definition.withholds,
            created_at=clock.now(),
            deadline=definition.deadline,
            dropped=[],
            joined=0,
            withdrawn=0,
        )
    )
    item_copies.write_items(connection, study_id, items)
    _write_roster(connection, study_id, definition.roster)
    _give_codes(connection, study_id)
    return study_id


def _give_codes(connection: Connection, study_id: str) -> None:
    study = lookup.study(connection, study_id, lock=True)
    if study.definition.join == "roster" and study.definition.personal_codes:
        roster_codes.require_codes(connection, study)


def get(study_id: str) -> Study:
    with lookup.reading(study_id) as (_, study):
        return study


def list_studies() -> list[Listing]:
    """Newest first."""
    if not location.exists():
        return []
    studies, now = tables.studies.c, clock.now()
    main = select(func.count()).where(tables.items.c.study == studies.id, tables.items.c.role == "main")
    people = select(func.count()).where(tables.participants.c.study == studies.id, lookup.PRESENT)
    counts = main.scalar_subquery().label("size"), people.scalar_subquery().label("people")
    query = select(tables.studies, *counts).order_by(studies.created_at.desc())
    with database.reading() as connection:
        return [
            Listing(
                id=row.id,
                definition=lookup.stored_definition(row.definition),
                status="closed"
                if row.status == "open" and row.deadline and row.deadline <= now
                else row.status,
                created_at=row.created_at,
                deadline=row.deadline,
                items=row.size,
                participants=row.people,
            )
            for row in connection.execute(query)
        ]


def open_study(study_id: str) -> Study:
    study = get(study_id)
    _check_ready(study.definition, study.deadline, roster(study.id))
    if not (study.opened_at or study.by_code):  # a draft of an earlier release has no codes yet
        with database.writing() as connection:
            _give_codes(connection, study.id)
    return _change(study.id, status="open", opened_at=study.opened_at or clock.now(), closed_at=None)


def close_study(study_id: str) -> Study:
    """Stops answers, and releases feedback that was waiting for the deadline."""
    return _change(study_id, status="closed", closed_at=get(study_id).closed_at or clock.now())


def hidden_by(study: Study) -> list[Study]:
    """Studies on the same cases whose people have their feedback, which this one hides while it is open."""
    if not study.definition.withholds:
        return []
    secret = withholding.marks_of(study)
    others = (
        get(other.id)
        for other in list_studies()
        if other.id != study.id and other.participants and not other.definition.simulated
    )
    return [other for other in others if other.feedback_is_due and secret & withholding.marks_of(other)]


def gives_away_private_golds(study: Study) -> bool:
    """As the organiser chose, or since the pack was made private after the class was set."""
    splits = {item.example.split for item in study.counted_items}
    return study.definition.feedback == "at_once" and any(map(publishing.is_private, splits))


def spare(study_id: str, spared: bool) -> Study:
    """Whether the people of `hidden_by` keep their feedback. They could pass the golds on."""
    return _change(study_id, spares=[other.id for other in hidden_by(get(study_id))] if spared else [])


def set_deadline(study_id: str, deadline: datetime | None) -> Study:
    if deadline and (deadline.tzinfo is None or not 2000 <= deadline.year < 3000):
        raise InputError("studies.definition.moment")
    return _change(study_id, deadline=deadline)


def delete_study(study_id: str) -> None:
    """Erases the study with all its participants and answers."""
    with lookup.writing(study_id) as (connection, study):
        connection.execute(delete(tables.studies).filter_by(id=study.id))
    location.announce_change()
    item_copies.remove_documents(study.id)
    snapshots.after_erasure()


def roster(study_id: str) -> list[RosterEntry]:
    with lookup.reading(study_id) as (connection, study):
        return [RosterEntry(id=line.id, name=line.name) for line in roster_codes.lines(connection, study)]


def set_roster(study_id: str, entries: Sequence[RosterEntry]) -> None:
    """Replaces the roster, at any time. Those who have joined keep their answers, and lines their codes."""
    with lookup.writing(study_id) as (connection, study):
        if study.definition.join != "roster":
            raise InputError("studies.definition.roster_unused")
        handed_out = roster_codes.by_identity(connection, study)
        connection.execute(delete(tables.roster).filter_by(study=study.id))
        _write_roster(connection, study.id, entries)
        if study.by_code:
            roster_codes.fill(connection, study, handed_out)
        people, lines = tables.participants.c, tables.roster.c
        name = select(lines.name).where(
            lines.study == study.id, lines.identity == people.identity, lines.name != ""
        )
        renamed = update(tables.participants).where(people.study == study.id, name.exists())
        connection.execute(renamed.values(name=name.scalar_subquery()))


def seat_of(study_id: str, participant: int) -> seats.Seat:
    with lookup.reading(study_id) as (connection, study):
        return seats.by_number(connection, study, participant, lock=False)


def drop_item(study_id: str, item: int, dropped: bool = True) -> None:
    """A dropped item is no longer shown or counted. Its answers are kept, so it can be taken back."""
    with lookup.writing(study_id) as (connection, study):
        lookup.item(study, item)
        numbers = study.dropped | {item} if dropped else study.dropped - {item}
        lookup.save(connection, study.id, dropped=sorted(numbers))


def _check_ready(definition: Definition, deadline: datetime | None, entries: Sequence[RosterEntry]) -> None:
    if deadline and deadline <= clock.now():
        raise InputError("studies.deadline_passed")
    if definition.join == "roster" and not entries:
        raise InputError("studies.roster_empty")


def _change(study_id: str, **values: object) -> Study:
    with lookup.writing(study_id) as (connection, study):
        lookup.save(connection, study.id, **values)
        study = lookup.study(connection, study.id)
    location.announce_change()
    snapshots.refresh()  # or a crash could bring back a deadline that has passed, and with it the golds
    return study


def _write_roster(connection: Connection, study_id: str, entries: Sequence[RosterEntry]) -> None:
    if len(entries) > MAX_PARTICIPANTS:
        raise InputError("studies.definition.too_long", max_length=MAX_PARTICIPANTS)
    rows: dict[str, dict[str, object]] = {}
    for position, entry in enumerate(entries):
        if (identity := codes.comparable(entry.id)) in rows:
            raise InputError("studies.definition.repeated", value=excerpt(entry.id))
        rows[identity] = {"study": study_id, "identity": identity, "position": position, **entry.model_dump()}
    if rows:
        connection.execute(insert(tables.roster), list(rows.values()))
