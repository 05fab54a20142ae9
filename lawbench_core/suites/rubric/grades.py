"""Give a model's answers the judge's or a person's marks, keep them, and write them as a file."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lawbench_core import catalog, settings
from lawbench_core.data import decoding
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing.rubrics.definitions import placing
from lawbench_core.results import submissions
from lawbench_core.results.answer_sets import Answer, AnswerSet, Coverage, sample_key
from lawbench_core.results.files.discovery import discover
from lawbench_core.results.files.loading import read_answers
from lawbench_core.results.task_results import counting, score_answers
from lawbench_core.schema import JUDGE, Document, Example, ItemId, Message, Progress
from lawbench_core.suites.rubric import marks
from lawbench_core.suites.rubric.deal_points import fields
from lawbench_core.suites.rubric.marks import Marks
from lawbench_core.suites.rubric.overrides import Graders
from lawbench_core.suites.rubric.rubrics import TASK, from_gold
from lawbench_core.wording import message

FORMAT = "lawbench-rubric-grades"
VERSION = 1


def graders_of(answer: Answer) -> Graders:
    return Graders.of(answer.example, answer.marks)


def name_of(model: str, split: str) -> str:
    digest = hashlib.sha256(json.dumps([model, split]).encode()).hexdigest()[:8]
    return re.sub(r"[^A-Za-z0-9]+", "-", f"{model[:40]}-{split[-30:]}-{digest}").strip("-")


def answer_sets(paths: Sequence[Path], split: str | None) -> tuple[list[AnswerSet], list[Message]]:
    """The answers to rubric tasks under these paths, and what the user should be told."""
    found = discover(paths, [task.id for task in catalog.suite_of(TASK.id).tasks], split)
    sets = [answers for file in found.files for answers in read_answers(file, identify=True)]
    if not sets:
        cause = (
            found.failures[0] if found.failures else message("rubric.wrong.no_answers", path=str(paths[0]))
        )
        raise InputError(cause.key, **cause.values)
    for answer in (answer for answers in sets for answer in answers.answers):
        with placing(answer.place):
            from_gold(answer.example.gold)
    return sets, [*found.notes, *found.failures]


def judged(answers: AnswerSet, progress: Progress | None = None) -> tuple[AnswerSet, list[Message]]:
    """With the judge's marks, and why any answer that was put to it is ungraded."""
    marked, causes = [], []
    scores = score_answers(answers, JUDGE, counting([answers], progress))
    for answer, score in zip(answers.answers, scores, strict=True):
        marked.append(_marked(answer, graders_of(answer).with_score(answer.example, score)))
        if score.value is None and answer.text is not None:
            causes.append(message("results.at", place=answer.example.id, cause=score.summary))
    return replace(answers, answers=tuple(marked)), causes


def with_marks(answers: AnswerSet, by_item: Mapping[str, object]) -> AnswerSet:
    """A person's marks as JSON, each under an item's full or own id."""
    items = list(answers.answers)
    own = {sample_key(item.example.item.own, item.sample): n for n, item in enumerate(items)}
    positions = own | {item.key: n for n, item in enumerate(items)}
    for name, document in by_item.items():
        if name not in positions:
            known = excerpt(", ".join(own), 200)
            raise InputError("rubric.marks.unknown", key="--marks", id=excerpt(name), known=known)
        item = items[positions[name]]
        with placing(item.example.id):
            person = marks.from_json(from_gold(item.example.gold), document)
        items[positions[name]] = _marked(item, graders_of(item).with_person(person))
    return replace(answers, answers=tuple(items))


