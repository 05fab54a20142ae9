"""Values that all servers on one database share: the signing secret, failed guesses, uploads' progress."""

import secrets
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, delete, select

from lawbench_core.store import clock, database, location
from lawbench_core.store.tables import server_values as table


def get(key: str) -> Any:
    """None if there is no such value. Reading never creates a database."""
    if not location.exists():
        return None
    with database.reading() as connection:
        return connection.scalar(select(table.c.value).where(table.c.key == key))


def put(key: str, value: Any, lifetime: timedelta | None = None) -> None:
    """Keep any JSON data. After its `lifetime`, a later write removes it."""
    expires_at = clock.now() + lifetime if lifetime else None
    with database.writing() as connection:
        _remove_expired(connection)
        insert = database.insert(connection, table).values(
            key=key, value=value, tally=0, expires_at=expires_at
        )
        changed = {"value": insert.excluded.value, "expires_at": insert.excluded.expires_at}
        connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=changed))


def setdefault(key: str, value: Any) -> Any:
    """The value that was there first, whichever server put it."""
    with database.writing() as connection:
        connection.execute(
            database.insert(connection, table).values(key=key, value=value, tally=0).on_conflict_do_nothing()
        )
        return connection.scalar(select(table.c.value).where(table.c.key == key))


def remove(key: str) -> None:
    with database.writing() as connection:
        connection.execute(delete(table).where(table.c.key == key))


def signing_secret() -> str:
    return str(get("signing_secret") or setdefault("signing_secret", secrets.token_hex(32)))


def count(key: str, step: int, lifetime: timedelta) -> int:
    """Add to a tally and return it. A tally starts again once `lifetime` has passed since its first step."""
    now = clock.now()
    with database.writing() as connection:
        _remove_expired(connection)
        insert = database.insert(connection, table).values(
            key=key, tally=max(step, 0), expires_at=now + lifetime
        )
        upsert = insert.on_conflict_do_update(index_elements=["key"], set_={"tally": table.c.tally + step})
        return int(connection.execute(upsert.returning(table.c.tally)).scalar_one())


def _remove_expired(connection: Connection) -> None:
    expired = select(table.c.key).where(table.c.expires_at <= clock.now()).with_for_update(skip_locked=True)
    connection.execute(delete(table).where(table.c.key.in_(expired)))
