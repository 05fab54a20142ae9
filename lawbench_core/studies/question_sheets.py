"""An organiser's own questions, from a spreadsheet to a pack. Every row is checked, and every fault named."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from lawbench_core import catalog, content, scoring
from lawbench_core.answers import golds
from lawbench_core.data import decoding, pack_format, packs
from lawbench_core.data.exports import Sheet
from lawbench_core.data.pack_format import Pack
from lawbench_core.data.packs import Questions
from lawbench_core.data.spreadsheets import NoHeader, TableRow, read_table
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Bilingual, Example, ItemId, Language, Message, Task
from lawbench_core.studies.codes import comparable
from lawbench_core.suite import Suite
from lawbench_core.wording import LANGUAGES, entries, message, say

MAX_FILE_BYTES = 4_000_000
MAX_QUESTIONS = 2_000
MAX_QUESTION_LENGTH = 30_000

_LETTERS = "ABCDEF"  # no task has F, but a sixth option must not vanish unseen
_COLUMNS = {
    "id": ("number", "no", "编号", "题号", "序号"),
    "task": ("task id", "任务"),
    "question": ("stem", "题目", "题干", "问题", "试题"),
    **{x: (f"option {x}", f"choice {x}", f"选项{x}", f"{x}选项", f"{x}项") for x in _LETTERS},
    "gold": ("answer", "correct answer", "key", "参考答案", "正确答案", "标准答案", "答案"),
    "explanation": ("解析", "答案解析", "解释"),
    "instruction": ("作答要求", "指令"),
    "articles": ("article", "法条", "相关法条", "法律依据"),
    "case": ("案件", "案件编号"),
}
# What a spreadsheet makes of "1-2": 2026-01-02, 1/2/26, 2-Jan, 1月2日, or a day's number.
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+[- ][a-z]{3}\.?|[a-z]{3}[- ]\d+|\d+月\d+日|\d+/\d+|\d{5}", re.I)


def read_questions(data: bytes, file: str, name: str = "", task: str = "") -> Questions:
    """`name` is the pack's, by default the file's. `task` is for rows that name none."""
    file = excerpt(file, 200)
    name = name.strip() or re.sub(r"[^\w-]+", "-", PurePath(file).stem).strip("-")[:64]
    if not re.fullmatch(pack_format.NAME, name):
        raise InputError("data.pack.bad_name", name=excerpt(name))
    decoding.check_size(len(data), file, MAX_FILE_BYTES)
    pack = Pack(name, f"imported from {file}", ())
    if PurePath(file).suffix.lower() in {".yaml", ".yml"} and (own := _in_suites_format(data, file, name)):
        return own
    try:
        table = read_table(data, _COLUMNS, required=["question", "gold"], name=file)
    except NoHeader:
        if own := _in_suites_format(data, file, name):
            return own
        raise
    if not 0 < len(table.rows) <= MAX_QUESTIONS:
        raise InputError("organiser.sheet.count", file=file, count=len(table.rows), limit=MAX_QUESTIONS)
    fallback = _task_named(task) if task else None
    examples, problems = [], []
    first: dict[object, TableRow] = {}
    for position, row in enumerate(table.rows, 1):
        try:
            example = _example(row, name, whole(row.text("id")) or str(position), fallback)
            for kind, key in (("id", example.id), ("question", (example.task, example.question))):
                if first.setdefault(key, row) is not row:
                    raise InputError(f"organiser.sheet.same_{kind}", other=first[key].number)
            examples.append(example)
        except InputError as error:
            problems.append(in_row(row, error))
    return Questions(replace(pack, examples=tuple(examples)), tuple(problems), table.notes)


def install(questions: Questions, *, withheld: bool = False) -> Pack:
    if questions.problems:
        raise InputError("organiser.sheet.faulty", count=len(questions.problems))
    catalog.install_pack(questions.pack, withheld=withheld)
    return questions.pack


def installed() -> list[Pack]:
    return [packs.read(name) for name in packs.names() if name != packs.STARTER]


def template(language: Language, suite_id: str | None = None) -> Sheet:
    """Tasks go by name, since a spreadsheet turns a typed 1-2 into a date."""
    suite = catalog.get_suite(suite_id)
    if suite.by_hand:
        raise InputError("organiser.sheet.own_file", suite=suite.name)
    rows = [
        [str(number), say(task.name, language), *cells]
        for number, (task, cells) in enumerate(_sample_rows(suite, language), 1)
    ]
    columns = say("organiser.template.columns", language).split("/")
    return Sheet(columns, rows, say("organiser.nav.packs", language))


def _sample_rows(suite: Suite, language: Language) -> list[tuple[Task, list[str]]]:
    """Those that the suite's text has, or else the first item of each task."""
    keys = {task: f"{suite.id}.sheet_row.{task.id}" for task in suite.tasks}
    written = [
        (task, say(key, language).split("/")) for task, key in keys.items() if key in entries(suite.id)
    ]
    return written or [
        (task, [example.question, "", "", "", "", example.gold, "", ""])
        for task in suite.tasks
        for example in catalog.load(
            task.id, packs.STARTER if packs.STARTER in catalog.splits(task.id) else None
        )[:1]
    ]


def checked_gold(example: Example) -> str:
    """An item's gold as a teacher typed it, spelt as its task's reader wants it."""
    task = catalog.get_task(example.task)
    if task.shape == "option":
        return _with_options(example, task, {}).gold
    return _with_checked_gold(example, task).gold


