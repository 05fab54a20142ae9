"""A paper as text, cut into the rows that a sheet would have: numbered questions, or Moodle's Aiken format.

一、多项选择题（每题2分）
1. 下列哪些人属于第一顺序继承人？
A. 配偶  B. 子女  C. 兄弟姐妹
答案：AB
解析：……

The answers of a key at the end are first put under their questions.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from lawbench_core.data.spreadsheets import TableRow, UserTable
from lawbench_core.errors import InputError, excerpt
from lawbench_core.studies import question_keys
from lawbench_core.studies.question_keys import Line
from lawbench_core.studies.question_rows import MAX_QUESTION_LENGTH, MAX_QUESTIONS
from lawbench_core.studies.question_text import STATED_POINTS, kind_named, split_options
from lawbench_core.wording import message

_LABELS = {
    "gold": "(?:参考|正确|标准|參考|正確|標準)?答案|(?:correct )?answers?",
    "key points": "(?:评分|得分|答案)要点|采分点|key points",
    "explanation": "(?:答案|试题)?解析|explanation",
    "articles": "(?:相关)?法条|法律依据|articles",
    "points": "分值|points",
    "type": "题型|type",
}
_LABELLED = {
    column: re.compile(rf"(?:[【\[](?:{names})[】\]] ?[:：]?|(?:{names}) ?[:：])\s*", re.I)
    for column, names in _LABELS.items()
}
_LABEL_IN_LINE = re.compile(
    r"(?<=[\s。？?)）])(?=(?:参考|正确)?(?:答案|解析)[:：] ?\S)|(?=【(?:答案|解析)】)"
)
_NUMBER = re.compile(r"(?:第 ?(\d{1,4}) ?题[.．、:：]?|(\d{1,4}) ?[.．、)）])\s*")
_SUB_NUMBER = re.compile(r"(?:[(（](\d{1,2})[)）]|问题?(\d{1,2})[.．、:：])\s*")
_BEFORE_SUB_NUMBER = re.compile(r"(?=[(（]\d{1,2}[)）])")
_FIRST_OPTION = re.compile(r"[(（]?[AＡ] ?[.．、:：)）]")
_SECTION = r"(?:[一二三四五六七八九十]{1,3}[、.．]|第.{1,3}部分[ :：、]?|Part \w{1,4}[.:]|#{1,6}) ?"
_TITLE = r"[^\W\d]{1,8}(?<!问)题|\w{0,4}(?:选择|[单多]选|判断|简答|论述|名词解释|案例分析|填空)"
_HEADING = re.compile(
    rf"{_SECTION}({_TITLE})(?=$|[\s(（:：。，每共])|{_SECTION}([A-Za-z][A-Za-z /-]{{2,30}})"
    rf"|[【\[]?({_TITLE})[】\]]?[:：]?\s*(?:[(（][^(（]*[)）])?$"
)
_EACH = re.compile(r"每小?题 ?(\d{1,4}(?:\.\d+)?) ?分|(\d{1,4}(?:\.\d+)?) (?:points?|marks?) each")
_FACTS = re.compile(
    r"(?:[【\[](?:案情|案例|材料)\w{0,2}[】\]][:：]?|(?:案情|案例|材料|Case|Facts) ?\w{0,2}(?:[:：]|$))\s*"
)
_RANGE = re.compile(r"回答第? ?\d{1,4} ?[-–—~～至到、] ?(\d{1,4}) ?题")
_CASE_NUMBER = "[(（][一二三四五六七八九十]+[)）]"
_TAG = re.compile(r"[(（【\[]([单多]选|[单多]项选择|不定项(?:选择)?|判断|简答)题?[)）】\]]")


@dataclass(frozen=True)
class _Setting:
    """What a heading and a case's facts say of the questions below them."""

    type: str = ""
    points: str = ""
    facts: str = ""
    case: str = ""  # the line on which the facts begin
    last: int = 0  # the number of the last question on these facts, if they say


@dataclass
class _Block:
    """One question's lines, or those of a case with its sub-questions."""

    number: int
    setting: _Setting
    lines: list[Line] = field(default_factory=list)
    label: str = ""  # the column of the last labelled line
    listed: int = 0  # how far a numbered list inside it has come
    has_options: bool = False

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.has_options |= bool(_FIRST_OPTION.match(line[1]))
        if label := _label(line[1]):
            self.label, self.listed = label, int(_number(_LABELLED[label].sub("", line[1], 1)) == 1)


