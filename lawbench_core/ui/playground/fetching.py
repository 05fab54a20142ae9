"""Loads a task's items in the background, so that a slow download never holds up the page."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from lawbench_core import catalog
from lawbench_core.errors import LawBenchError
from lawbench_core.schema import Example, Message
from lawbench_core.wording import message

DOWNLOAD_PATIENCE = 3.0  # seconds
READ_PATIENCE = 5.0  # further seconds for a file that is here, on a busy machine

_latest: dict[tuple[str, str], "Fetch"] = {}
_starting = threading.Lock()


@dataclass
class Fetch:
    examples: Sequence[Example] = ()
    failure: Message | None = None
    share: float | None = None  # of the download, once there is one
    finished: threading.Event = field(default_factory=threading.Event)
    overdue: bool = False

    def wait(self) -> None:
        """Once a fetch has kept someone waiting too long, nobody waits for it again."""
        if self.overdue or self.finished.wait(DOWNLOAD_PATIENCE):
            return
        self.overdue = self.share is not None or not self.finished.wait(READ_PATIENCE)

    def run(self, task_id: str, split: str) -> None:
        try:
            self.examples = catalog.load(task_id, split, progress=self._report)
        except LawBenchError as error:
            self.failure = error.message
        except Exception:
            logging.getLogger(__name__).exception("Loading %s of %s failed", task_id, split)
            self.failure = message("ui.problem.500.text")
        finally:
            self.finished.set()

    def _report(self, name: str, done: int, total: int) -> None:
        self.share = done / total if total else 0.0


def fetch(task_id: str, split: str, *, again: bool = True) -> Fetch:
    """The fetch under way, or a new one. Without `again`, one that has ended is good enough."""
    with _starting:
        found = _latest.get((task_id, split))
        if found is None or (again and found.finished.is_set()):
            found = _latest[task_id, split] = Fetch()
            threading.Thread(target=found.run, args=(task_id, split), daemon=True).start()
        return found
