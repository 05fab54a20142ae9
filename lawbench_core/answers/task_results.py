"""Score an answer set, and sum it up as a task result."""

import itertools
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from lawbench_core import catalog, scoring
from lawbench_core.answers.answer_sets import Answer, AnswerSet, ItemScore, TaskResult
from lawbench_core.errors import InputError
from lawbench_core.schema import JUDGE, MANUAL, Message, Progress, Score
from lawbench_core.suites.lawbench import files, prompts
from lawbench_core.wording import message

JUDGE_THREADS = 8


def score_answer(answer: Answer, reading: str, explain: bool = False) -> Score:
    """An answer that cannot be scored is ungraded, with the cause as its summary. It is never a zero."""
    cause = answer.fault or message("results.no_answer")
    if answer.text is not None:
        try:
            return scoring.score_example(answer.posed(reading), answer.text, reading, explain=explain)
        except InputError as error:
            cause = error.message
    return Score("ungraded", None, catalog.get_task(answer.example.task).metric, reading, summary=cause)


def score_answers(
    answers: AnswerSet, reading: str, on_item: Callable[[], None] = lambda: None
) -> list[Score]:
    scores: list[Score] = []
    threads = ThreadPoolExecutor(JUDGE_THREADS)  # starts none until it is used
    try:
        each = threads.map if reading == JUDGE else map
        for score in each(partial(score_answer, reading=reading), answers.answers):
            scores.append(score)
            on_item()
    finally:
        threads.shutdown(cancel_futures=True)
    return scores


def mark(
    answers: AnswerSet, reading: str | None, *, keep_items: bool, progress: Progress | None = None
) -> TaskResult:
    reading, done = scoring.resolve_reading(answers.task, reading), itertools.count(1)

    def on_item() -> None:
        if progress:
            progress(answers.file, next(done), len(answers.answers))

    return sum_up(answers, score_answers(answers, reading, on_item), reading, keep_items=keep_items)


def sum_up(answers: AnswerSet, scores: Sequence[Score], reading: str, *, keep_items: bool) -> TaskResult:
    aggregate = scoring.aggregate(answers.task, scores, answers.split, reading)
    aggregate = replace(aggregate, signature=_signed(aggregate.signature, answers))
    gave_up = sum(int(score.parts.get("gave_up", 0)) for score in scores)
    return TaskResult(
        *(answers.model, answers.origin, answers.file, answers.split, reading),
        aggregate=aggregate,
        coverage=answers.coverage,
        gave_up=gave_up,
        reasoned=sum(answer.reasoned for answer in answers.answers),
        notes=(*answers.notes, *_failures(answers, scores), *_cautions(answers, scores, reading, gave_up)),
        items=_items(answers, scores) if keep_items else (),
    )


def lacks_tables(split: str, signature: str) -> bool:
    """Packs never use the tables of 2-1, so only a public split can lack them."""
    return split in files.SPLITS and "tables:none" in signature


def _signed(signature: str, answers: AnswerSet) -> str:
    """A pack file goes by its name, not its path, and a pack that is not here by the version that was run."""
    signature = signature.replace(f"|{answers.split}|", f"|{answers.answers[0].example.split}|", 1)
    return signature.replace("|data:unknown|", f"|data:{answers.data_version or 'unknown'}|", 1)


def _failures(answers: AnswerSet, scores: Sequence[Score]) -> list[Message]:
    failed = [
        (answer.place, score.summary or message("results.no_answer"))
        for answer, score in zip(answers.answers, scores, strict=True)
        if score.status == "ungraded" and (answer.text is not None or answer.fault)
    ]
    if not failed:
        return []
    place, cause = failed[0]
    if scores[0].reading == MANUAL:
        raise InputError("rubric.note.grade_next", folder=answers.origin or answers.file)
    if len(failed) == len(scores):
        raise InputError("results.at", place=place, cause=cause)
    return [message("results.ungraded", place=place, cause=cause, count=len(failed))]


def _cautions(answers: AnswerSet, scores: Sequence[Score], reading: str, gave_up: int) -> list[Message]:
    notes = []
    templated = sum(prompts.has_chat_template(answer.prompt) for answer in answers.answers if answer.prompt)
    if templated and reading == "official":
        notes.append(message("results.chat_template", file=answers.file, count=templated))
    if gave_up:
        notes.append(message("results.gave_up", file=answers.file, count=gave_up))
    if any(lacks_tables(answers.split, "|".join(score.depends_on)) for score in scores):
        notes.append(message("results.no_tables", file=answers.file))
    if any(f"judge:{answers.model}" in score.depends_on for score in scores):
        notes.append(message("rubric.note.own_judge", model=answers.model))
    return notes


def _items(answers: AnswerSet, scores: Sequence[Score]) -> tuple[ItemScore, ...]:
    pooling = catalog.get_task(answers.task).pooling
    return tuple(
        ItemScore(
            answer.example.id,
            catalog.case_of(answer.example),
            zlib.crc32("".join(answer.example.gold.split()).encode("utf-8", "surrogatepass")),
            pooling.counts(score),
        )
        for answer, score in zip(answers.answers, scores, strict=True)
        if score.value is not None
    )