def is_paper(text: str) -> bool:
    lines = list(_lines(text))
    return _has_answer(lines) or (
        any(_NUMBER.match(line) for _, line in lines) and any(question_keys.titles(lines))
    )


def read(text: str, file: str) -> UserTable:
    lines, key = _without_key(list(_lines(text)), file)
    if not (key or _has_answer(lines)):
        raise InputError("questions.paper.no_answers", file=file)
    blocks, passed_over = _blocks(lines, keyed=bool(key))
    if len(blocks) > MAX_QUESTIONS:
        raise InputError("organiser.sheet.count", file=file, count=len(blocks), limit=MAX_QUESTIONS)
    for at, answer in _keyed_answers(key, [block.number for block in blocks], file).items():
        blocks[at].lines = _answered(blocks[at].lines, answer)
    numbered = len({block.number for block in blocks} - {0}) == len(blocks)  # sections may each start at 1
    rows = [
        row
        for position, block in enumerate(blocks, 1)
        for row in _rows(block, str(block.number if numbered else position), file)
    ]
    unread = excerpt(", ".join(dict.fromkeys(str(number) for number, line in passed_over if line)))
    return UserTable((), tuple(rows), (message("questions.paper.unread", lines=unread),) if unread else ())


def _lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(re.split("\r\n|[\r\n\f]", text.rstrip("\x1a")), 1):
        if not (line := line.replace("**", "").replace("\u200b", "").strip()).startswith("```"):
            pieces = [piece.strip() for piece in _LABEL_IN_LINE.split(line) if piece.strip()]
            yield from ((number, piece) for piece in pieces or [""])


def _label(line: str) -> str:
    return next((column for column, label in _LABELLED.items() if label.match(line)), "")


def _has_answer(lines: Sequence[Line]) -> bool:
    return any(_label(text) == "gold" for _, text in lines)


def _without_key(lines: list[Line], file: str) -> tuple[list[Line], list[Line]]:
    """A key has a title, follows questions that have no answers, and is numbered as they are."""
    first = next((at for at, (_, text) in enumerate(lines) if _NUMBER.match(text)), len(lines))
    title = next((found for found in question_keys.titles(lines) if found[0] > first), None)
    if not title or _has_answer(body := lines[: title[0]]):
        return lines, []
    place, text = lines[title[0]]
    # After a single question, "答案：" and a numbered list are its own key points.
    if _label(text) and len(_blocks(body, keyed=True)[0]) < 2:
        return lines, []
    key = list(question_keys.spread([(place, title[1]), *lines[title[0] + 1 :]], file))
    opening = next((text for _, text in key if not _is_section(text)), "")
    return (body, key) if _number(opening) else (lines, [])


def _is_section(text: str) -> bool:
    return bool(_heading(text)) or (question_keys.is_title(text) and not _label(text))


def _keyed_answers(key: Sequence[Line], numbers: Sequence[int], file: str) -> dict[int, list[Line]]:
    """The key's lines for each question, by its position. `numbers` may start anew in each section."""
    answers: dict[int, list[Line]] = {}
    sections = list(accumulate(_is_section(text) for _, text in key))
    last = {
        (section, _number(text)): n for n, (section, (_, text)) in enumerate(zip(sections, key, strict=True))
    }
    at, listed = -1, -1  # the question, and how far a numbered list in its answer has come
    for n, (place, text) in enumerate(key):
        number = _number(text)
        is_next = number in numbers[at + 1 : at + 2]
        if not is_next and re.match(r"\d+[.．]\d", text):  # a decimal
            number = 0
        # Where it could be either, it goes on the list if the next question's answer can still come.
        in_list = number == listed + 1 and (
            not is_next or (last[sections[n], number] > n if listed else sections[-1] > 0)
        )
        if _is_section(text):
            listed = -1
        elif not number or in_list:
            answers.setdefault(at, []).append((place, text))
            listed += in_list and number > 0
        elif number in numbers[at + 1 :]:
            at, text = numbers.index(number, at + 1), _NUMBER.sub("", text, 1)
            answers[at], listed = [(place, text)], int(_number(text) == 1)
        else:
            where = message("tables.place.line", file=file, number=place)
            raise InputError("questions.paper.key_number", place=where, number=number)
    return answers