def whole(cell: str) -> str:
    """An id without the point that some programs add to every number."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell)


def in_row(row: TableRow, error: InputError) -> Message:
    return message("organiser.sheet.in_row", place=row.place, problem=error.message)


def _example(row: TableRow, pack: str, own_id: str, fallback: Task | None) -> Example:
    question, gold, instruction = (_lines(row, column) for column in ("question", "gold", "instruction"))
    for column, text in (("question", question), ("gold", gold)):
        if not text:
            raise InputError(f"organiser.sheet.no_{column}")
        if len(text) > MAX_QUESTION_LENGTH:
            raise InputError("organiser.sheet.too_long", limit=MAX_QUESTION_LENGTH)
    options = {letter: _option(letter, _lines(row, letter)) for letter in _LETTERS if row.text(letter)}
    task = _task_named(row.text("task")) if row.text("task") else None if options else fallback
    if task is None and options:
        task = fallback if fallback and fallback.shape == "option" else catalog.choice_task()
        if "E" in options and "E" not in task.options:
            task = catalog.choice_task(5)
        if "E" in options and task is catalog.choice_task(5):  # its own instruction is about something else
            instruction = instruction or say("organiser.sheet.five", "zh")
    if task is None:
        raise InputError("organiser.sheet.no_task")
    explanation = _lines(row, "explanation")
    example = Example(
        id=str(ItemId(pack, task.id, own_id)),
        task=task.id,
        instruction=instruction,
        question=question,
        gold=gold,
        explanation=Bilingual(explanation, explanation) if explanation else None,
        case=row.text("case") and f"{pack}:{row.text('case')}",
        articles=tuple(filter(None, map(str.strip, re.split("[;；\n]", _lines(row, "articles"))))),
    )
    if task.shape == "option":
        return _with_options(example, task, options)
    if options:
        raise InputError("organiser.sheet.unused_options", task=task.name)
    return _with_checked_gold(example, task)


def _lines(row: TableRow, column: str) -> str:
    return row.text(column).replace("\r\n", "\n").replace("\xa0", " ").replace("\0", "")


def _option(letter: str, text: str) -> str:
    return re.sub(rf"^[(（]?{letter}[.:)．：、）]\s*(?=\S)", "", text)


def _with_options(example: Example, task: Task, options: Mapping[str, str]) -> Example:
    stem = example.question
    if not options:
        stem, options = content.split_options(example)
    if len(options) < 2 or tuple(options) != task.options[: len(options)]:
        raise InputError("organiser.sheet.options", task=task.name, letters=", ".join(task.options))
    written = stem.rstrip() + "".join(f"\n{letter}:{text}" for letter, text in options.items())
    example = replace(example, question=written)
    if content.split_options(example)[1] != options:
        raise InputError("organiser.sheet.letter_in_text")
    suite, letter = catalog.suite_of(task.id), ""
    with suppress(InputError):
        typed = unicodedata.normalize("NFKC", example.gold).strip("(). ")
        letter = ";".join(suite.gold_labels(replace(example, gold=typed))).upper()
    if letter not in task.options:
        named = [letter for letter, text in options.items() if comparable(text) == comparable(example.gold)]
        letter = named[0] if len(named) == 1 else ""
    if letter not in options:
        raise InputError("organiser.sheet.one_letter", gold=excerpt(example.gold), letters=", ".join(options))
    return replace(example, gold=suite.option_gold.format(letter))


def _with_checked_gold(example: Example, task: Task) -> Example:
    """The task's reader must take the gold for what the teacher meant, so that full marks can be earned."""
    suite = catalog.suite_of(task.id)
    if suite.by_hand:
        raise InputError("organiser.sheet.own_file", suite=suite.name)
    if scoring.is_excluded(example):
        raise InputError("organiser.sheet.excluded", gold=excerpt(example.gold), task=task.name)
    example = replace(example, gold=_respelt(task, example))
    perfect, reading = suite.ideal_answer(example), suite.offered_readings[-1]
    is_prose = task.shape in {"text", "sentence"} and not suite.structured
    if is_prose or reading not in scoring.free_readings(task.id):
        return example
    if scoring.score_example(example, perfect, reading, explain=False).reward < 0.999:
        raise InputError("organiser.sheet.unreachable", gold=excerpt(example.gold), task=task.name)
    return example


def _respelt(task: Task, example: Example) -> str:
    """As an answer file's gold is, but what the reader would mistake is refused."""
    gold = example.gold
    if task.shape == "labels":
        labels = catalog.suite_of(task.id).gold_labels(replace(example, gold=re.sub("[；,，\n]", ";", gold)))
        if unknown := [label for label in labels if not golds.known_labels(task, label)]:
            raise InputError("organiser.sheet.label", label=excerpt(unknown[0]), task=task.name)
        gold = ";".join(labels)
    if task.shape == "entities":
        gold = ";".join(filter(None, map(str.strip, re.split("[;；\n]", gold))))
    if task.shape == "articles" and re.search(r"\d\s*[款项年]|之|\d[-.~]\d|[一二三四五六七八九十百]条", gold):
        raise InputError("organiser.sheet.articles", gold=excerpt(gold))
    return golds.respelt(task, gold)


def _task_named(name: str) -> Task:
    if task := _task_names().get(comparable(name).replace("–", "-")):
        return task
    raise InputError(f"organiser.sheet.{'date' if _DATE.fullmatch(name) else 'task'}", task=excerpt(name))


@cache
def _task_names() -> dict[str, Task]:
    return {
        comparable(name): task
        for task in catalog.tasks()
        for title in (say(task.name, language) for language in LANGUAGES)
        for name in (task.id, title, task.id + title)
    }


def _in_suites_format(data: bytes, file: str, pack: str) -> Questions | None:
    return next(filter(None, (suite.read_questions(data, file, pack) for suite in catalog.suites())), None)
