"""Read files of tasks: our YAML and spreadsheet forms, BigLaw Bench's CSV and PLawBench's JSON Lines."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from lawbench_core.data import decoding
from lawbench_core.data.spreadsheets import TableRow, UserTable, read_table
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing.rubrics import outlines
from lawbench_core.importing.rubrics.definitions import Definition, Placed, define, number_of, placing
from lawbench_core.schema import Message
from lawbench_core.wording import message, say

VERSION = 1
MAX_FILE_BYTES = 20_000_000
MAX_YAML_BYTES = 3_000_000
MAX_TASKS = 2000

_TASK_COLUMNS = {
    "id": ("task id", "number", "no", "任务编号", "编号", "题号"),
    "title": ("task", "name", "标题", "任务"),
    "area": ("practice area", "category", "label", "业务领域", "领域"),
    "type": ("task type", "任务类型", "类型"),
    "prompt": ("question", "题目", "问题"),
    "documents": ("document", "文件", "附件"),
}
_RULE_COLUMNS = {
    "section": ("板块", "部分"),
    "group": ("分组",),
    "points": ("point", "marks", "分值", "分数"),
    "needs_source": ("source", "需要出处", "出处"),
    "partial": ("partial credit", "部分得分"),
}
COLUMNS = {
    **_TASK_COLUMNS,
    **_RULE_COLUMNS,
    "criterion": ("criteria", "rubric", "rubrics", "评分项", "评分标准", "评分细则"),
    "context": ("案情",),
    "material": ("材料",),
}


def is_yaml(text: str, name: str) -> bool:
    suffix = PurePath(name).suffix.lower()
    return suffix in (".yaml", ".yml") or (suffix == ".json" and '"tasks"' in text[:200])


def names_files(cell: str) -> bool:
    """In any sheet, a cell under 材料 is a case's facts unless it names files."""
    return bool(re.search(r"\.(?:pdf|docx?|txt|md)$", cell[-10:], re.I))


def read_tasks(content: bytes, name: str) -> tuple[list[Definition], tuple[Message, ...]]:
    """The tasks, and what the user should be told. Documents are not opened."""
    entries, notes = read_entries(content, name)
    return [entry() for entry in entries], notes


def read_entries(content: bytes, name: str) -> tuple[list[Callable[[], Definition]], tuple[Message, ...]]:
    """Each gives its task, or raises what is wrong with that task alone."""
    name = excerpt(name, 200)
    notes: tuple[Message, ...] = ()
    makers: list[Callable[[], object]]
    if is_yaml(decoding.decode(content, name) if name.lower().endswith(".json") else "", name):
        makers = [partial(copy, entry) for entry in _from_yaml(content, name)]
    else:
        table = read_table(
            content, COLUMNS, required=["prompt", "criterion"], name=name, limit=MAX_FILE_BYTES
        )
        makers, notes = _from_table(table), table.notes
    with placing(name):
        if not 0 < len(makers) <= MAX_TASKS:
            raise InputError("rubric.wrong.task_count", limit=MAX_TASKS)
    positions: dict[str, int] = {}

    def defined(position: int) -> Definition:
        with placing(name):
            task = define(entry := makers[position](), str(position))
            with placing(getattr(entry, "place", None)):
                if positions.setdefault(task.id, position) != position:
                    raise InputError("rubric.wrong.repeated", id=excerpt(task.id))
        return task

    return [partial(defined, position) for position in range(len(makers))], notes


