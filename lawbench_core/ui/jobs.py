"""Work that a page waits for: it runs in a thread, tells how far it is, and serves all who ask."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Message, Progress
from lawbench_core.wording import message

T = TypeVar("T")


@dataclass
class Job(Generic[T]):
    result: T | None = None
    failure: Message | None = None
    done: int = 0
    total: int = 0
    started: float = field(default_factory=time.monotonic)
    _ended: threading.Event = field(default_factory=threading.Event)

    @property
    def finished(self) -> bool:
        return self._ended.is_set()

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    @property
    def state(self) -> dict[str, object]:
        """What a page polls for."""
        return {"done": self.done, "total": self.total, "finished": self.finished}

    def wait(self, seconds: float | None = None) -> bool:
        return self._ended.wait(seconds)

    def report(self, name: str, done: int, total: int) -> None:
        self.done, self.total = done, total

    def run(self, work: Callable[[Progress], T], turn: AbstractContextManager[object]) -> None:
        try:
            with turn:
                self.result = work(self.report)
        except LawBenchError as error:
            self.failure = error.message
        except Exception:  # nobody must wait for ever
            logging.getLogger(__name__).exception("A background job failed")
            self.failure = message("ui.problem.500.text")
        finally:
            self._ended.set()


class Jobs(Generic[T]):
    """The latest jobs of one kind, by key. With `in_turn`, one runs at a time, so that others keep a core."""

    def __init__(self, *, in_turn: bool = False, remembered: int = 32) -> None:
        self._jobs: dict[Hashable, Job[T]] = {}
        self._remembered, self._changing = remembered, threading.Lock()
        self._turn: AbstractContextManager[object] = threading.Lock() if in_turn else nullcontext()

    @property
    def under_way(self) -> list[Job[T]]:
        return [job for job in list(self._jobs.values()) if not job.finished]

    def get(self, key: Hashable) -> Job[T] | None:
        return self._jobs.get(key)

    def start(self, key: Hashable, work: Callable[[Progress], T], fresh_for: float = 0) -> Job[T]:
        """The job under way, one that began less than `fresh_for` seconds ago, or else a new one."""
        with self._changing:
            job = self._jobs.pop(key, None)
            if job is None or (job.finished and job.age >= fresh_for):
                job = Job()
                threading.Thread(target=job.run, args=(work, self._turn), daemon=True).start()
            self._jobs[key] = job
            for old in [key for key, other in self._jobs.items() if other.finished][: -self._remembered]:
                del self._jobs[old]
            return job