def _answered(question: list[Line], answer: list[Line]) -> list[Line]:
    """The question's lines with its answer, or each sub-question's with its own."""

    def labelled(lines: list[Line]) -> list[Line]:
        return lines if _has_answer(lines) else [(lines[0][0], "答案："), *lines]

    def parts(lines: list[Line]) -> list[list[Line]]:
        found = {
            at: int(n[1] or n[2]) for at, (_, text) in enumerate(lines) if (n := _SUB_NUMBER.match(text))
        }
        starts = list(found) if list(found.values()) == list(range(1, len(found) + 1)) else []
        return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]

    pieces = [(place, piece) for place, text in answer for piece in _BEFORE_SUB_NUMBER.split(text) if piece]
    (facts, *asked), (lead, *said) = parts(question), parts(pieces)
    if not 1 < len(asked) == len(said) or _LABELLED["gold"].sub("", _joined(lead)):
        return question + labelled(answer)
    for own, ((place, text), *rest) in zip(asked, said, strict=True):
        facts += own + labelled([(place, _SUB_NUMBER.sub("", text, 1)), *rest])
    return facts


def _heading(line: str) -> str:
    """A section's title, which names its questions' type."""
    if not (found := _HEADING.match(line)):
        return ""
    title = found[1] or found[2] or found[3]
    return title if kind_named(title, leading=True) or (found[1] and title.endswith("题")) else ""


def _number(line: str) -> int:
    return int(found[1] or found[2]) if (found := _NUMBER.match(line)) else 0


def _blocks(lines: Sequence[Line], *, keyed: bool) -> tuple[list[_Block], list[Line]]:
    """The questions, and the lines that belong to none. With `keyed`, no answer marks a question's end."""
    answers = sum(_label(text) == "gold" for _, text in lines)
    numbered = 2 * sum(bool(_NUMBER.match(text) or _SUB_NUMBER.match(text)) for _, text in lines) > answers
    numbered &= any(_NUMBER.match(text) for _, text in lines)
    blocks: list[_Block] = []
    block: _Block | None = None
    setting, loose = _Setting(), list[Line]()
    passed_over: list[Line] = []
    telling = False  # whether the loose lines are a case's facts
    for (place, text), asks, before in zip(lines, _asking(lines), ["", *(t for _, t in lines)], strict=False):
        heading, facts = _heading(text), _FACTS.match(text)
        unasked = block is not None and not block.label  # a question's own text may open with its facts
        if keyed and block and (heading or block.has_options or setting.facts or _RANGE.search(text)):
            unasked = False
        if heading and not unasked:
            each = _EACH.search(text)
            block, setting = None, _Setting(heading, (each[1] or each[2]) if each else "")
            passed_over, loose, telling = passed_over + loose, [], False
        elif not unasked and (facts or _RANGE.search(text)):
            if not telling:
                passed_over += loose if facts else []
                loose = [] if facts else _last_paragraph(block) if block else loose
            loose.append((place, text[facts.end() :] if facts else text))
            block, telling = None, True
        elif _opens(text, block, asks) if numbered else _opens_unnumbered(text, before, block, telling):
            if telling:
                until = _RANGE.search(told := _joined(loose))
                last = int(until[1]) if until else 0
                # A class numbers its questions itself.
                told = re.sub(rf"^{_CASE_NUMBER}|请?(?:据此)?{_RANGE.pattern}[。：:]?", "", told).strip(
                    " \n，,"
                )
                # Overlong facts are refused with their questions, and need not be copied whole into each.
                setting = replace(
                    setting, facts=told[: MAX_QUESTION_LENGTH + 1], case=str(loose[0][0]), last=last
                )
            else:
                passed_over += loose
            number = _number(text) if numbered else 0
            if number > setting.last > 0:
                setting = replace(setting, facts="", case="", last=0)
            blocks.append(block := _Block(number, setting))
            block.add((place, _NUMBER.sub("", text, 1) if number else text))
            loose, telling = [], False
        elif block:
            block.listed += _number(text) == block.listed + 1
            block.add((place, text))
        else:
            loose.append((place, text))
    return blocks, passed_over + loose


