"""A model's answers to rubric tasks, kept with the judge's and a person's marks. Scores are never stored."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from lawbench_core import scoring, settings
from lawbench_core.answers.answer_sets import Answer, AnswerSet
from lawbench_core.answers.discovery import discover
from lawbench_core.answers.loading import read_answers
from lawbench_core.answers.task_results import JUDGE_THREADS, score_answer
from lawbench_core.data import decoding
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Document, Example, Message, Progress, Score
from lawbench_core.suites.rubric import TASK, grading, marks
from lawbench_core.suites.rubric.definitions import placing
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import Rubric, from_gold
from lawbench_core.wording import message

FORMAT = "lawbench-rubric-grades"
VERSION = 1


@dataclass(frozen=True)
class Graded:
    example: Example  # with its documents' names, but not their text
    answer: str | None  # None if the model gave none
    graders: Graders = field(default_factory=Graders)

    @property
    def rubric(self) -> Rubric:
        return from_gold(self.example.gold)

    @property
    def score(self) -> Score:
        if self.answer is None:
            return Score("ungraded", None, grading.METRIC, summary=message("results.no_answer"))
        return self.graders.score(self.example, self.answer)


@dataclass(frozen=True)
class Grades:
    model: str
    split: str
    expected: int  # how many items the split has, or the run set out to answer
    items: tuple[Graded, ...]

    @property
    def name(self) -> str:
        digest = hashlib.sha256(json.dumps([self.model, self.split]).encode()).hexdigest()[:8]
        return re.sub(r"[^A-Za-z0-9]+", "-", f"{self.model[:40]}-{self.split[-30:]}-{digest}").strip("-")

    @property
    def signature(self) -> str:
        scores = [item.score for item in self.items]
        parts = {part for score in scores for part in score.depends_on}
        reading = "judge" if parts else "manual"
        if parts and (overridden := sum(item.graders.person is not None for item in self.items)):
            parts.add(f"manual:{overridden}")
        return scoring.signature(TASK.id, self.split, reading, len(scores), sorted(parts))


def answer_sets(paths: Sequence[Path], split: str | None) -> tuple[list[AnswerSet], list[Message]]:
    """The answers to rubric tasks under these paths, and what the user should be told."""
    found = discover(paths, [TASK.id], split)
    sets = [answers for file in found.files for answers in read_answers(file, identify=True)]
    if not sets:
        cause = (
            found.failures[0] if found.failures else message("rubric.wrong.no_answers", path=str(paths[0]))
        )
        raise InputError(cause.key, **cause.values)
    return sets, [*found.notes, *found.failures]


def grade(
    answers: AnswerSet, *, judge: bool, progress: Progress | None = None
) -> tuple[Grades, list[Message]]:
    """The grades, and why any answer that was put to the judge is ungraded."""

    def graded(answer: Answer) -> tuple[Graded, Message | None]:
        item = Graded(answer.example, answer.text)
        with placing(answer.place):
            from_gold(answer.example.gold)
        if not judge or answer.text is None:
            return item, None
        score = score_answer(answer, "judge")
        cause = message("results.at", place=answer.example.id, cause=score.summary)
        item = replace(item, graders=Graders().with_score(answer.example, score))
        return item, cause if score.value is None else None

    outcomes = []
    threads = ThreadPoolExecutor(JUDGE_THREADS)
    try:
        for outcome in threads.map(graded, answers.answers):
            outcomes.append(outcome)
            if progress:
                progress(answers.model, len(outcomes), len(answers.answers))
    finally:
        threads.shutdown(cancel_futures=True)
    expected = max(answers.coverage.expected or 0, len(outcomes))
    grades = Grades(answers.model, answers.split, expected, tuple(item for item, _ in outcomes))
    return grades, [cause for _, cause in outcomes if cause]


def with_marks(grades: Grades, by_item: Mapping[str, object]) -> Grades:
    """A person's marks as JSON, each under an item's full or own id."""
    items = list(grades.items)
    own = {item.example.id.split("/", 2)[-1]: n for n, item in enumerate(items)}
    positions = own | {item.example.id: n for n, item in enumerate(items)}
    for name, document in by_item.items():
        if name not in positions:
            known = excerpt(", ".join(own), 200)
            raise InputError("rubric.marks.unknown", key="--marks", id=excerpt(name), known=known)
        item = items[positions[name]]
        with placing(item.example.id):
            person = marks.from_json(item.rubric, document)
        items[positions[name]] = replace(item, graders=replace(item.graders, person=person))
    return replace(grades, items=tuple(items))


def store(grades: Grades) -> tuple[Grades, list[Message]]:
    """Marks already stored for the same answers are kept, unless there are new and complete ones."""
    notes = []
    with _locked(grades.name) as path:
        earlier = {item.example.id: item for item in read(path).items} if path.exists() else {}
        items, outdated = dict(earlier), 0
        for item in grades.items:
            old = earlier.get(item.example.id)
            if old and (old.answer, old.example.gold) == (item.answer, item.example.gold):
                judge = old.graders.with_judge(item.graders.judge).judge
                item = replace(item, graders=Graders(judge, item.graders.person or old.graders.person))
            elif old and old.graders.marks:
                outdated += 1
            items[item.example.id] = item
        if outdated:
            content = path.read_bytes()
            kept = path.parent / "replaced" / f"{path.stem}-{hashlib.sha256(content).hexdigest()[:8]}.json"
            write_atomically(kept, content)
            notes.append(message("rubric.note.replaced", count=outdated, model=grades.model, kept=str(kept)))
        grades = replace(grades, items=tuple(items.values()), expected=max(grades.expected, len(items)))
        _write(grades, path)
    return grades, notes


def override(name: str, item_id: str, document: object) -> None:
    with _locked(name) as path:
        _write(with_marks(read(path), {item_id: document}), path)


def path_of(name: str) -> Path:
    return _folder() / f"{name}.json"


def stored_files() -> Sequence[Path]:
    return sorted(_folder().glob("*.json"))


def read(path: Path) -> Grades:
    try:
        document = json.loads(decoding.read_bytes(path))
        with placing(path.name):
            if document["format"] != FORMAT:
                raise InputError("rubric.wrong.grades", file=path.name)
            if document["version"] != VERSION:
                raise InputError("rubric.wrong.version", version=excerpt(document["version"]), known=VERSION)
            items = []
            for item in document["items"]:
                rubric, named = (
                    from_gold(item["gold"]),
                    tuple(Document(str(name)) for name in item["documents"]),
                )
                example = Example(
                    str(item["id"]), TASK.id, "", str(item["question"]), item["gold"], documents=named
                )
                answer = None if item["answer"] is None else str(item["answer"])
                items.append(Graded(example, answer, Graders.from_json(rubric, item)))
        return Grades(str(document["model"]), str(document["split"]), int(document["expected"]), tuple(items))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError("rubric.wrong.grades", file=path.name) from error


def _write(grades: Grades, path: Path) -> None:
    items = [
        {
            "id": item.example.id,
            "question": item.example.question,
            "documents": [document.name for document in item.example.documents],
            "gold": item.example.gold,
            "answer": item.answer,
            **item.graders.to_json(),
        }
        for item in grades.items
    ]
    head = {"format": FORMAT, "version": VERSION, "model": grades.model, "split": grades.split}
    text = json.dumps(head | {"expected": grades.expected, "items": items}, ensure_ascii=False, indent=1)
    write_atomically(path, text.encode("utf-8", "backslashreplace"))


def _folder() -> Path:
    return settings.home() / "rubric-grades"


@contextmanager
def _locked(name: str) -> Iterator[Path]:
    _folder().mkdir(parents=True, exist_ok=True)
    with FileLock(_folder() / ".lock"):
        yield path_of(name)
