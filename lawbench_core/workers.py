"""The one pool of processes: for a server's costly work, and for a command's many files.

No library's fits. All serve in order of arrival, not visitor by visitor. In the standard one, a process that
dies fails every job, and loky's and Pebble's take 0.45 and 0.13 s longer to start and stop.
"""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

T = TypeVar("T")
Job = TypeVar("Job")

MAX_PROCESSES = 4  # one more than there can be uploads, which each keep theirs to the end
MAX_QUEUED = 16  # each holds one of the server's 40 threads
MAX_QUEUED_EACH = 4
_ATTEMPTS = 2
_MOST_CORES = 60  # Windows allows no more
_NICENESS = 10  # the web process gets a core first

visitor = ContextVar("visitor", default="")  # whose request this is
hurried = ContextVar("hurried", default=False)  # set in a thread that others wait for


class WouldWait(Exception):
    """A hurried thread needed a worker. Its caller begins again in another thread."""


class Busy(LawBenchError):
    http_status = 429


class Lost(LawBenchError):
    """The work's process died each time, for its memory perhaps."""


class Workers:
    """Visitors take turns. A process starts only when all that run are busy."""

    def __init__(self, size: int | None = None, niceness: int = _NICENESS) -> None:
        self._all = [_Worker(niceness) for _ in range(size or MAX_PROCESSES)]
        self._idle = list(self._all)
        self._queues: dict[str, deque[Future[_Worker]]] = {}  # by visitor, the next one first
        self._changing = threading.Lock()

    def run(self, function: Callable[..., T], *arguments: object, patient: bool = False) -> T:
        """It is called again if its process dies, so that must be harmless. The patient are never refused."""
        with self._turn(patient) as worker:
            for _ in range(_ATTEMPTS):
                try:
                    result, error = worker.call(function, arguments)
                except (EOFError, OSError):
                    worker.stop()
                    continue
                if error:
                    raise error
                return cast("T", result)
        raise Lost("core.worker_lost")

    def fork(self) -> None:
        """Start all now, if they can be copies of this process, which saves them the imports."""
        if can_fork():
            gc.freeze()  # or their collections would touch, and so copy, every page that they share
            for worker in self._all:
                worker.start("fork")
            gc.unfreeze()

    def close(self) -> None:
        for worker in self._all:
            worker.stop(retire=True)

    @contextmanager
    def _turn(self, patient: bool) -> Iterator["_Worker"]:
        turn: Future[_Worker] = Future()
        with self._changing:
            if self._idle:
                turn.set_result(self._idle.pop())
            elif patient or self._has_room():
                self._queues.setdefault(visitor.get(), deque()).append(turn)
            else:
                raise Busy("core.busy")
        worker = turn.result()
        try:
            yield worker
        finally:
            self._hand_on(worker)

    def _has_room(self) -> bool:
        own = len(self._queues.get(visitor.get(), ()))
        return own < MAX_QUEUED_EACH and sum(map(len, self._queues.values())) < MAX_QUEUED

    def _hand_on(self, worker: "_Worker") -> None:
        with self._changing:
            if not self._queues:
                return self._idle.append(worker)
            who = next(iter(self._queues))
            queue = self._queues.pop(who)
            queue.popleft().set_result(worker)
            if queue:
                self._queues[who] = queue


class _Worker:
    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._running: tuple[BaseProcess, Connection] | None = None
        self._changing = threading.Lock()  # or a process that is starting would miss its end
        self._retired = False

    def start(self, method: Literal["spawn", "fork"] = "spawn") -> "Connection":
        with self._changing:
            if self._retired:
                raise EOFError
            _, pipe = self._running = self._running or _start(method, self._niceness)
        return pipe

    def call(self, function: Callable[..., object], arguments: object) -> Any:
        pipe = self.start()
        pieces: list[bytes] = []  # pickling to one would copy an upload, and hold the interpreter meanwhile
        pickle.dump((function, arguments), SimpleNamespace(write=pieces.append))
        for piece in (*pieces, b""):
            pipe.send_bytes(piece)
        return pipe.recv()

    def stop(self, *, retire: bool = False) -> None:
        with self._changing:
            running, self._running = self._running, None
            self._retired |= retire
        if running:
            running[0].kill()
            running[0].join()


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1  # unsafe beside other threads


