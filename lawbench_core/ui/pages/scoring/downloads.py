"""Fetches a page's data in the background, so that a slow download shows its progress."""

import threading
from collections.abc import Sequence

from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile

PATIENCE_SECONDS = 3.0

_running: dict[tuple[PublicFile, ...], threading.Thread] = {}
_starting = threading.Lock()


def under_way(files: Sequence[PublicFile]) -> float | None:
    """The share of the files that are here, or None once the download has ended, well or badly."""
    key = tuple(files)
    with _starting:
        if (thread := _running.get(key)) is None:
            thread = _running[key] = threading.Thread(target=_fetch, args=(key,), daemon=True)
            thread.start()
    thread.join(PATIENCE_SECONDS)
    if thread.is_alive():
        return sum(map(download.is_stored, files)) / len(files)
    with _starting:
        _running.pop(key, None)
    return None


def _fetch(files: Sequence[PublicFile]) -> None:
    for file in files:
        download.obtainable(file)
