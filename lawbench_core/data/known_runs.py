"""The folders that `lawbench run` has written, so that the leaderboard can list them."""

import json
import os
from pathlib import Path

from lawbench_core import settings
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError

VERSION = 1


def remember(folder: Path) -> None:
    from filelock import FileLock

    settings.home().mkdir(parents=True, exist_ok=True)
    with FileLock(settings.home() / "known_runs.lock", timeout=20):
        folders = list(dict.fromkeys([*_listed(), str(folder.resolve())]))
        write_atomically(_path(), json.dumps({"version": VERSION, "folders": folders}).encode("ascii"))


def known_runs() -> list[Path]:
    """Oldest first. A folder that is gone is left out but not forgotten: its drive may come back."""
    return [Path(folder) for folder in _listed() if os.path.isfile(Path(folder, "run.json"))]  # noqa: PTH113


def _path() -> Path:
    return settings.home() / "known_runs.json"


def _listed() -> list[str]:
    try:
        stored = json.loads(_path().read_bytes())
        if stored["version"] <= VERSION:
            return [folder for folder in stored["folders"] if isinstance(folder, str)]
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return []  # only a convenience: running a command again lists its folder again
    raise InputError("runs.newer", file=_path())
