"""Answer files that visitors upload. Each stays in memory for a while, under a secret token."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from lawbench_core import catalog, scoring
from lawbench_core.answers.answer_sets import AnswerFile, AnswerSet, Part
from lawbench_core.answers.batch import Outcome, noting_failure
from lawbench_core.answers.discovery import from_parts
from lawbench_core.answers.loading import read_answers
from lawbench_core.answers.task_results import score_answers
from lawbench_core.errors import InputError, LawBenchError
from lawbench_core.leaderboard.item_view import Contender, MarkedAnswers
from lawbench_core.leaderboard.ranking import BoardRow, own_rows
from lawbench_core.schema import Example
from lawbench_core.wording import message

MAX_BYTES = 60_000_000  # one model's published folder has about 15 MB
MAX_FILES = 100
MAX_ANSWERS = 30_000
MAX_MODELS = 10
MAX_WAITING = 3
KEEP_SECONDS = 2 * 3600
KEEP_BYTES = 200_000_000
_BYTES_AN_ANSWER = 2_000  # beside its text

_log = logging.getLogger(__name__)


class Busy(LawBenchError):
    http_status = 429


@dataclass
class Upload:
    split: str
    reading: str
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    received: float = field(default_factory=time.monotonic)
    done: int = 0
    total: int = 0
    size: int = 0
    finished: threading.Event = field(default_factory=threading.Event)
    outcome: Outcome = field(default_factory=Outcome)
    contenders: list[Contender] = field(default_factory=list)
    rows: dict[tuple[str, str], list[BoardRow]] = field(default_factory=dict)

    def board_rows(self, split: str, reading: str) -> list[BoardRow]:
        if not self.finished.is_set():
            return []
        if (split, reading) not in self.rows:
            outcome = Outcome()
            for own in (own for own in self.contenders if own.split == split):
                for task in own.tasks:
                    with noting_failure(task, outcome):
                        outcome.add(own.results(task, reading))
            self.rows[split, reading] = own_rows(split, outcome.results)
        return self.rows[split, reading]


class Uploads:
    """Scores one upload at a time, in a thread."""

    def __init__(self, allowed: Callable[[Example], bool]) -> None:
        self._allowed = allowed
        self._kept: dict[str, Upload] = {}
        self._changing, self._scoring = threading.Lock(), threading.Lock()

    def start(self, parts: Sequence[Part], model: str, task: str | None, split: str, reading: str) -> Upload:
        if not parts:
            raise InputError("board.upload.no_file")
        upload = Upload(split, reading)
        files = [
            replace(
                file,
                model=model or file.model or "upload",
                origin="upload",
                task=task if task and len(parts) == 1 else file.task or task,
                likely_split=split,
                guessed=False,
            )
            for file in from_parts(parts, upload.outcome.notes)
            if file.name != "run.json"
        ]
        with self._changing:
            if sum(not other.finished.is_set() for other in self._kept.values()) >= MAX_WAITING:
                raise Busy("board.upload.busy")
            self._kept[upload.token] = upload
        threading.Thread(target=self._work, args=(upload, files), daemon=True).start()
        return upload

    def get(self, token: str | None) -> Upload | None:
        self._forget_old()
        return self._kept.get(token or "")

    def forget(self, token: str) -> None:
        with self._changing:
            if token in self._kept and self._kept[token].finished.is_set():
                del self._kept[token]

    def _forget_old(self) -> None:
        with self._changing:
            room = KEEP_BYTES
            for token, upload in reversed(list(self._kept.items())):
                crowded_out = room < min(upload.size, KEEP_BYTES)  # never the newest
                is_old = crowded_out or time.monotonic() - upload.received > KEEP_SECONDS
                if is_old and upload.finished.is_set():
                    del self._kept[token]
                room -= upload.size

    def _work(self, upload: Upload, files: list[AnswerFile]) -> None:
        try:
            with self._scoring:
                self._score(upload, self._read(upload, files))
        except Exception:  # the visitor must not wait for ever
            _log.exception("An upload could not be scored")
            upload.outcome.failures.append(message("board.upload.failed"))
        finally:
            upload.finished.set()
            self._forget_old()

    def _read(self, upload: Upload, files: list[AnswerFile]) -> list[AnswerSet]:
        sets: list[AnswerSet] = []
        for file in files:
            with noting_failure(file.name, upload.outcome):
                own = read_answers(
                    file, identify=True, allowed=self._allowed, most_answers=MAX_ANSWERS - upload.total
                )
                if len({(answers.model, answers.split) for answers in sets + own}) > MAX_MODELS:
                    raise InputError("board.upload.too_many_models", file=file.name, limit=MAX_MODELS)
                sets += own
                upload.total += sum(len(answers.answers) for answers in own)
        return sets

    def _score(self, upload: Upload, sets: list[AnswerSet]) -> None:
        def count() -> None:
            upload.done += 1

        tasks: dict[tuple[str, str], dict[str, MarkedAnswers]] = {}
        for answers in sets:
            own = tasks.setdefault((answers.model, answers.split), {})
            if used := own.get(answers.task):
                twice = message("board.twice", file=answers.file, used=used.answers.file, task=answers.task)
                upload.outcome.notes.append(twice)
                continue
            with noting_failure(answers.file, upload.outcome):
                reading = scoring.resolve_reading(answers.task, upload.reading or None)
                marked = MarkedAnswers(answers, {reading: score_answers(answers, reading, count)})
                upload.outcome.results.append(replace(marked.result(reading), items=()))
                upload.size += _size(answers)
                own[answers.task] = marked
        order = [task.id for task in catalog.tasks()]
        upload.outcome.results.sort(key=lambda result: order.index(result.task))
        upload.size += 100 * _BYTES_AN_ANSWER  # so that empty uploads are crowded out too
        upload.contenders = [
            Contender("upload", model, split, own) for (model, split), own in tasks.items() if own
        ]


def _size(answers: AnswerSet) -> int:
    texts = ((a.text or "", a.prompt, a.example.question, a.example.gold) for a in answers.answers)
    return sum(_BYTES_AN_ANSWER + 2 * sum(map(len, own)) for own in texts)
