"""One row of a teacher's questions as an item: which task it is, and what it is worth."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from lawbench_core import catalog, content
from lawbench_core.data.spreadsheets import TableRow
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Bilingual, Example, ItemId, Task
from lawbench_core.studies import question_text
from lawbench_core.studies.codes import comparable
from lawbench_core.studies.question_golds import labels_in, letters_in, with_checked_gold, with_options
from lawbench_core.studies.question_text import LETTERS
from lawbench_core.wording import LANGUAGES, say

MAX_QUESTIONS = 2_000
MAX_QUESTION_LENGTH = 30_000

COLUMNS = {
    "id": ("number", "no", "编号", "题号", "序号"),
    "task": ("task id", "任务"),
    "type": ("question type", "kind", "题型", "题目类型", "试题类型", "类型"),
    "question": ("stem", "题目", "题干", "问题", "试题"),
    **{x: (f"option {x}", f"choice {x}", f"选项{x}", f"{x}选项", f"{x}项") for x in LETTERS},
    "options": ("choices", "选项", "备选项"),
    "gold": ("answer", "correct answer", "key", "参考答案", "正确答案", "标准答案", "答案"),
    "key points": ("要点", "评分要点", "得分要点", "答案要点", "采分点", "得分点"),
    "points": ("point", "marks", "分值", "分数", "满分"),
    "partial credit": ("partial", "少选得分", "部分得分"),
    "explanation": ("解析", "答案解析", "试题解析", "解释"),
    "instruction": ("作答要求", "指令"),
    "articles": ("article", "法条", "相关法条", "法律依据"),
    "case": ("案件", "案件编号", "案例", "案例编号", "题组"),
    "facts": ("案情", "材料", "案例材料", "共用题干"),
}
# What a spreadsheet makes of "1-2": 2026-01-02, 1/2/26, 2-Jan, 1月2日, or a day's number.
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*|\d+[- ][a-z]{3}\.?|[a-z]{3}[- ]\d+|\d+月\d+日|\d+/\d+|\d{5}", re.I)
_YES = ("yes", "y", "true", "1", "是", "√", "✓")
_NO = ("no", "n", "false", "0", "否", "×")


@dataclass(frozen=True)
class Defaults:
    """For what a row leaves unsaid."""

    task: Task | None = None
    partial_credit: bool = False
    paper: bool = False  # a paper names no tasks, so all its questions are an exam's


def example_of(row: TableRow, pack: str, own_id: str, facts: str, defaults: Defaults) -> Example:
    """`facts` are those of the row's case. Each sub-question holds them, so that it can also stand alone."""
    question, gold = cell(row, "question"), cell(row, "gold") or cell(row, "key points")
    for column, text in (("question", question), ("gold", gold)):
        if not text:
            raise InputError(f"organiser.sheet.no_{column}")
    lengths = (len(row.text(column)) for column in ("gold", "key points", "options"))
    if max(len(facts) + len(question), *lengths) > MAX_QUESTION_LENGTH:
        raise InputError("organiser.sheet.too_long", limit=MAX_QUESTION_LENGTH)
    question = f"{facts}\n\n{question}" if facts else question
    options = _options(row)
    task = _task(row, options, defaults)
    if task is _task_for("multiple") and _switch(row, "partial credit", defaults.partial_credit):
        task = _task_for("partial")
    instruction, explanation = cell(row, "instruction"), cell(row, "explanation")
    if task is catalog.choice_task(5) and not row.text("task") and ("E" in options or not defaults.task):
        instruction = instruction or say("organiser.sheet.five", "zh")  # its own is about something else
    example = Example(
        id=str(ItemId(pack, task.id, own_id)),
        task=task.id,
        instruction=instruction,
        question=question,
        gold=gold,
        explanation=Bilingual(explanation, explanation) if explanation else None,
        articles=tuple(filter(None, map(str.strip, re.split("[;；\n]", cell(row, "articles"))))),
        points=question_text.points_in(row.text("points")) if row.text("points") else 1.0,
    )
    if content.is_lettered(task):
        return with_options(example, task, options)
    if task is _task_for("true_false"):
        return _true_or_false(example, task, options)
    if options:
        raise InputError("organiser.sheet.unused_options", task=task.name)
    if task is _task_for("short_answer"):
        return _short_answer(example, row)
    return with_checked_gold(example, task)


def shown_gold(example: Example) -> str:
    """For a preview, in which a teacher must see how the key points were parted."""
    task = _task_for("short_answer")
    if example.task != task.id:
        return example.gold
    return "\n".join(f"{text} ({points:g})" for text, points in _importing(task).key_points(example.gold))


def cell(row: TableRow, column: str) -> str:
    return row.text(column).replace("\r\n", "\n").replace("\xa0", " ").replace("\0", "")


def task_named(name: str) -> Task:
    if task := _task_names().get(comparable(name).replace("–", "-")):
        return task
    if (kind := question_text.kind_named(name, leading=True)) and kind in _kinds():
        return _task_for(kind)
    raise InputError(f"organiser.sheet.{'date' if _DATE.fullmatch(name) else 'task'}", task=excerpt(name))


