"""Whose answers there are to show: published models, runs, submissions, samples and trivial baselines."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, get_args

from lawbench_core import catalog, settings
from lawbench_core.catalog.suite import Suite
from lawbench_core.data import download, packs
from lawbench_core.data.known_runs import known_runs
from lawbench_core.data.sources import PublicFile
from lawbench_core.errors import InputError
from lawbench_core.leaderboard import baselines
from lawbench_core.results import item_table, submissions
from lawbench_core.results.answer_sets import Answer, AnswerFile, AnswerSet, Coverage, Part
from lawbench_core.results.batch import Outcome, noting_failure
from lawbench_core.results.files.discovery import Found, discover
from lawbench_core.results.files.loading import read_answers
from lawbench_core.results.score_cache import cached, score_cached
from lawbench_core.results.stored import provenance, sample_label
from lawbench_core.results.submissions import Submission
from lawbench_core.results.task_results import score_answers, sum_up, with_lenient
from lawbench_core.schema import MANUAL, Message, Progress, Score
from lawbench_core.wording import message

# An origin starts with its kind; any other is the folder of a run.
Kind = Literal["published", "sample", "baseline", "upload", "shared", "graded", "run"]


def kind_of(origin: str) -> Kind:
    kinds: tuple[Kind, ...] = get_args(Kind)
    return next((kind for kind in kinds if kind == origin.partition(":")[0]), "run")


def key_of(origin: str, model: str) -> str:
    """Names an entrant in a link, without giving away a folder or an owner."""
    kind = kind_of(origin)
    if kind in ("published", "sample", "baseline"):
        return f"{kind}:{model}"
    return f"{kind}:{hashlib.sha256(ascii((origin, model)).encode()).hexdigest()[:10]}"


def name_of(origin: str, model: str) -> Message:
    if origin == "sample":
        return sample_label(model)
    return message(f"board.baseline.{model}") if origin == "baseline" else message("core.named", name=model)


def provenance_of(suite: Suite, origin: str, model: str) -> Message | None:
    return provenance(suite, model) if origin == "published" else None


def label_of(origin: str, model: str) -> Message:
    """The name, with who ran it and when, if that was a third party."""
    mark = next(filter(None, (provenance_of(suite, origin, model) for suite in catalog.suites())), None)
    return message("results.stored.remarked", model=model, remark=mark) if mark else name_of(origin, model)


@dataclass(frozen=True)
class AnswersOnDemand:
    """Answers that stand in no file."""

    version: object  # changes when they do
    read: Callable[[str], AnswerSet] = field(compare=False)  # takes the reading


@dataclass
class ScoredAnswers:
    """An answer set that remembers its scores under each reading."""

    answers: AnswerSet
    scored: dict[str, Sequence[Score]] = field(default_factory=dict)

    def scores(self, reading: str) -> Sequence[Score]:
        if reading not in self.scored:
            self.scored[reading] = score_answers(self.answers, reading)
        return self.scored[reading]


@dataclass(frozen=True)
class Entrant:
    """One model's answers to one split of one suite."""

    origin: str
    model: str
    split: str
    tasks: Mapping[str, AnswerFile | AnswersOnDemand]

    @property
    def key(self) -> str:
        return key_of(self.origin, self.model)

    @property
    def name(self) -> Message:
        return name_of(self.origin, self.model)

    @property
    def label(self) -> Message:
        return label_of(self.origin, self.model)

    @property
    def kind(self) -> Kind:
        return kind_of(self.origin)

    @property
    def version(self) -> object:
        return self.origin, self.model, *map(version_of, self.tasks.values())

    @property
    def at_hand(self) -> bool:
        """Whether its scores can be had without a download, or with one that is made unasked."""
        suite = catalog.suite_of(next(iter(self.tasks)))
        table = item_table.table_of(suite.id, self.split)
        tabled = table is not None and table.covers(self.split, suite.default_reading)
        return tabled or self.model in suite.usual_models or all(map(is_here, self.tasks.values()))

    def answers(self, task_id: str, reading: str) -> ScoredAnswers:
        source = self.tasks[task_id]
        if isinstance(source, AnswerFile):
            catalog.load(task_id, self.split)  # only the data can tell which items are withheld
        return _opened(source, (self.origin, self.model, self.split, task_id, version_of(source)), reading)

    def results(self, task_id: str, reading: str) -> Outcome:
        source, outcome = self.tasks[task_id], Outcome()
        if self.kind == "published":
            table = item_table.table_of(catalog.get_task(task_id).suite, self.split)
            if table and (result := table.result(self.model, task_id, self.split, reading)):
                return Outcome([result])
        if isinstance(source, AnswerFile):
            return score_cached(source, reading)

        def compute() -> Outcome:
            answers = source.read(reading)
            result = sum_up(answers, score_answers(answers, reading), reading, keep_items=True)
            # Each reading has its own best trivial answer.
            return Outcome([result if self.kind == "baseline" else with_lenient(result, answers)])

        with noting_failure(self.model, outcome):
            outcome.add(
                cached((self.origin, self.model, self.split, task_id, reading), source.version, compute)
            )
        return outcome


