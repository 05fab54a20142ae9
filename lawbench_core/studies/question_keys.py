"""The compact forms of an answer key, spread out to one numbered answer a line.

1.C 2.AB 3.对        1-5 CABDA        题号 1 2 3
                                      答案 C A B
"""

import re
from collections.abc import Iterator, Sequence

from lawbench_core.errors import InputError
from lawbench_core.wording import message

Line = tuple[int, str]

_TITLE = re.compile(
    r"(?![\dA-J][.．、)）\d]|.*(?:请|选出|[写填]在|每小?题))[^。？?：:]{0,40}?(?:答案|answer key|answers)"
    r"(?:[及与和]\w{2,6}|解析|要点)?(?:[】\]][:：]?|(?:[(（][^(（]*[)）])? ?(?:[:：]|$))\s*",
    re.I,
)
_GAP = r"\s、,，;；/.。"
_ENTRY = (
    r"(\d{1,4})(?: ?[-–—~～至]{1,2} ?(\d{1,4}))?[:：．)）]?"
    rf"((?:true|false|[A-JＡ-ＪTVX对错對錯正确確误誤√×✓✗{_GAP}])+)"
)
_RUN = re.compile(rf"(\D.{{0,40}}[题选断择:：)）]\s*)??((?:{_ENTRY})+)", re.I)
_NUMBERS = re.compile(r"\W*(?:题号|题目|序号|No|Question)((?:\W+\d{1,4})+)\W*", re.I)
_CELLS = re.compile(r"\W*(?:答案|选项|Answers?)[:：]?(.*)", re.I)


def titles(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Where a key may begin, and what follows its title on that line. A grid for students is no key."""
    before = ""
    for at, (_, text) in enumerate(lines):
        if (title := _TITLE.match(text)) and not _NUMBERS.fullmatch(before):
            yield at, text[title.end() :]
        before = text or before


def is_title(text: str) -> bool:
    return bool(_TITLE.fullmatch(text))


def spread(lines: Sequence[Line], file: str) -> Iterator[Line]:
    numbers: list[str] = []
    for place, text in lines:
        if head := _NUMBERS.fullmatch(text):
            numbers = re.findall(r"\d+", head[1])
        elif numbers and (row := _CELLS.match(text)):
            yield from _paired(numbers, re.findall(r"[^\s|]+", row[1]), place, file)
            numbers = []
        elif len(text) < 1000 and (run := _RUN.fullmatch(text)):
            if run[1]:
                yield place, run[1].strip()
            for first, last, said in re.findall(_ENTRY, run[2], re.I):
                answers = re.findall(f"[^{_GAP}]+", said)
                span = [str(number) for number in range(int(first), int(last or first) + 1)]
                if not last:
                    answers = ["、".join(answers)]
                elif len(answers) != len(span):
                    answers = list("".join(answers))
                yield from _paired(span, answers, place, file)
        elif re.search(r"[^\s|:-]", text):
            yield place, text


def _paired(numbers: Sequence[str], answers: Sequence[str], place: int, file: str) -> Iterator[Line]:
    if len(numbers) != len(answers):
        where = message("tables.place.line", file=file, number=place)
        raise InputError("questions.paper.key_count", place=where, numbers=len(numbers), answers=len(answers))
    return ((place, f"{number}. {answer}") for number, answer in zip(numbers, answers, strict=True))
