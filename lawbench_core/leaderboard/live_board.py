"""Leaderboards for a server: made in the background, and made again when a file changes."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lawbench_core import settings
from lawbench_core.answers.answer_sets import AnswerFile
from lawbench_core.answers.batch import Outcome
from lawbench_core.answers.score_cache import score_cached
from lawbench_core.data import download
from lawbench_core.leaderboard import entrants, ranking
from lawbench_core.leaderboard.item_view import stamp
from lawbench_core.leaderboard.ranking import Board
from lawbench_core.suites.lawbench import files
from lawbench_core.wording import message

REFRESH_SECONDS = 600  # so that a download that failed is tried again

_log = logging.getLogger(__name__)


@dataclass
class Making:
    """A board that is being made. Meanwhile `board` is the one before it, or the published scores alone."""

    board: Board
    inputs: object
    started: float = field(default_factory=time.monotonic)
    done: int = 0
    total: int = 0
    finished: threading.Event = field(default_factory=threading.Event)

    def report(self, name: str, done: int, total: int) -> None:
        self.done, self.total = done, total


class LiveBoards:
    def __init__(self) -> None:
        self._latest: dict[object, Making] = {}
        self._changing, self._making = threading.Lock(), threading.Lock()

    def latest(self, split: str, reading: str) -> Making | None:
        return self._latest.get((settings.home(), split, reading))

    def current(self, split: str, reading: str, own: Sequence[AnswerFile]) -> Making:
        key, inputs = (settings.home(), split, reading), _inputs(split, own)
        with self._changing:
            last = self._latest.get(key)
            if last and not last.finished.is_set():
                return last
            if last and last.inputs == inputs and time.monotonic() - last.started < REFRESH_SECONDS:
                return last
            board = last.board if last else ranking.assemble(split, reading, Outcome())
            making = self._latest[key] = Making(board, inputs)
        threading.Thread(target=self._make, args=(making, own), daemon=True).start()
        return making

    def _make(self, making: Making, own: Sequence[AnswerFile]) -> None:
        split = making.board.split

        def score(wanted: list[AnswerFile], reading: str) -> Outcome:
            if making.board.only_best_five:  # the published results may have just arrived
                making.board = ranking.assemble(split, reading, Outcome())
            outcome = Outcome()
            for done, file in enumerate(wanted):
                making.report(file.name, done, len(wanted))
                outcome.add(score_cached(file, reading))
            return outcome

        answers = _answer_files(split, own)
        try:
            with self._making:
                making.board = ranking.gather(split, making.board.reading, own, score, making.report)
            making.inputs = answers, _downloads(split)  # with what was fetched on the way
        except Exception:  # the page still has the scores from before
            _log.exception("The leaderboard could not be made")
            making.board = replace(making.board, failures=(message("board.failed"),))
        finally:
            making.finished.set()


def _inputs(split: str, own: Sequence[AnswerFile]) -> object:
    return _answer_files(split, own), _downloads(split)


def _answer_files(split: str, own: Sequence[AnswerFile]) -> object:
    return [(file, stamp(file)) for file in entrants.at_hand(split, own)]


def _downloads(split: str) -> object:
    if split not in files.SPLITS:
        return ()
    data = (files.data_file(task.id, split) for task in ranking.TASKS)
    return [*map(download.is_stored, (files.results_file(split), *files.table_files(), *data))]