def _from_yaml(content: bytes, name: str) -> list[Any]:
    import yaml

    def at(line: int) -> Message:
        return message("tables.place.line", file=name, number=line + 1)

    def placed(loader: yaml.BaseLoader, node: yaml.MappingNode) -> Placed:
        fields = Placed(at(node.start_mark.line), {})
        for key_node, value in node.value:
            key = re.sub(r"[\s-]+", "_", loader.construct_scalar(key_node).lower())
            if key in fields:
                cause = message("rubric.wrong.repeated", id=excerpt(key))
                raise InputError("rubric.wrong.at", place=at(key_node.start_mark.line), cause=cause)
            empty = isinstance(value, yaml.ScalarNode) and not value.style and value.value in ("~", "null")
            fields[key] = None if empty else loader.construct_object(value, deep=True)
        return fields

    class Loader(yaml.BaseLoader):
        """Leaves every scalar as text, so that the id 007 stays what it is."""

        def construct_document(self, node: yaml.Node) -> Any:
            decoding.check_expansion(node, name)
            return super().construct_document(node)

    Loader.add_constructor("tag:yaml.org,2002:map", placed)
    decoding.check_size(len(content), name, MAX_YAML_BYTES)
    text = decoding.decode(content, name).rstrip("\x1a")
    try:
        document = yaml.load(text.replace("\t", " ") if name.lower().endswith(".json") else text, Loader)
    except InputError:
        raise
    except yaml.MarkedYAMLError as error:
        place = at(error.problem_mark.line if error.problem_mark else 0)
        raise InputError("rubric.wrong.yaml", place=place, cause=excerpt(error.problem, 200)) from error
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError("rubric.wrong.yaml", place=name, cause=excerpt(error, 200)) from error
    if not isinstance(document, dict):
        return document if isinstance(document, list) else []
    with placing(name):
        if (version := document.pop("version", str(VERSION))) != str(VERSION):
            shown = excerpt(version if isinstance(version, str) else "?")
            raise InputError("rubric.wrong.version", version=shown, known=VERSION)
        if "tasks" not in document:
            return [document]
        for key in document.keys() - {"tasks"}:
            raise InputError("rubric.wrong.key", key=excerpt(key), known="version, tasks")
        if not isinstance(tasks := document["tasks"], list):
            raise InputError("rubric.wrong.not_list", key="tasks")
    return tasks


def _from_table(table: UserTable) -> list[Callable[[], object]]:
    rows = list(map(_with_material, table.rows))
    if "points" in table.columns:
        return [partial(_from_rule_rows, own) for own in _by_task(rows)]
    return [partial(_from_task_row, row) for row in rows]


def _with_material(row: TableRow) -> TableRow:
    material = row.values.get("material")
    if not material or material in ("无", "-", "N/A"):
        return row
    column = "context" if isinstance(material, str) and not names_files(material.strip()) else "documents"
    return row if row.values.get(column) else replace(row, values={**row.values, column: material})


def _from_task_row(row: TableRow) -> Placed:
    task = Placed(row.place, {column: row.text(column) for column in _TASK_COLUMNS if column != "documents"})
    task["documents"] = row.values.get("documents")
    if row.text("context"):
        task["prompt"] = f"{row.text('context')}\n\n{task['prompt']}"
    rules = row.values.get("criterion")
    with placing(row.place):
        if isinstance(rules, list):
            task["criteria"] = list(map(_bundled_criterion, rules))
            if row.text("context"):
                task["type"] = task["type"] or say("rubric.plawbench.type", "zh")
                task["instruction"] = say("rubric.plawbench.instruction", "zh")
        else:
            task["criteria"], task["penalties"] = outlines.read(row.text("criterion"))
    return task


def _bundled_criterion(rule: object) -> object:
    """PLawBench's criteria hold sub-points that do not always add up, so each stays whole."""
    if not isinstance(rule, dict) or "criterion" not in rule:
        return rule
    return {
        "text": rule["criterion"],
        "points": rule.get("points") or "0",
        "section": rule.get("tags"),
        "partial": True,
    }


def _by_task(rows: Sequence[TableRow]) -> Iterator[list[TableRow]]:
    """A row that names no task continues the one above, as under merged cells."""
    key = next((column for column in ("id", "title") if any(row.text(column) for row in rows)), "prompt")
    tasks: dict[str, list[TableRow]] = {}
    current = ""
    for row in rows:
        current = _comparable(row.text(key)) or current
        tasks.setdefault(current, []).append(row)
    return iter(tasks.values())


def _comparable(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".。")


def _from_rule_rows(rows: Sequence[TableRow]) -> Placed:
    task = Placed(rows[0].place, {"criteria": [], "penalties": []})
    documents: dict[str, None] = {}
    for row in rows:
        with placing(row.place):
            documents |= dict.fromkeys(filter(None, map(str.strip, row.text("documents").splitlines())))
            for column in _TASK_COLUMNS.keys() - {"documents"}:
                cell = row.text(column)
                if cell and _comparable(task.setdefault(column, cell)) != _comparable(cell):
                    raise InputError("rubric.wrong.differs", key=column)
            rule = Placed(row.place, {column: row.text(column) for column in _RULE_COLUMNS})
            rule["text"] = row.text("criterion")
            if not any(rule.values()):
                continue
            if not rule["text"]:
                raise InputError("rubric.wrong.missing", key="criterion")
            if number_of(rule, "points") < 0:
                task["penalties"].append(Placed(row.place, {key: rule[key] for key in ("text", "points")}))
            else:
                task["criteria"].append(rule)
    task["documents"] = list(documents)
    if facts := next(filter(None, (row.text("context") for row in rows)), ""):
        task["prompt"] = f"{facts}\n\n{task.get('prompt', '')}"
    return task