def _start(method: Literal["spawn", "fork"], niceness: int) -> "tuple[BaseProcess, Connection]":
    import multiprocessing

    ours, theirs = multiprocessing.Pipe()
    context: Any = multiprocessing.get_context(method)
    process = context.Process(target=_work, args=(theirs, niceness), daemon=True)
    with theirs, _without_main():
        process.start()
    return process, ours


_starting = threading.Lock()


@contextmanager
def _without_main() -> Iterator[None]:
    """A new process would run the main script again, which may load a model and launch a playground."""
    with _starting:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _work(pipe: "Connection", niceness: int) -> None:
    _end_with_parent()
    collect_seldom()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or numpy's threads spin on the other processes' cores
    if hasattr(os, "nice"):
        os.nice(niceness)
    while True:
        try:
            function, arguments = pickle.loads(b"".join(iter(pipe.recv_bytes, b"")))
        except EOFError:
            return
        try:
            pipe.send((function(*arguments), None))
        except (LawBenchError, OSError) as error:
            pipe.send((None, error))
        except Exception:
            pipe.send((None, RuntimeError(traceback.format_exc())))


def collect_seldom() -> None:
    """For a process of our own. Scoring makes few cycles, and looking for them took a tenth of its time."""
    gc.set_threshold(50_000, 1, 1)


@contextmanager
def collecting_nothing() -> Iterator[None]:
    """For large imports, whose objects all stay."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # these two make them old, without the walks that lead there
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


def collect_briefly() -> None:
    """For a server, where everyone waits for a collection. What was imported is never walked again.

    Old objects must still get their turn: closed connections are old by the time they are garbage.
    """
    gc.freeze()
    gc.set_threshold(4_000, 9, 9)


def _end_with_parent() -> None:
    """A worker ends quietly on Ctrl-C, and does not outlive a command that was killed."""

    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container's share of a larger machine
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text(encoding="ascii").split()
        usable = min(usable, -(-int(quota) // int(period)))
    return min(usable, _MOST_CORES)


@contextmanager
def spread(
    function: Callable[[Job], T], jobs: Sequence[Job], processes: int
) -> Iterator[Iterator[tuple[Job, T | None]]]:
    """For a command: each job with its result, as they finish. None stands for one that was `Lost`."""
    if processes < 2:
        yield ((job, function(job)) for job in jobs)
        return

    def done(job: Job) -> tuple[Job, T | None]:
        try:
            return job, pool.run(function, job)
        except Lost:
            return job, None

    with ThreadPoolExecutor(processes) as threads, closing(Workers(processes, niceness=0)) as pool:
        pool.fork()
        yield (future.result() for future in as_completed([threads.submit(done, job) for job in jobs]))


def each(function: Callable[[Job], T], jobs: Sequence[Job], progress: Progress) -> list[T]:
    """`map` on all cores, for a command. The function never returns None."""
    results: dict[Job, T] = {}
    with spread(function, jobs, min(cores(), len(jobs))) as finished:
        progress("", 0, len(jobs))
        for job, result in finished:
            if result is None:
                raise Lost("core.worker_lost")
            results[job] = result
            progress("", len(results), len(jobs))
    return [results[job] for job in jobs]


_serving: Workers | None = None


@contextmanager
def serving() -> Iterator[None]:
    """For the web server's lifetime, `run` uses processes."""
    global _serving
    _serving = own = Workers()
    try:
        yield
    finally:
        _serving = None  # first, so that work which is lost now can tell why
        own.close()


def at_hand() -> bool:
    return _serving is not None


def run(function: Callable[..., T], *arguments: object, patient: bool = False) -> T:
    """In a worker if this is the web server's process, and else here."""
    if _serving is None:
        return function(*arguments)
    if hurried.get():
        raise WouldWait
    return _serving.run(function, *arguments, patient=patient)
