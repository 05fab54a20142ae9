"""Where the store is, and whether there is one. This module needs no SQLAlchemy and creates nothing."""

from functools import lru_cache
from pathlib import Path

from lawbench_core import settings
from lawbench_core.errors import LawBenchError


class StoreUnavailable(LawBenchError):
    """The database cannot be opened, read or written. Nothing of the failed step was kept."""

    http_status = 503


def default_file() -> Path:
    return _file_in(settings.home())


@lru_cache(maxsize=1)  # every access check asks
def _file_in(home: Path) -> Path:
    return home / "studies.sqlite3"


def url() -> str:
    return settings.database_url() or f"sqlite:///{default_file()}"


def snapshot_file() -> Path | None:
    folder = settings.snapshot_folder()
    return folder / "studies-snapshot.sqlite3" if folder else None


def pack_files() -> list[Path]:
    """The installed packs, and the marks that withhold them."""
    return sorted(path for path in settings.home().glob("packs/*") if path.suffix in {".json", ".withheld"})


def exists() -> bool:
    """Whether there may be any study: a database is named, is here, or waits in a snapshot."""
    if settings.database_url() or default_file().exists():
        return True
    snapshot = snapshot_file()
    return snapshot is not None and snapshot.exists()


_revision = 0


def revision() -> int:
    """Rises when this process opens, closes or deletes a study, so that its caches need not wait."""
    return _revision


def announce_change() -> None:
    global _revision
    _revision += 1
