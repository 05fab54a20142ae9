"""The records of an answer file, whichever tool wrote it."""

from dataclasses import dataclass
from pathlib import Path

from lawbench_core.data.spreadsheets import Columns, TableRow, as_text, read_table
from lawbench_core.errors import InputError

COLUMNS: Columns = {
    "prediction": (
        *("predictions", "pred", "model answer", "model output", "model response", "response", "output"),
        *("completion", "generation", "预测", "预测结果", "模型回答", "模型输出", "模型答案", "回答", "输出"),
    ),
    "gold": (
        *("refr", "reference", "references", "gold answer", "ground truth", "target", "ref", "label"),
        *("参考答案", "标准答案", "正确答案", "answer", "答案"),
    ),
    "id": ("item id", "example id", "question id", "item", "idx", "index", "题目编号", "题号", "编号"),
    "question": ("题目", "问题"),
    "prompt": ("origin prompt", "input", "messages", "提示词"),
    "task": ("task id", "任务", "任务编号"),
    "model": ("model name", "模型", "模型名称"),
}
_ASKING_ROLES = {"human", "user"}


@dataclass(frozen=True, slots=True)
class Record:
    row: TableRow
    answers: tuple[str, ...]  # none for a call that failed; several for a list
    gold: str | None
    prompt: str
    question: str

    @property
    def key(self) -> str:
        """The record's key in the published format."""
        return str(self.row.number) if self.row.unit == "key" else ""


def read_records(source: Path | bytes, name: str) -> list[Record]:
    table = read_table(source, COLUMNS, required=["prediction"], name=name, all_sheets=True)
    if not table.rows:
        raise InputError("tables.no_rows", file=name)
    return [
        Record(
            row,
            _answers(row.values.get("prediction")),
            _gold(row.values.get("gold")),
            _prompt(row.values.get("prompt")),
            as_text(row.values.get("question")),
        )
        for row in table.rows
    ]


def _answers(value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        return () if value is None else (_content(value),)
    if value and all(isinstance(turn, dict) and "role" in turn for turn in value):
        return (_content(value[-1]),)
    if all(isinstance(part, dict) and "type" in part for part in value):
        return (_content(value),)
    return tuple(map(_content, value))


def _content(value: object, depth: int = 4) -> str:
    """The text of a chat message, or of its list of parts."""
    if depth and isinstance(value, dict):
        for field in ("content", "text", "prompt", "message"):
            if field in value:
                return _content(value[field], depth - 1)
        if "type" in value:  # reasoning or an image
            return ""
    if depth and isinstance(value, list):
        return "".join(_content(part, depth - 1) for part in value)
    return as_text(value)


def _gold(value: object) -> str | None:
    return as_text(value) or None


def _prompt(value: object) -> str:
    if not isinstance(value, list):
        return _content(value)
    asked = [t for t in value if isinstance(t, dict) and str(t.get("role")).lower() in _ASKING_ROLES]
    return _content((asked or value)[-1]) if value else ""