def _asking(lines: Sequence[Line]) -> list[bool]:
    """For each line, whether options or an answer follow before the next numbered line does."""
    found, follows = [], False
    for _, text in reversed(lines):
        found.append(follows)
        if _NUMBER.match(text):
            follows = False
        elif _label(text) == "gold" or _FIRST_OPTION.match(text):
            follows = True
    return found[::-1]


def _opens(text: str, block: _Block | None, asks: bool) -> bool:
    """A number opens a question, unless it goes on a list in a stem or an answer, or is a decimal."""
    number = _number(text)
    if not number or block is None:
        return bool(number)
    if re.match(r"\d+[.．]\d(?!\d{3}年)", text) and number != block.number + 1:
        return False
    if number != block.listed + 1:
        return True
    return asks if block.label else block.has_options


def _opens_unnumbered(text: str, before: str, block: _Block | None, telling: bool) -> bool:
    """As in Aiken, the line after an answer opens a question. Longer parts end at an empty line."""
    if not text or _label(text):
        return False
    if block is None:
        return not (telling and before)
    closed = block.has_options and block.label != "explanation"
    return bool(block.label) and (closed or not before)


def _last_paragraph(block: _Block) -> list[Line]:
    """Take from a question's end the lines that are the next case's: back to an empty line or to "（一）"."""
    for at in range(len(block.lines) - 1, 0, -1):
        text = block.lines[at][1]
        if _label(text):
            break
        if not text or re.fullmatch(_CASE_NUMBER, text):
            taken, block.lines[at:] = block.lines[at:], []
            return taken
    return []


def _rows(block: _Block, own_id: str, file: str) -> Iterator[TableRow]:
    setting, lines = block.setting, block.lines
    facts, case = setting.facts, setting.case
    answers = [at for at, (_, text) in enumerate(lines) if _label(text) == "gold"]
    starts = [0]
    if len(answers) > 1:
        starts = [_sub_question(lines, n, *span, file) for n, span in enumerate(pairwise([0, *answers]), 1)]
        own = re.sub(STATED_POINTS, "", _joined(lines[: starts[0]]))
        facts, case = f"{facts}\n{own}".strip()[: MAX_QUESTION_LENGTH + 1], case or str(lines[0][0])
        setting = replace(setting, points="")  # a heading's points are those of the whole case
    for part, (start, end) in enumerate(pairwise([*starts, len(lines)]), 1):
        values = {"type": setting.type, "points": setting.points} | _fields(lines[start:end])
        if len(starts) > 1:
            values["question"] = _SUB_NUMBER.sub("", values["question"], 1)
        values |= {"id": f"{own_id}.{part}" if len(starts) > 1 else own_id, "case": case, "facts": facts}
        yield TableRow(file, "line", lines[start][0], values)


def _sub_question(lines: Sequence[Line], part: int, after: int, answer: int, file: str) -> int:
    for at in range(answer - 1, after - 1, -1):
        if (found := _SUB_NUMBER.match(lines[at][1])) and int(found[1] or found[2]) == part:
            return at
    place = message("tables.place.line", file=file, number=lines[answer][0])
    raise InputError("questions.paper.several_answers", place=place)


def _fields(lines: Sequence[Line]) -> dict[str, str]:
    parts: dict[str, list[Line]] = {"question": []}
    column = "question"
    for place, text in lines:
        if label := _label(text):
            column, text = label, _LABELLED[label].sub("", text, 1)
        parts.setdefault(column, []).append((place, text))
    values = {column: _joined(own) for column, own in parts.items()}
    stem = split_options(values["question"])[0]
    options = values["question"][len(stem) :]
    for column, pattern in (("type", _TAG), ("points", re.compile(STATED_POINTS, re.I))):
        if len(found := pattern.findall(stem)) == 1:
            values.setdefault(column, found[0])
            stem = pattern.sub("", stem)
    return values | {"question": stem.strip() + options}


def _joined(lines: Sequence[Line]) -> str:
    return "\n".join(text for _, text in lines if text)