def _options(row: TableRow) -> dict[str, str]:
    """Those that have columns of their own, or one together."""
    options = {
        letter: re.sub(rf"^[(（]?{letter}[.:)．：、）]\s*(?=\S)", "", cell(row, letter))
        for letter in LETTERS
        if row.text(letter)
    }
    if options or not row.text("options"):
        return options
    before, options = question_text.split_options(cell(row, "options"))
    if before or not options:
        raise InputError("questions.row.options")
    return options


def _task(row: TableRow, options: Mapping[str, str], defaults: Defaults) -> Task:
    if row.text("task"):
        return task_named(row.text("task"))
    if (kind := question_text.kind_named(row.text("type"))) in _kinds():
        return _task_for(kind)
    usual = defaults.task
    if usual and (not options or (content.is_lettered(usual) and len(options) <= len(usual.options))):
        return usual
    gold = cell(row, "gold")
    if options := options or question_text.split_options(cell(row, "question"))[1]:
        return _choice_task(gold, options, defaults.paper)
    if _verdict(gold):
        return _task_for("true_false")
    lacks_options = kind == "choice" or labels_in(gold, _task_for("multiple"))
    if not lacks_options and (defaults.paper or kind == "case" or row.text("key points")):
        return _task_for("short_answer")
    raise InputError("questions.row.no_options" if lacks_options else "organiser.sheet.no_task")


def _choice_task(gold: str, options: Mapping[str, str], paper: bool) -> Task:
    """A sheet's single choice that names no type is of the benchmark's task, as in the first release."""
    letters = letters_in(gold, _task_for("multiple"), options)
    if len(letters) > 1:
        return _task_for("multiple")
    # X and Y may be parties, so a lone letter makes a verdict only where the gold is one too.
    words = (
        text
        for text in options.values()
        if all(map(_verdict, re.findall(r"\w+", text)))  # or the rest of its text would be lost
        and (_verdict(gold) or re.search("[a-z]{2}|[对對错錯确確是否真假√✓✔×✗✘]", text, re.I))
    )
    opposed = list(options) == ["A", "B"] and len(set(map(_verdict, words)) - {""}) == 2
    if opposed and (letters or _verdict(gold)):
        return _task_for("true_false")
    usual = catalog.choice_task(len(options))
    return _task_for("single") if paper or len(options) > len(usual.options) else usual


def _verdict(text: str) -> str:
    return "".join(labels_in(text, _task_for("true_false")))


def _true_or_false(example: Example, task: Task, options: Mapping[str, str]) -> Example:
    """The control offers the two verdicts, so options that only spell them out are dropped."""
    stem = example.question
    if not options and all(map(_verdict, (found := question_text.split_options(stem))[1].values())):
        stem, options = found
    if not all(map(_verdict, options.values())):
        raise InputError("organiser.sheet.unused_options", task=task.name)
    typed = options.get(comparable(example.gold).strip("().").upper(), example.gold)
    (gold,) = catalog.suite_of(task.id).gold_labels(replace(example, gold=typed))
    return replace(example, question=stem, gold=gold)


def _short_answer(example: Example, row: TableRow) -> Example:
    """With key points in a column of their own, the gold is a model answer and joins the explanation."""
    if example.gold.startswith("{"):
        raise InputError("organiser.sheet.own_file", suite=catalog.suite_of(example.task).name)
    found = question_text.key_points(cell(row, "key points") or example.gold)
    stated = [points for _, points in found if points]
    if 0 < len(stated) < len(found):
        raise InputError("questions.row.some_points")
    if stated and not row.text("points"):
        example = replace(example, points=question_text.points_in(f"{sum(stated):g}"))
    share = max(0.01, round(example.points / len(found), 2)) if found and row.text("points") else 1
    if row.text("key points") and row.text("gold"):
        told = f"{example.gold}\n\n{cell(row, 'explanation')}".strip()
        example = replace(example, explanation=Bilingual(told, told))
    weighed = [(text, points or share) for text, points in found]
    return replace(example, gold=_importing(catalog.get_task(example.task)).gold_of(weighed))


def _importing(task: Task) -> Any:
    return catalog.extension(task.suite, "importing")


def _switch(row: TableRow, column: str, default: bool) -> bool:
    typed = comparable(row.text(column))
    if typed and typed not in _YES + _NO:
        raise InputError("questions.row.switch", value=excerpt(row.text(column)))
    return typed in _YES if typed else default


@cache
def _kinds() -> dict[str | None, Task]:
    """A suite says in its module `importing` which kinds of question its tasks take. The first suite wins."""
    return {
        kind: catalog.get_task(task)
        for module in reversed(catalog.extensions("importing"))
        for kind, task in getattr(module, "KINDS", {}).items()
    }


def _task_for(kind: str | None) -> Task:
    return _kinds()[kind]


@cache
def _task_names() -> dict[str, Task]:
    return {
        comparable(name): task
        for task in catalog.tasks()
        for title in (say(task.name, language) for language in LANGUAGES)
        for name in (task.id, title, task.id + title)
    }