def results_of(
    wanted: Sequence[tuple[Entrant, str]], reading: str, progress: Progress | None = None
) -> Outcome:
    """Of entrants on tasks, one after the other."""
    outcome = Outcome()
    for done, (entrant, task_id) in enumerate(wanted):
        if progress:
            progress(task_id, done, len(wanted))
        outcome.add(entrant.results(task_id, reading))
    return outcome


def version_of(source: AnswerFile | AnswersOnDemand) -> object:
    if isinstance(source, AnswersOnDemand):
        return settings.home(), source.version
    paths = [part.source for part in source.parts if isinstance(part.source, Path) and part.source.is_file()]
    return (
        settings.home(),
        source,
        is_here(source),
        *((p.stat().st_mtime_ns, p.stat().st_size) for p in paths),
    )


def is_here(source: AnswerFile | AnswersOnDemand) -> bool:
    parts = source.parts if isinstance(source, AnswerFile) else ()
    return all(download.is_stored(part.source) for part in parts if isinstance(part.source, PublicFile))


@lru_cache(maxsize=24)
def _opened(source: AnswerFile | AnswersOnDemand, version: object, reading: str) -> ScoredAnswers:
    if isinstance(source, AnswersOnDemand):
        return ScoredAnswers(source.read(reading))
    for answers in read_answers(source, identify=True):
        if (answers.task, answers.split) == (source.task, source.split):
            return ScoredAnswers(answers)
    raise InputError("results.no_files_for_task", path=source.name, task=source.task)


def everyone(
    suite: Suite, split: str, runs: Iterable[AnswerFile], rows: Iterable[Submission]
) -> list[Entrant]:
    """Whether or not their files have been downloaded yet. Runs that wait for marks are left out."""
    files = [] if suite.default_reading == MANUAL else of_suite(suite, runs)
    return [
        *of_submissions(row for row in rows if (row.suite, row.split) == (suite.id, split)),
        *(_of_subset(suite, split) if split in suite.subsets else of_files(published(suite, split))),
        *of_files(file for file in files if file.task and file.split == split),
        *samples(suite, split),
        *trivial(suite, split),
    ]


def of_suite(suite: Suite, files: Iterable[AnswerFile]) -> list[AnswerFile]:
    """With those that do not say their task."""
    return [file for file in files if not file.task or catalog.get_task(file.task).suite == suite.id]


def of_files(files: Iterable[AnswerFile]) -> list[Entrant]:
    tasks: dict[tuple[str, str, str], dict[str, AnswerFile]] = {}
    for file in files:
        tasks.setdefault((file.origin, file.model, file.split or ""), {}).setdefault(file.task or "", file)
    return [Entrant(*who, by_task) for who, by_task in tasks.items()]


