"""The records of an answer file, whichever tool wrote it."""

import ast
import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lawbench_core.data import decoding, spreadsheets
from lawbench_core.data.spreadsheets import Columns, TableRow, as_text, read_table, table_of
from lawbench_core.errors import InputError, excerpt
from lawbench_core.results.files import inspect_logs
from lawbench_core.results.files.responses import ASKING_ROLES, Response, read_response, role_of
from lawbench_core.results.files.tool_formats import tool_records
from lawbench_core.wording import message

SUFFIXES = (*spreadsheets.SUFFIXES, inspect_logs.SUFFIX)

COLUMNS: Columns = {
    "prediction": (
        *("predictions", "pred", "model answer", "model output", "model response", "response", "output"),
        *("completion", "generation", "预测", "预测结果", "模型回答", "模型输出", "模型答案", "回答", "输出"),
        "predict",
    ),
    "reasoning": ("reasoning content", "思考过程"),
    "gold": (
        *("refr", "reference", "references", "gold answer", "ground truth", "target", "ref", "label"),
        *("参考答案", "标准答案", "正确答案", "answer", "答案", "labels"),
    ),
    "id": ("item id", "example id", "question id", "item", "idx", "index", "题目编号", "题号", "编号"),
    "question": ("题目", "问题"),
    "prompt": ("origin prompt", "input", "messages", "提示词"),
    "task": ("task id", "任务", "任务编号"),
    "model": ("model name", "模型", "模型名称"),
    "sample": (),
    "epoch": (),
    "setup": (),
}
_TOTAL = re.compile(
    r"(?:(?:grand |sub ?)?totals?|sum|mean|average|avg|overall"
    r"|[合总小] ?计|总和|汇总|平均[值分数]?) ?(?:[(（][^()（）]*[)）])?[:：.。]?",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[\d\s.,%+-]*|=.*|#[A-Z/0]+[!?]?")  # what a formula leaves in a cell
# How a response starts that a script wrote out as text, with json.dumps, str or pandas.
_WRITTEN_OUT = re.compile(
    r"""\s*+\[?\s*+\{.*?["'](?:choices["']: ?\[\s*\{|role["']: ?["']assistant)""", re.DOTALL
)
_CLIENT_OBJECT = re.compile(
    r"\[?(?:Chat)?(?:Completion|Model|AI)?(?:Completion|Message|Output|Response)\(\w+="
)
_MAX_WRITTEN_OUT = 200_000  # characters


class Record(NamedTuple):
    row: TableRow
    response: Response
    gold: str | None  # if it is text; `golds.gold_text` reads it for a task
    prompt: str
    question: str

    @property
    def key(self) -> str:
        """The record's key in the published format."""
        return str(self.row.number) if self.row.unit == "key" else ""

    @property
    def sample(self) -> str:
        """The file's own name for this one of an item's samples."""
        return f"{self.label('sample')}/{self.label('epoch')}"

    def label(self, column: str) -> str:
        """A cell such as an id or a model's name. A list or an object gives none."""
        value = self.row.values.get(column)
        return "" if value is None or isinstance(value, (list, dict, Response)) else as_text(value).strip()


def read_records(source: Path | bytes, name: str) -> list[Record]:
    content = decoding.read_bytes(source, name=name) if isinstance(source, Path) else source
    if inspect_logs.is_archive(content, name):
        table = table_of(inspect_logs.records(inspect_logs.unpack(content, name), name), COLUMNS, name)
    else:
        table = read_table(
            content, COLUMNS, required=["prediction"], name=name, all_sheets=True, reshape=tool_records
        )
    records = _without_totals([_record(row) for row in table.rows])
    if not records:
        raise InputError("tables.no_rows", file=name)
    return records


def _record(row: TableRow) -> Record:
    gold, question = row.values.get("gold"), row.values.get("question")
    response = _response(row.values.get("prediction"))
    if response.texts and isinstance(reasoning := row.values.get("reasoning"), str) and reasoning.strip():
        response = replace(response, reasoned=True)
    prompt = _prompt(row.values.get("prompt"))
    if isinstance(question, list | dict):  # a chat, perhaps: good for finding the item, but not its text
        question, prompt = "", prompt or _prompt(question)
    return Record(row, response, gold if isinstance(gold, str) and gold else None, prompt, as_text(question))


def _response(value: object) -> Response:
    if not isinstance(value, str):
        return read_response("" if value != value else value)  # pandas writes NaN for an empty cell
    if not _WRITTEN_OUT.match(value) and not _CLIENT_OBJECT.match(value):
        return read_response(value)
    for parse in (json.loads, ast.literal_eval) if len(value) <= _MAX_WRITTEN_OUT else ():
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            return read_response(parse(value.strip()))
    return Response(fault=message("results.not_text", value=excerpt(value)))


def _without_totals(records: list[Record]) -> list[Record]:
    """Without the rows that sum a sheet up. A baseline may be called "mean", but has many answers."""
    last_rows = {record.row.sheet: record.row for record in records}
    suspects = list(filter(_sums, records))
    answered = Counter((r.row.sheet, name) for r in suspects for name in _sums(r) if r.label("prediction"))

    def is_total(record: Record) -> bool:
        row, prediction = record.row, record.label("prediction")
        if not isinstance(row.values.get("prediction"), str | int | float | None):
            return False
        if not _FIGURE.fullmatch(prediction):
            return last_rows[row.sheet] is row and prediction in _sums(record)
        return any(
            not prediction or name == record.label("id") or answered[row.sheet, name] == 1
            for name in _sums(record)
        )

    totals = {id(record) for record in suspects if is_total(record)}
    kept = [record for record in records if id(record) not in totals]
    # Whatever it is headed, a last row with no answer and no model is not one more model.
    match kept:
        case [*others, last] if others and last.row.unit == "row" and all(r.label("model") for r in others):
            return kept if last.label("model") or last.label("prediction") else others
    return kept


def _sums(record: Record) -> set[str]:
    """Those of a row's labels that are words such as "Total"."""
    labels = (record.row.first_cell.strip(), *map(record.label, ("id", "task", "model")))
    return set(filter(_TOTAL.fullmatch, filter(None, labels)))


def _prompt(value: object) -> str:
    """Of a chat, what the user asked last."""
    if isinstance(value, list) and value:
        value = ([turn for turn in value if role_of(turn) in ASKING_ROLES] or value)[-1]
    return _words(value, 4)


def _words(value: object, depth: int) -> str:
    if not isinstance(value, list | dict):
        return as_text(value)
    if not depth:
        return ""
    if isinstance(value, list):
        return "".join(_words(part, depth - 1) for part in value)
    for field in ("content", "text", "prompt", "message"):
        if field in value:
            return _words(value[field], depth - 1)
    return "" if "type" in value else "\n".join(_words(inner, depth - 1) for inner in value.values())
