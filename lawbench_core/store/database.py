"""Connections and transactions, the same on SQLite and PostgreSQL."""

import logging
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite

from lawbench_core import settings
from lawbench_core.data.atomic import replacing
from lawbench_core.errors import InputError, excerpt
from lawbench_core.store import location, migration, pack_files
from lawbench_core.store.location import StoreUnavailable

WAIT_SECONDS = 30

_log = logging.getLogger(__name__)
_upgrading = threading.Lock()  # Alembic keeps its context in a global


class Database:
    def __init__(self, url: URL) -> None:
        self.file = _file_of(url)
        self._engine = _sqlite_engine(url) if self.file else _postgresql_engine(url)
        # SQLite's waiting writers poll, and some starve. Within a process they queue here instead.
        self._turn: AbstractContextManager[object] = threading.Lock() if self.file else nullcontext()

    @classmethod
    def at(cls, file: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(file)))

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Every query sees the same moment."""
        with _explained(), self._engine.connect() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """On the disk when the block ends, or not at all. Rows that will change are read `FOR UPDATE`."""
        with _explained(), self._turn, self._engine.begin() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def upgrade(self) -> None:
        with self.reading() as connection:
            if migration.revision_of(connection) == migration.REVISIONS[-1]:
                return
        with _upgrading, self.writing() as connection:
            migration.upgrade(connection)

    def purge(self) -> None:
        """Empty SQLite's log, which still holds the rows that were just erased."""
        if self.file:
            with _explained(), self._turn, self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()


_opening = threading.Lock()
_opened: dict[str, Database] = {}


def current() -> Database:
    """The database that the settings name, created and upgraded on first use."""
    url = location.url()
    if known := _opened.get(url):
        return known
    with _opening:
        if url not in _opened:
            close()
            _opened[url] = _open()
        return _opened[url]


def close() -> None:
    while _opened:
        _opened.popitem()[1].close()


def reading() -> AbstractContextManager[Connection]:
    return current().reading()


def writing() -> AbstractContextManager[Connection]:
    return current().writing()


def insert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """One that can say what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def _open() -> Database:
    given = settings.database_url()
    database = Database(parse_url(given)) if given else Database.at(location.default_file())
    try:
        with _explained(), _first_use(database.file) if database.file else nullcontext():
            database.upgrade()
            with database.reading() as connection:
                from_snapshot = pack_files.are_in(connection)
            if from_snapshot:
                with database.writing() as connection:
                    pack_files.take_out(connection)
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def _first_use(file: Path) -> Iterator[None]:
    """One process at a time: SQLite does not wait for a lock while it turns a new file to WAL."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{file}.lock"):
        snapshot = location.snapshot_file()
        if not file.exists():
            if snapshot and snapshot.exists():
                for suffix in ("-wal", "-shm"):
                    Path(f"{file}{suffix}").unlink(missing_ok=True)
                with snapshot.open("rb") as source, replacing(file) as target:
                    shutil.copyfileobj(source, target)
                file.chmod(0o600)
            else:
                file.touch(0o600)
        yield


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise InputError("studies.store.bad_url") from None  # the text may hold a password
    if url.get_backend_name() in {"postgres", "postgresql"}:
        if "@" in f"{url.host}{url.database}":  # the rest of a password would be looked up as a host
            raise InputError("studies.store.bad_url")
        return url.set(drivername="postgresql+psycopg")
    if _file_of(url) is None:
        raise InputError("studies.store.bad_url")
    return url


def _file_of(url: URL) -> Path | None:
    is_file = url.get_backend_name() == "sqlite" and url.database not in {None, "", ":memory:"}
    return Path(str(url.database)) if is_file else None


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},  # we say BEGIN ourselves
        pool_size=10,
        max_overflow=20,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    try:
        return create_engine(
            url,
            connect_args={"connect_timeout": 5, "client_encoding": "utf8"},
            pool_size=10,
            max_overflow=5,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise StoreUnavailable("studies.store.no_driver") from error


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (exc.IntegrityError, exc.ProgrammingError) as error:
        if getattr(error.orig, "sqlstate", "") != "42501":  # missing privileges are no fault of the code
            raise
        raise _unavailable(error.orig) from error
    except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error, OSError) as error:
        raise _unavailable(getattr(error, "orig", error)) from error


def _unavailable(cause: object) -> StoreUnavailable:
    line = excerpt(str(cause).partition("\n")[0], 200)
    _log.info("The store failed: %s", line)
    return StoreUnavailable("studies.store.failed", cause=line)