def store(answers: AnswerSet) -> tuple[AnswerSet, list[Message]]:
    """Marks already kept for the same answers stay, unless there are new and complete ones."""
    notes = adopt_files()

    def merged(before: AnswerSet | None) -> AnswerSet:
        items, outdated = {item.key: item for item in (before.answers if before else ())}, 0
        for item in answers.answers:
            old, new = items.get(item.key), graders_of(item)
            if old and (old.text, old.example.gold) == (item.text, item.example.gold):
                earlier = graders_of(old)
                item = _marked(item, earlier.with_judge(new.judge).with_person(new.person or earlier.person))
            elif old and graders_of(old).marks:
                outdated += 1
            items[item.key] = item
        if before and outdated:
            file = str(_set_aside(before))
            notes.append(message("rubric.note.replaced", count=outdated, model=answers.model, kept=file))
        count = len({item.example.id for item in items.values()})
        coverage = replace(answers.coverage, expected=max(answers.coverage.expected or 0, count))
        return replace(answers, answers=tuple(items.values()), coverage=coverage)

    kept = submissions.change(submissions.place_of(submissions.GRADED, answers), merged)
    return submissions.answers_of(kept), notes


def override(place: submissions.Submission, key: str, person: Marks | None) -> None:
    def changed(answers: AnswerSet | None) -> AnswerSet:
        if answers is None:
            raise submissions.Gone("board.upload.gone")
        items = (
            _marked(a, graders_of(a).with_person(person)) if a.key == key else a for a in answers.answers
        )
        return replace(answers, answers=tuple(items))

    submissions.change(place, changed)


def adopt_files() -> list[Message]:
    """The first release kept grades as files. Each is taken into the store once, and left as it is."""
    problems = []
    for path in sorted(_folder().glob("*.json")):
        from lawbench_core.store import server_values

        try:
            content = decoding.read_bytes(path)
            adopted = f"adopted:{hashlib.sha256(content).hexdigest()}"
            if not server_values.get(adopted):
                submissions.keep(submissions.GRADED, parse(content, path.name), unless_there=True)
                server_values.put(adopted, True)
        except InputError as error:
            problems.append(error.message)
    return problems


def parse(content: bytes, file: str) -> AnswerSet:
    try:
        document = json.loads(decoding.decode(content, file))
        with placing(file):
            if document["format"] != FORMAT:
                raise InputError("rubric.wrong.grades", file=file)
            if document["version"] != VERSION:
                raise InputError("rubric.wrong.version", version=excerpt(document["version"]), known=VERSION)
            items = tuple(map(_answer, document["items"]))
        model, split, expected = document["model"], document["split"], int(document["expected"])
        if not items or not isinstance(model, str) or not isinstance(split, str):
            raise InputError("rubric.wrong.grades", file=file)
        task, coverage = items[0].example.task, Coverage(expected, joined=True)
        return AnswerSet(model, submissions.GRADED, file, task, split, items, coverage)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise InputError("rubric.wrong.grades", file=file) from error


def dump(answers: AnswerSet) -> bytes:
    items = [
        {
            "id": item.example.id,
            "question": item.example.question,
            "documents": [document.name for document in item.example.documents],
            "gold": item.example.gold,
            "answer": item.text,
            **graders_of(item).to_json(),
        }
        for item in answers.answers
    ]
    head = {"format": FORMAT, "version": VERSION, "model": answers.model, "split": answers.split}
    document = head | {"expected": answers.coverage.expected, "items": items}
    return json.dumps(document, ensure_ascii=False, indent=1).encode("utf-8", "backslashreplace")


def _answer(item: Mapping[str, object]) -> Answer:
    match item:
        case {
            "id": str(name),
            "question": str(question),
            "gold": str(gold),
            "documents": list(documents),
            "answer": str() | None as text,
        }:
            named = tuple(Document(str(document)) for document in documents)
            task = fields.TASK if ItemId.parse(name).task == fields.TASK.id else TASK
            example = Example(name, task.id, "", question, gold, documents=named)
            return _marked(Answer(example, text, message("core.named", name=name)), Graders.of(example, item))
    raise TypeError


def _marked(answer: Answer, graders: Graders) -> Answer:
    return replace(answer, marks=graders.to_json())


def _set_aside(answers: AnswerSet) -> Path:
    content = dump(answers)
    name = f"{name_of(answers.model, answers.split)}-{hashlib.sha256(content).hexdigest()[:8]}.json"
    write_atomically(path := _folder() / "replaced" / name, content)
    return path


def _folder() -> Path:
    return settings.home() / "rubric-grades"
