"""A table with a question in each row."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from lawbench_core.data.decoding import comparable
from lawbench_core.data.spreadsheets import Columns, TableRow, UserTable, whole
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing import headings
from lawbench_core.importing.draft import Line, Problem, Question, Reading
from lawbench_core.importing.options import LETTERS, split_options
from lawbench_core.importing.rubrics.task_files import names_files
from lawbench_core.importing.terms import kind_named, points_in
from lawbench_core.wording import message

# With an option's letter, or its number.
_OPTION_TITLES = (
    "option {0}",
    "choice {0}",
    "选项{0}",
    "{0}选项",
    "{0}项",
    "答案{0}",
    "选项{1}",
    "option {1}",
)
COLUMNS: Columns = {
    "id": ("number", "no", "编号", "题号", "序号"),
    "task": ("task id", "任务"),
    "type": ("question type", "kind", "题型", "题目类型", "试题类型", "类型"),
    "question": ("stem", "题目", "题干", "问题", "试题", "题目内容", "试题内容", "question text"),
    **{letter: [title.format(letter, n) for title in _OPTION_TITLES] for n, letter in enumerate(LETTERS, 1)},
    "options": ("choices", "选项", "备选项"),
    "gold": ("answer", "correct answer", "key", "参考答案", "正确答案", "标准答案", "答案", "正确选项"),
    "key points": ("要点", "评分要点", "得分要点", "答案要点", "采分点", "得分点"),
    "points": ("point", "marks", "分值", "分数", "满分"),
    "partial credit": ("partial", "少选得分", "部分得分"),
    "explanation": ("解析", "答案解析", "试题解析", "题目解析", "解释"),
    "instruction": ("作答要求", "指令"),
    "articles": ("article", "法条", "相关法条", "法律依据"),
    "case": ("案件", "案件编号", "案例", "案例编号", "题组"),
    "facts": ("案情", "材料", "案例材料", "共用题干"),
}
_YES = ("yes", "y", "true", "1", "是", "√", "✓")
_NO = ("no", "n", "false", "0", "否", "×")


def read(table: UserTable, left_out: set[str]) -> Reading:
    reading = Reading("sheet", notes=[Problem(None, note) for note in table.notes])
    rows = []
    for row in table.rows:
        line = Line(
            str(row.number), row.number, " | ".join(filter(None, map(str, row.values.values()))), "noise"
        )
        reading.lines.append(line)
        try:
            if line.id not in left_out and line.text.strip("-:| "):  # a rule, as in Markdown
                line.role = "facts" if _is_facts_alone(row) else "question"
                rows += [row] if [row.text(column) for column in row.values] else []
        except InputError as error:
            reading.problems.append(Problem(None, error.message, (line.id,)))
    facts = {_case(row): _facts(row) for row in reversed(rows) if _facts(row)}
    asked = [row for row in rows if not _is_facts_alone(row)]
    sizes = Counter(map(_case, asked))
    for position, row in enumerate(asked, 1):
        question = _question(row, whole(row.text("id")) or str(position))
        question.case, question.facts = _case(row), _facts(row) or facts.get(_case(row), "")
        reading.questions.append(question)
    for row in rows:
        if _is_facts_alone(row) and not sizes[_case(row)]:
            reading.problems.append(
                Problem(row.place, message("questions.row.lone_facts"), (str(row.number),))
            )
    reading.notes += _remarks(table, asked, sizes)
    return reading


def _cell(row: TableRow, column: str) -> str:
    return row.text(column).replace("\r\n", "\n").replace("\xa0", " ").replace("\0", "")


def _question(row: TableRow, number: str) -> Question:
    question = Question(
        str(row.number),
        row.place,
        [str(row.number)],
        number,
        stem=_cell(row, "question"),
        keys=list(filter(None, [_cell(row, "gold")])),
        key_points=_cell(row, "key points"),
        kind=kind_named(row.text("type")),
        task=row.text("task"),
        explanation=_cell(row, "explanation"),
        articles=_cell(row, "articles"),
        instruction=_cell(row, "instruction"),
    )
    for field, reader in (("points", _read_points), ("kind", _read_credit), ("text", _read_options)):
        try:
            reader(question, row)
        except InputError as error:
            question.doubts[field] = error.message
    return question


def _read_points(question: Question, row: TableRow) -> None:
    question.points = points_in(row.text("points")) if row.text("points") else None


def _read_credit(question: Question, row: TableRow) -> None:
    typed = comparable(row.text("partial credit"))
    if typed in _YES + _NO:
        question.partial_credit = typed in _YES
    elif headings.speaks_of_credit(typed) or re.fullmatch(r"[\d.]+分", typed):
        question.credit = typed if headings.speaks_of_credit(typed) else f"少选得{typed}"
    elif typed:
        raise InputError("questions.row.switch", value=excerpt(row.text("partial credit")))


def _read_options(question: Question, row: TableRow) -> None:
    """Those that have columns of their own, or one together."""
    if row.surplus:
        raise InputError("questions.row.surplus", count=row.surplus)
    if names_files(row.text("facts")):
        raise InputError("questions.row.document", document=excerpt(row.text("facts")))
    question.options = {
        letter: re.sub(rf"^[(（]?{letter}[.:)．：、）]\s*(?=\S)(?![B-K]\b)", "", text)
        for letter in LETTERS
        if (text := _cell(row, letter))
    }
    if not question.options and row.text("options"):
        before, question.options = split_options(_cell(row, "options"), at_start=True)
        if before or not question.options:
            raise InputError("questions.row.options")


def _is_facts_alone(row: TableRow) -> bool:
    """A row that tells a case, and leaves the asking to others."""
    tells = row.text("facts") or kind_named(row.text("type")) == "case"
    asks = row.text("gold") or row.text("key points") or (row.text("facts") and row.text("question"))
    return bool(tells and not asks and (row.text("case") or row.text("facts")))


def _facts(row: TableRow) -> str:
    """They have a column, or a row of their own, or stand where the case's name would."""
    if row.text("facts") or _is_facts_alone(row):
        return _cell(row, "facts") or _cell(row, "question")
    return _cell(row, "case") if re.search("[。，]|[.,] .{40}", row.text("case")) else ""


def _case(row: TableRow) -> str:
    name = comparable(whole(row.text("case")) or row.text("facts"))
    return name if len(name) <= 64 else hashlib.sha256(ascii(name).encode()).hexdigest()[:16]


def _remarks(table: UserTable, asked: Sequence[TableRow], sizes: Counter[str]) -> Iterator[Problem]:
    if table.unused:
        yield Problem(None, message("questions.note.unused", columns=excerpt(", ".join(table.unused), 300)))
    types = dict.fromkeys(row.text("type") for row in asked)
    if unknown := [name for name in types if name and not kind_named(name)]:
        yield Problem(None, message("questions.note.types", types=excerpt(", ".join(unknown), 300)))
    for key, rows in (
        ("task_and_type", [row for row in asked if row.text("task") and row.text("type")]),
        # A cell that is merged over several rows is read in the first alone.
        ("alone", [row for row in asked if _case(row) and sizes[_case(row)] == 1]),
    ):
        if numbers := tuple(str(row.number) for row in rows):
            yield Problem(None, message(f"questions.note.{key}", rows=excerpt(", ".join(numbers))), numbers)