def of_submissions(rows: Iterable[Submission]) -> list[Entrant]:
    def on_demand(row: Submission) -> AnswersOnDemand:
        return AnswersOnDemand(row.digest, lambda reading: submissions.answers_of(row))

    return [
        Entrant(own[0].owner, own[0].model, own[0].split, {row.task: on_demand(row) for row in own})
        for own in submissions.by_row(row for row in rows if row.task)
    ]


def published(suite: Suite, split: str) -> list[AnswerFile]:
    return [
        AnswerFile(model, (Part(file.path, file),), "published", task, split)
        for model, by_task in suite.published_answers(split).items()
        for task, file in by_task.items()
    ]


def _of_subset(suite: Suite, split: str) -> list[Entrant]:
    """The published models, with their answers to the subset's items."""

    def answers(whole: Entrant, task_id: str, reading: str) -> AnswerSet:
        given = whole.answers(task_id, reading).answers
        by_id = {answer.example.item.own: answer for answer in given.answers}
        own = [
            replace(by_id[e.item.own], example=e) for e in catalog.load(task_id, split) if e.item.own in by_id
        ]
        return replace(
            given, split=split, answers=tuple(own), coverage=Coverage(len(own), joined=True), notes=()
        )

    return [
        replace(
            whole,
            split=split,
            tasks={t: AnswersOnDemand(split, partial(answers, whole, t)) for t in whole.tasks},
        )
        for whole in of_files(published(suite, suite.default_split))
    ]


def samples(suite: Suite, split: str) -> list[Entrant]:
    """A pack's sample answers, as if each set were a model's."""

    def answers(name: str, task_id: str, reading: str) -> AnswerSet:
        examples = catalog.load(task_id, split)
        own = tuple(
            Answer(e, e.samples[name], message("core.named", name=e.id), marks=suite.sample_marks(e, name))
            for e in examples
            if name in e.samples
        )
        return AnswerSet(name, "sample", name, task_id, split, own, Coverage(len(examples), joined=True))

    tasks: dict[str, dict[str, AnswersOnDemand]] = {}
    for task in suite.tasks:
        if split in packs.names(task.id):
            version = catalog.data_version(task.id, split)
            for name in dict.fromkeys(n for example in catalog.load(task.id, split) for n in example.samples):
                tasks.setdefault(name, {})[task.id] = AnswersOnDemand(
                    version, partial(answers, name, task.id)
                )
    return [Entrant("sample", name, split, by_task) for name, by_task in tasks.items()]


def trivial(suite: Suite, split: str) -> list[Entrant]:
    """Not on a teacher's pack, whose commonest gold is a secret."""
    tasks: dict[str, dict[str, AnswersOnDemand]] = {}
    for task in suite.tasks:
        if (split in suite.splits or split == packs.STARTER) and split in catalog.splits(task.id):
            for row in baselines.rows_of(task.id):
                read = partial(baselines.answers_of, row, task.id, split)
                tasks.setdefault(row, {})[task.id] = AnswersOnDemand(
                    catalog.data_version(task.id, split), read
                )
    return [Entrant("baseline", row, split, by_task) for row, by_task in tasks.items()]


def runs(more: Sequence[Path] = (), split: str | None = None, suite: str = "") -> Found:
    """The folders that `lawbench run` wrote, and further paths, which are of `split` unless they say."""
    found = discover(more, suite=suite) if more else Found()
    found.notes += [
        message("board.other_split", file=file.name, split=file.split)
        for file in {f.origin: f for f in found.files if f.split not in (None, split)}.values()
    ]
    found.files = [replace(file, likely_split=split) for file in found.files]
    given = {Path(file.origin).resolve() for file in found.files}
    try:
        folders = [folder for folder in known_runs() if folder.resolve() not in given]
    except InputError as error:
        found.notes.append(error.message)
        return found
    for folder in folders:
        try:
            run = discover([folder])
        except (InputError, OSError):  # it has no reply yet
            continue
        found.files += [file for file in run.files if file.planned is not None]
        found.notes += run.failures
    return found
