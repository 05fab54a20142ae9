"""A server gets the statute book ready as it starts, and keeps trying while the network fails."""

import logging
import threading
import time
from itertools import count
from pathlib import Path

from lawbench_core import settings, workers
from lawbench_core.data import download
from lawbench_core.data.retries import backoff
from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Message
from lawbench_core.wording import message

_threads: dict[Path, threading.Thread] = {}
_starting = threading.Lock()


def start() -> None:
    """Returns at once. Does nothing while an earlier call is at work."""
    with _starting:
        if not under_way():
            home = settings.home()
            _threads[home] = threading.Thread(target=_warm, args=(home,), name="statutes", daemon=True)
            _threads[home].start()


def under_way() -> bool:
    return (thread := _threads.get(settings.home())) is not None and thread.is_alive()


def ready() -> bool:
    """Whether the whole book is here, and can be searched."""
    from lawbench_core.law import index

    try:
        return index.path().is_file()
    except LawBenchError:  # an updated book is damaged, which `start` reports to the host
        return False


def absence() -> Message:
    """What a visitor is told while the book is not here."""
    return message("law.coming" if under_way() or download.uses_network() else "law.absent")


def wait(seconds: float) -> bool:
    """Start if need be. Whether the book is ready within the time."""
    if not ready():
        start()
        _threads[settings.home()].join(seconds)
    return ready()


def _warm(home: Path) -> None:
    from lawbench_core.law import index

    for failures in count(1):
        try:
            return index.prepare()
        except LawBenchError as error:
            if isinstance(error, workers.Lost) and not workers.at_hand():  # the server has closed
                return
            if failures == 1:  # the remedy is the host's business, so no page gives it
                logging.getLogger(__name__).warning("%s", error)
        if not download.uses_network():
            return
        time.sleep(backoff(failures + 1))
        if settings.home() != home:
            return
