"""A question as an item: which task it is, and its gold."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from lawbench_core import catalog
from lawbench_core.catalog import content
from lawbench_core.data import rubric_format
from lawbench_core.data.decoding import comparable
from lawbench_core.data.rubric_format import Criterion, Rubric
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing import golds, headings, key_points, keys
from lawbench_core.importing.draft import MAX_QUESTION_LENGTH, Question
from lawbench_core.importing.options import split_options
from lawbench_core.importing.terms import STATED_POINTS, kind_named, points_in
from lawbench_core.schema import Bilingual, Example, ItemId, Task, TooFew
from lawbench_core.wording import LANGUAGES, say

TASKS = {
    "single": "single-choice",
    "multiple": "multi-select",
    "partial": "multi-select-partial",
    "true_false": "true-false",
    "short_answer": "rubric",
}
KIND_OF = {task: kind for kind, task in TASKS.items()}
_WITHHELD = re.compile(r"[(（]?(?:略|无|暂无|待补充?|见解析|[见参]见?(?:教材|课本|书).{0,12})[)）]?。?")
# What a spreadsheet makes of "1-2": 2026-01-02, 1/2/26, 2-Jan, 1月2日, or a day's number.
_DATE = re.compile(
    r"\d+[-/.]\d+[-/.]\d+.*|\d+[- ][a-z]{3}\.?|[a-z]{3}[- ]\d+|.*\d+月\d+日|\d+/\d+|\d{5}", re.I
)


def item_of(question: Question, pack: str, usual: Task | None, *, prose: bool) -> Example:
    """`usual` is the task of a question that names none. With `prose`, a key in words is a short answer.

    Each sub-question holds its case's facts, so that it can also stand alone.
    """
    stated = question.keys or list(filter(None, [question.key_points]))
    for column, text in (("question", question.stem), ("gold", stated)):
        if not text:
            raise InputError(f"organiser.sheet.no_{column}")
    lengths = map(len, (*stated, question.key_points, *question.options.values()))
    if max(len(question.facts) + len(question.stem), *lengths) > MAX_QUESTION_LENGTH:
        raise InputError("organiser.sheet.too_long", limit=MAX_QUESTION_LENGTH)
    stem, options = question.stem, question.options
    if not options and (inline := split_options(stem))[1] and _chooses(question, stated[0], inline[1]):
        stem, options = inline
    task = _task(question, stated[0], options, usual, prose)
    example = Example(
        id=str(ItemId(pack, task.id, question.number)),
        task=task.id,
        instruction=question.instruction,
        question=f"{question.facts}\n\n{stem}" if question.facts else stem,
        gold=stated[0],
        articles=tuple(filter(None, map(str.strip, re.split("[;；\n]", question.articles)))),
        points=points_in(f"{question.points:g}") if question.points is not None else 1.0,
    )
    if content.is_lettered(task):
        example, remark = _choice(example, question, task, options)
    elif task.id == TASKS["true_false"]:
        example, remark = _true_or_false(example, stated, task, options)
    elif options and (question.options or task.id == TASKS["short_answer"]):
        raise InputError("organiser.sheet.unused_options", task=task.name)
    elif task.id == TASKS["short_answer"]:
        example, remark = _short_answer(example, question)
    else:
        whole = f"{question.facts}\n\n{question.stem}".strip()
        example, remark = golds.with_checked_gold(replace(example, question=whole), task), ""
    told = "\n\n".join(filter(None, (remark, question.explanation, question.marking)))
    return replace(example, explanation=Bilingual(told, told)) if told else example


def shown_gold(example: Example) -> str:
    """For a preview, in which a teacher must see how the key points were parted."""
    if example.task != TASKS["short_answer"]:
        return example.gold
    return "\n".join(f"{rule.text} ({rule.points:g})" for rule in rubric_format.parse(example.gold).criteria)


def task_named(name: str) -> Task:
    if task := _task_names().get(comparable(name).replace("–", "-")):
        return task
    if (kind := kind_named(name, leading=True)) in TASKS:
        return catalog.get_task(TASKS[kind])
    raise InputError(f"organiser.sheet.{'date' if _DATE.fullmatch(name) else 'task'}", task=excerpt(name))


def _chooses(question: Question, key: str, options: Mapping[str, str]) -> bool:
    """Whether letters in a stem are its options, and not the names of parties."""
    if question.kind in ("single", "multiple", "partial", "choice") or keys.is_letters(key):
        return True
    if all(map(keys.verdict, options.values())):
        return True
    return comparable(key) in map(comparable, options.values()) or bool(re.search("\nA[.．]", question.stem))


def _task(question: Question, key: str, options: Mapping[str, str], usual: Task | None, prose: bool) -> Task:
    if question.task:
        task = task_named(question.task)
    elif question.kind in TASKS:
        task = catalog.get_task(TASKS[question.kind])
    elif usual and (not options or (content.is_lettered(usual) and len(options) <= len(usual.options))):
        task = usual
    else:
        task = catalog.get_task(TASKS[_kind_by_form(question, key, options, prose)])
    if task.id in (TASKS["multiple"], TASKS["partial"]):
        earns = bool(_credit(question)) if question.credit else question.partial_credit
        if earns or (question.credit and question.kind != "partial"):
            return catalog.get_task(TASKS["partial" if earns else "multiple"])
    return task


def _kind_by_form(question: Question, key: str, options: Mapping[str, str], prose: bool) -> str:
    if options:
        # X and Y may be parties, so a lone letter makes a verdict only where the key is one too.
        worded = all(re.search(r"[A-Za-z]{2}|[^\0-\x7f]", text) for text in options.values())
        verdicts = list(options) == ["A", "B"] and set(map(keys.verdict, options.values())) == {"T", "F"}
        if verdicts and (worded or keys.verdict(key)):
            return "true_false"
        return "multiple" if len(keys.read_letters(key, options).answer) > 1 else "single"
    if keys.verdict(key):
        return "true_false"
    if question.kind == "choice" or keys.is_letters(key):
        raise InputError("questions.row.no_options")
    if keys.opening_verdict(key) and (
        key[0] in "√×✓✔✗✘" or re.search(r"[(（]\s*[)）]。?$", question.stem[-12:])
    ):
        return "true_false"
    if prose or question.kind == "case" or question.key_points:
        return "short_answer"
    raise InputError("organiser.sheet.no_task")


def _agreed(said: list[keys.Said], stated: list[str]) -> keys.Said:
    for one, key in zip(said, stated, strict=True):
        if one.answer != said[0].answer:
            raise InputError("questions.key.differ", gold=excerpt(stated[0], 20), other=excerpt(key, 20))
    return keys.Said(said[0].answer, "\n".join(filter(None, (one.remark for one in said))))


def _choice(
    example: Example, question: Question, task: Task, options: Mapping[str, str]
) -> tuple[Example, str]:
    if not options:
        stem, options = content.split_options(example)
        example = replace(example, question=stem)
    example = golds.with_options(example, task, options)
    stated = [STATED_POINTS.sub("", key).strip() for key in question.keys or [example.gold]]
    letters, remark = _agreed([golds.letters_in(key, task, options) for key in stated], stated)
    other = keys.concluded(question.explanation)
    if question.cross_check and not remark and other not in ("", letters):
        raise InputError("questions.key.explained_otherwise", gold=letters, other=other)
    example = replace(example, gold=golds.spelt(letters, task))
    if task.id == TASKS["partial"] and question.credit and isinstance(rule := _credit(question), TooFew):
        told = say(f"exam.too_few.{'each' if rule.each else 'fixed'}", "zh", points=rule.points)
        example = replace(example, too_few=rule, instruction=example.instruction or told)
    elif task.options[-1] == "E" and "E" in options and not question.task:  # its own is about something else
        example = replace(example, instruction=example.instruction or say("organiser.sheet.five", "zh"))
    return example, "" if headings.speaks_of_credit(remark) and len(remark) < 20 else remark


def _credit(question: Question) -> TooFew | bool:
    if (rule := headings.partial_credit(question.credit, question.points or 1)) is None:
        raise InputError("questions.paper.credit", rule=excerpt(question.credit))
    return rule


def _true_or_false(
    example: Example, stated: list[str], task: Task, options: Mapping[str, str]
) -> tuple[Example, str]:
    """The control offers the two verdicts, so options that only spell them out are dropped."""
    if not all(map(keys.verdict, options.values())):
        raise InputError("organiser.sheet.unused_options", task=task.name)
    stated = [STATED_POINTS.sub("", key).strip() for key in stated]
    verdict, remark = _agreed([keys.read_verdict(key, options) for key in stated], stated)
    return replace(example, gold=task.options[verdict == "F"]), remark


def _short_answer(example: Example, question: Question) -> tuple[Example, str]:
    """Beside key points of their own, a model answer joins the explanation."""
    if example.gold.startswith("{"):
        raise InputError("organiser.sheet.own_file", suite=catalog.suite_of(example.task).name)
    if _WITHHELD.fullmatch(example.gold) and not question.key_points:
        raise InputError("questions.key.withheld", gold=excerpt(example.gold))
    if len(set(map(comparable, question.keys))) > 1:
        raise InputError(
            "questions.key.differ", gold=excerpt(example.gold, 20), other=excerpt(question.keys[-1], 20)
        )
    answer, rules = key_points.without_rules(question.key_points or example.gold)
    found, rest = key_points.read(answer, question.points)
    each = key_points.each_worth(f"{rules}\n{question.marking}")
    if question.points is None and (total := key_points.stated_total(answer) or (each or 0) * len(found)):
        example = replace(example, points=points_in(f"{total:g}"))
    weighed = question.points is not None or example.points != 1
    share = max(0.01, round(example.points / len(found), 2)) if found and weighed else 1
    criteria = (
        Criterion(f"c{n}", text, rubric_format.plain(points or each or share))
        for n, (text, points) in enumerate(found, 1)
    )
    model_answer = example.gold if question.key_points and question.keys else ""
    remark = "\n".join(filter(None, (model_answer, rest, rules)))
    return replace(example, gold=rubric_format.as_gold(Rubric(tuple(criteria)))), remark


@cache
def _task_names() -> dict[str, Task]:
    return {
        comparable(name): task
        for task in catalog.tasks()
        for title in (say(task.name, language) for language in LANGUAGES)
        for name in (task.id, title, task.id + title)
    }
