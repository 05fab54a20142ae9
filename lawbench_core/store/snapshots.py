"""Keep a copy of the SQLite store in a folder that outlives the disk, such as a Space's bucket.

The live file stays on the local disk, since a bucket has no locks. `database` takes the snapshot back when it
finds no live file. There is only one snapshot, replaced whole, so what is erased leaves no older copy behind.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from lawbench_core import settings
from lawbench_core.errors import LawBenchError
from lawbench_core.store import location

INTERVAL_SECONDS = 30.0

_log = logging.getLogger(__name__)


def at_risk() -> bool:
    """Whether a restart of this host would lose every study."""
    in_sqlite = location.url().startswith("sqlite")
    return settings.on_space() and in_sqlite and not _lasts(settings.snapshot_folder())


def _lasts(folder: Path | None) -> bool:
    """On a Space only a mounted volume does: any other folder is on the container's disk, or in memory."""
    import psutil

    if folder is None:
        return False
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    folder = folder.resolve()
    mount = next((path for path in (folder, *folder.parents[:-1]) if path in kinds), None)
    return mount is not None and kinds[mount] not in {"tmpfs", "ramfs", "overlay"}


def take() -> None:
    """Write the snapshot now, if a folder is set and the store is SQLite."""
    snapshot = location.snapshot_file()
    if snapshot is None or not _anything_to_keep():
        return
    from lawbench_core.store import backup, database

    if file := database.current().file:
        # In turn, or a slow copy from before a withdrawal could replace the one from after it.
        with FileLock(f"{file}.snapshot.lock"):
            for cut_short in snapshot.parent.glob(f".{snapshot.name}.*.part"):
                cut_short.unlink(missing_ok=True)
            with database.reading() as connection:
                own = connection.exec_driver_sql("PRAGMA application_id").scalar()
            if snapshot.exists() and (origin := _origin(snapshot)) != own:
                aside = snapshot.replace(snapshot.with_stem(f"{snapshot.stem}-{origin:08x}"))
                _log.warning(
                    "The snapshot folder held another database's studies. They are kept in %s", aside
                )
            backup.write(snapshot)


def _origin(snapshot: Path) -> int:
    """The application id in the file's header."""
    with snapshot.open("rb") as stream:
        return int.from_bytes(stream.read(72)[68:])


def refresh() -> None:
    """`take`, for after a change that stands whether or not its snapshot can be written."""
    with _logged():
        take()


def after_erasure() -> None:
    """Take erased rows out of SQLite's log and the snapshot too. After a failure, the next snapshot does."""
    from lawbench_core.store import database

    with _logged():
        database.current().purge()
    refresh()


@contextmanager
def keeping() -> Iterator[None]:
    """For a server's lifetime: a snapshot every INTERVAL_SECONDS if anything changed, and one at the end."""
    if location.snapshot_file() is None:
        yield
        return
    with _logged():
        if location.exists():  # on a new disk, the packs are back before the first visitor
            _state()
    stop = threading.Event()
    keeper = threading.Thread(target=_keep, args=(stop,), name="snapshots", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join()


def _keep(stop: threading.Event) -> None:
    taken, stopping = None, False
    while True:
        with _logged():
            if _anything_to_keep() and (state := _state()) != taken:
                take()
                taken = state
        if stopping:
            return
        stopping = stop.wait(INTERVAL_SECONDS)


def _anything_to_keep() -> bool:
    return location.exists() or bool(location.pack_files())


def _state() -> list[tuple[Path, int, int]]:
    """Changes with every commit and every pack, whichever process makes it."""
    from lawbench_core.store import database

    state = []
    if file := database.current().file:
        for path in (file, Path(f"{file}-wal"), *location.pack_files()):
            with suppress(FileNotFoundError):
                status = path.stat()
                state.append((path, status.st_mtime_ns, status.st_size))
    return state


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except (LawBenchError, OSError) as error:
        _log.error("The snapshot of the studies is not up to date: %s", error)
