"""Score many answer files, on all cores. One bad file costs only its own result."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from lawbench_core import catalog, workers
from lawbench_core.data import decoding
from lawbench_core.data.spreadsheets import NoHeader
from lawbench_core.errors import InputError, LawBenchError, excerpt
from lawbench_core.results import law_citations
from lawbench_core.results.answer_sets import AnswerFile, TaskResult
from lawbench_core.results.files.loading import read_answers
from lawbench_core.results.task_results import mark, with_lenient
from lawbench_core.schema import JUDGE, Message, Progress
from lawbench_core.wording import message

# A byte of these metrics' files takes about this many times as long to score as a byte of the others.
_COST = {"edit_f05": 60, "rouge_l": 10, "article_f1": 3, "log_distance": 2}
# Metrics that load the same dictionary, which costs more than scoring one file does.
_DICTIONARY = {"rouge_l": "words", "article_f1": "numerals", "log_distance": "numerals"}
_WORTH_PROCESSES = 2_000_000  # cost in all


@dataclass
class Outcome:
    results: list[TaskResult] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    failures: list[Message] = field(default_factory=list)
    citations: list[law_citations.Checked] = field(default_factory=list)

    def add(self, other: "Outcome") -> None:
        self.results += other.results
        self.notes += other.notes
        self.failures += other.failures
        self.citations += other.citations


# Scores one file under a reading. It has to be a function of a module, so that a process can take it.
FileScorer = Callable[[AnswerFile, str | None], Outcome]
Bundle = list[AnswerFile]


def score_file(
    file: AnswerFile, reading: str | None, keep_items: bool = False, progress: Progress | None = None
) -> Outcome:
    """With `keep_items`, each item is identified in the data, and its counts are kept for statistics."""
    outcome = Outcome()
    with noting_failure(file.name, outcome, guessed=file.guessed):
        for answers in read_answers(file, identify=keep_items):
            with noting_failure(file.name, outcome):
                result = mark(answers, reading, keep_items=keep_items, progress=progress, reader=file.reader)
                outcome.results.append(with_lenient(result, answers) if file.both_readings else result)
                if file.checks_law:
                    outcome.citations += law_citations.check([answers])
    return outcome


def check_law(file: AnswerFile, reading: str | None) -> Outcome:
    """In place of `score_file`, for answers that have been scored."""
    outcome = Outcome()
    with noting_failure(file.name, outcome, guessed=file.guessed):
        outcome.citations += law_citations.check(read_answers(file))
    return outcome


def score_with_items(file: AnswerFile, reading: str | None) -> Outcome:
    return score_file(file, reading, keep_items=True)


@contextmanager
def noting_failure(name: str, outcome: Outcome, *, guessed: bool = False) -> Iterator[None]:
    try:
        yield
    except LawBenchError as error:
        cause = error.message
        if not {"file", "place", "path"} & set(cause.values):
            cause = message("results.at", place=name, cause=cause)
        if guessed and isinstance(error, NoHeader):
            outcome.notes.append(message("results.skipped", cause=cause))
        else:
            outcome.failures.append(cause)


def score_files(
    files: Sequence[AnswerFile],
    reading: str | None = None,
    progress: Progress | None = None,
    scorer: FileScorer = score_file,
    in_process: bool = False,
) -> Outcome:
    """For commands. A server scores in its own threads, with `score_file`."""
    check_reading(reading)
    total, done = sum(map(_cost, files)), 0
    cores = 1 if in_process or reading == JUDGE or total < _WORTH_PROCESSES else workers.cores()
    bundles = _bundles(files, cores)
    if scorer is score_file and (reading == JUDGE or len(bundles) == 1):
        scorer = partial(score_file, progress=progress)  # all in this process, so each item can be counted
    processes = min(cores, len(bundles))
    if processes > 1 and workers.can_fork():
        decoding.decode("法".encode(), "")  # loads the detector's tables, which every process then shares
    work = partial(_score_bundle, scorer, reading)
    outcomes: dict[AnswerFile, Outcome] = {}
    with workers.spread(work, bundles, processes) as finished:
        if progress:
            progress(files[0].model if files else "", 0, total)
        for bundle, scored in finished:
            outcomes.update(zip(bundle, scored or map(_lost, bundle), strict=True))
            done += sum(map(_cost, bundle))
            if progress:
                progress(bundle[-1].name, done, total)
    outcome = Outcome()
    for file in files:
        outcome.add(outcomes[file])
    order = {task.id: position for position, task in enumerate(catalog.tasks())}
    models = {
        key: n for n, key in enumerate(dict.fromkeys((r.origin, r.model, r.split) for r in outcome.results))
    }
    outcome.results.sort(key=lambda r: (models[r.origin, r.model, r.split], order[r.task]))
    return outcome


def check_reading(reading: str | None) -> None:
    known = dict.fromkeys(name for suite in catalog.suites() for name in suite.readings)
    if reading is not None and reading not in known:
        raise InputError("results.unknown_reading", reading=excerpt(reading), known=", ".join(known))


def _score_bundle(scorer: FileScorer, reading: str | None, bundle: Bundle) -> list[Outcome]:
    return [scorer(file, reading) for file in bundle]


def _lost(file: AnswerFile) -> Outcome:
    return Outcome(failures=[message("results.died", file=file.name)])


def _bundles(files: Sequence[AnswerFile], cores: int) -> list[Bundle]:
    """Heaviest first. With few files for each core, those that need one dictionary go to one process."""
    together = 1 < cores <= 4 and len(files) <= 12 * cores
    bundles: dict[object, Bundle] = defaultdict(list)
    for position, file in enumerate(files):
        bundles[_DICTIONARY.get(_metric(file), position) if together else position].append(file)
    return sorted(bundles.values(), key=lambda bundle: -sum(map(_cost, bundle)))


def _metric(file: AnswerFile) -> str:
    return catalog.get_task(file.task).metric if file.task else ""


def _cost(file: AnswerFile) -> int:
    size = 0
    for _, source in file.parts:
        with suppress(OSError):
            if isinstance(source, Path):
                size += source.stat().st_size
            else:
                size += len(source) if isinstance(source, bytes) else source.size or 0
    return size * _COST.get(_metric(file), 1)
