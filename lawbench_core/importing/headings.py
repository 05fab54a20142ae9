"""What a section's heading says of its questions: their kind, numbers, points and partial credit."""

import re
from dataclasses import dataclass, field

from lawbench_core.importing.draft import Piece
from lawbench_core.importing.terms import AMOUNT, STATED_POINTS, UNIT, kind_named
from lawbench_core.readers.numerals import read_number
from lawbench_core.schema import TooFew

NUMERAL = "[一二三四五六七八九十壹貳參肆]{1,3}"
CHAPTER = (
    rf"第 ?(?:{NUMERAL}|\d+) ?(?:[章讲节课编篇套卷]|单元|部分)|专题{NUMERAL}|(?:Chapter|Unit|Week) \d+|"
    rf"(?:模拟)?试卷[ (（]?(?:{NUMERAL}|[A-D])(?!\w*[^答案参考\W])"
)
_ORDINAL = (
    rf"(?:{NUMERAL} ?[、.．,，:： ]|[(（]{NUMERAL}[)）]、?|第.{{1,3}}(?:部分|大题)[ :：、]?|"
    r"(?:Part|Section) \w{1,4} ?[.:–-]|[IVX]{1,4}[.、]) ?"
)
_TITLE = (
    r"[^\W\d]{1,10}(?<![问问命话标难主专议])[题題]|"
    r"\w{0,4}(?:选择|選擇|[单多]选|判断|简答|论述|问答|辨析|名词解释|名詞解釋|(?:案例|材料|法条)分析|填空)(?:部分)?"
)
_HEADING = re.compile(
    rf"({_ORDINAL})?[【\[]?({_TITLE})[】\]]?(?=$|[\s(（\[【:：。.，,每共本\d]|(?:参考)?答案)"
    rf"|({_ORDINAL})?([A-Za-z][A-Za-z /-]{{2,30}})"
)
_RANGE = r"(\d{1,4})(?:[-–—~～至到、](\d{1,4}))?小?[题題]"
_EACH = re.compile(
    rf"每[一小道个]{{0,2}}(?:[题題]|名词|个)各?[为得计]?({AMOUNT}){UNIT}|({AMOUNT}){UNIT}each|各({AMOUNT})分",
    re.I,
)
_TOTAL = re.compile(
    rf"(?:[共计計]|满分为?|本大?题|total:?)({AMOUNT}){UNIT}|(?<=[(（,，:：题題])({AMOUNT}){UNIT}(?=$|[)）,，。;；])",
    re.I,
)
_COUNT = re.compile(r"(?:[共有]|本大?题|[(（])(\d{1,4})[个道]?小?[题題道]|(\d{1,4})questions", re.I)
_TOO_FEW = re.compile(r"(?:少选|漏选|选不全|选对但不全|部分选对|未选全)([^。;；)）]*)")
_PRODUCT = re.compile(
    rf"({AMOUNT})([分'’′]|小?题)?[×xX*]({AMOUNT})([分'’′]|小?题)?(?:[=＝]({AMOUNT})[分'’′]?)?"
)
_SPELT_POINTS = re.compile("[一二两三四五六七八九十]+(?=分(?![析别]))")
_FIGURES = str.maketrans("０１２３４５６７８９．", "0123456789.")


@dataclass
class Section:
    lines: list[Piece] = field(default_factory=list)
    text: str = ""
    ordinal: str = ""
    title: str = ""
    kind: str = ""
    each: list[tuple[range | None, float]] = field(default_factory=list)  # for all, or for those numbers
    per_blank: float | None = None
    total: float | None = None
    count: int | None = None
    numbers: range | None = None
    credit: str = ""  # what it says of an incomplete answer
    has_figure: bool = False  # whether it speaks of points at all, understood or not
    optional: bool = False  # whether students choose among its questions
    in_key: "Section | None" = None  # its heading in a key at the end

    def points_of(self, number: int) -> set[float]:
        """More than one if the heading leaves it unclear."""
        return {points for numbers, points in self.each if numbers is None or number in numbers}


