"""Backups. From either database a backup is one SQLite file, which later releases upgrade like any store."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, delete, func, insert, select

from lawbench_core.data.atomic import replacing
from lawbench_core.errors import InputError
from lawbench_core.store import database, location, migration, pack_files, results, tables
from lawbench_core.store.database import Database
from lawbench_core.store.location import StoreUnavailable

_SQLITE_HEADER = b"SQLite format 3\x00"


def write(path: Path) -> None:
    """A copy as of one moment, while servers go on. `path` gets a closed file, so it may be on a bucket."""
    # As with a wrong home folder, where an empty copy would replace a good one.
    if not (location.exists() or location.pack_files()):
        raise InputError("studies.store.absent", file=location.default_file())
    live = database.current()
    if live.file and path.exists() and path.samefile(live.file):
        raise InputError("studies.store.same_file", file=path.name)
    with _scratch_file() as file:
        if live.file:
            with live.reading() as source, closing(sqlite3.connect(file)) as copy:
                source.connection.backup(copy)
        else:
            with closing(Database.at(file)) as spare:
                spare.upgrade()
                with live.reading() as source, spare.writing() as target:
                    _copy_rows(source, target)
        with closing(Database.at(file)) as spare, spare.writing() as target:
            pack_files.put_in(target)
        with file.open("rb") as finished, replacing(path) as stream:
            shutil.copyfileobj(finished, stream)


def restore(path: Path, *, replace: bool = False, name: str = "") -> int:
    """Put a backup in place of the store's content, wholly or not at all. Returns the number of studies.

    `name` is what an error calls the file, if not by its own name.
    """
    with _opened(path, name or path.name) as backup, backup.reading() as source, database.writing() as target:
        if not replace and (present := _count_studies(target)):
            raise InputError("studies.store.not_empty", count=present)
        if not replace:
            pack_files.require_no_clash(source)
        for table in reversed(tables.metadata.sorted_tables):
            if table is not tables.results:
                target.execute(delete(table))
        results.clear_for(source, target)
        _copy_rows(source, target)
        pack_files.write_out(source)
        count = _count_studies(target)
    location.announce_change()
    return count


@contextmanager
def _opened(path: Path, name: str) -> Iterator[Database]:
    """A checked and upgraded copy: the backup itself is never changed."""
    refusal = InputError("studies.store.not_a_backup", file=name)
    with path.open("rb") as stream:
        if stream.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
            raise refusal
    if (log := Path(f"{path}-wal")).exists() and log.stat().st_size:
        raise InputError("studies.store.in_use", file=path.name)
    with _scratch_file() as file, closing(Database.at(file)) as backup:
        shutil.copyfile(path, file)
        try:
            with backup.reading() as connection:
                sound = connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
                if not sound or migration.revision_of(connection) is None:
                    raise refusal
        except StoreUnavailable as error:
            raise (refusal if error.__cause__ else error) from None
        backup.upgrade()
        yield backup


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="lawbench-") as folder:
        yield Path(folder) / "copy.sqlite3"


def _copy_rows(source: Connection, target: Connection) -> None:
    for table in tables.metadata.sorted_tables:
        if table is tables.pack_files:
            continue
        size = 1 if table in (tables.documents, tables.results) else 2_000
        for rows in source.execute(select(table).execution_options(yield_per=size)).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])


def _count_studies(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(tables.studies)).scalar_one()