def title_of(text: str) -> tuple[str, str, str]:
    """The ordinal, the title and the rest of a line that names a kind of question. Else all are empty."""
    if found := _HEADING.match(text):
        ordinal, title, rest = found[1] or found[3] or "", found[2] or found[4], text[found.end() :]
        remarked = re.fullmatch(
            r"[\s:：]*(?:(?:参考)?答案[:：]?|[(（].*[)）]|[,，]? ?(?:[每共]|\d+ ?(?:分|points|marks)).*)?",
            rest,
        )
        known = kind_named(title, leading=not (ordinal and found[2]))
        # 附加题（10分）
        weighed = re.fullmatch(r"[^本第此该每]\w{1,2}题", title) and STATED_POINTS.fullmatch(rest.strip())
        if (ordinal and (known or title.endswith(("题", "題")))) or (known and remarked) or weighed:
            return ordinal.strip(), title.strip(), rest
    return "", "", ""


def read(lines: list[Piece]) -> Section:
    ordinal, title, _ = title_of(lines[0].text)
    text = "".join(piece.text for piece in lines[:20])
    said = re.sub(r"\s", "", text[:1000]).translate(_FIGURES)
    said = _SPELT_POINTS.sub(
        lambda numeral: str(read_number(numeral[0]) or read_number(numeral[0][-1])), said
    )
    section = Section(lines, text, ordinal.strip("、.．,，:： "), title, kind_named(title))
    if credit := _TOO_FEW.search(said):
        section.credit, said = credit[0], said.replace(credit[0], "")
    section.has_figure = bool(re.search(r"\d(?:分(?!钟)|[%％])", said))
    if blank := re.search(rf"每[个一]?空({AMOUNT})分", said):
        section.per_blank, said = float(blank[1]), said.replace(blank[0], "")
    said = _PRODUCT.sub(_spelt_out, said)
    said = re.sub(rf"(第\d+小?题)(?={AMOUNT}分)", r"\1每题", said)
    eaches = list(_EACH.finditer(said))
    for each, start in zip(eaches, [0, *(each.end() for each in eaches)], strict=False):
        spans = list(re.finditer(_RANGE, said[start : each.start()])) if len(eaches) > 1 else []
        section.each.append((_numbers(spans[-1]) if spans else None, float(each[each.lastindex or 0])))
    said = _EACH.sub("，", said)
    if totals := {float(total[1] or total[2]) for total in _TOTAL.finditer(said)}:
        section.total = max(totals)
    if count := _COUNT.search(said):
        section.count = int(count[1] or count[2])
    if len(eaches) < 2 and (span := re.search(f"第{_RANGE}", said)):
        section.numbers = _numbers(span)
    section.optional = bool(
        re.search(r"[任选][选做答作]\w{0,3}[\d一二两三四五][道小个]?题|[\d二三四五]选[\d一二三四]", said)
    )
    return section


def partial_credit(rule: str, worth: float) -> TooFew | bool | None:
    """A fixed mark, True for a share by the options chosen, False for nothing, and None if it is unclear."""
    said = _TOO_FEW.search(re.sub(r"\s", "", rule))
    earned = (
        re.search(rf"(不[得给计]分|无分|[得给计为]0分|扣)|(一半|半分|减半)|(比例)|({AMOUNT})分", said[1])
        if said
        else None
    )
    if not (said and earned) or earned[1] == "扣":
        return None
    if earned[4]:
        each = re.search("每[个项一选对]", said[1][: earned.start()]) is not None
        return TooFew(float(earned[4]), each) if 0 < float(earned[4]) < worth else None
    return TooFew(worth / 2) if earned[2] else bool(earned[3])


def speaks_of_credit(text: str) -> bool:
    return bool(_TOO_FEW.search(text))


def _spelt_out(product: re.Match[str]) -> str:
    """2分×10=20分. With no unit on either figure, only their product is sure."""
    first, first_unit, second, second_unit, total = product.groups("")
    total = f"共{total or float(first) * float(second)}分"
    if not (first_unit or second_unit):
        return total
    each, count = (
        (second, first) if "题" in first_unit or not (first_unit or "题" in second_unit) else (first, second)
    )
    return f"每题{each}分，共{count}题，{total}"


def _numbers(span: re.Match[str]) -> range:
    return range(int(span[1]), int(span[2] or span[1]) + 1)
