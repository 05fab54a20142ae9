"""The articles of the Criminal Law that a reply names."""

import re
from collections.abc import Iterator

from lawbench_core.readers.conclusion import settle_on_list
from lawbench_core.readers.cues import Cues, prepare
from lawbench_core.readers.mentions import REACH, Mention, scanned
from lawbench_core.readers.numerals import NUMBER, read_number

_CUES = Cues("法条编号|刑法法条|相关法条|法条|条文|articles?|provisions?")
_N = r"(?:\d{1,12}+(?!\d)|[零〇一二两三四五六七八九十百千壹贰叁肆伍陆柒捌玖拾佰仟]{1,12}+)"
_PART_NUMBER = r"\(?(?:\d{1,2}+(?!\d)|[一二三四五六七八九十]{1,3}+)\)?"
_PARTS = (
    rf"(?>(?:[ ,、的和及(]{{0,2}}第? ?{_PART_NUMBER}(?:[、,和及至-]第?{_PART_NUMBER}){{0,8}} ?[款项目]\)?"
    r"| ?\((?:\d{1,2}|[一二三四五六七八九十]{1,2}|[a-z])\)"
    r"|[, ]{1,2}(?:paragraphs?|para\.?|items?|clauses?|sections?) ?\(?\d{1,2}\)?){0,12})"
)
_INSERTED = r"(?: ?之[一二三四五六七八九十\d]|[-.]\d(?!\d))?"
_TOKEN = re.compile(
    r"(?P<statute>《[^《》\n]{1,80}》|刑法修正案|刑法典?|本法|诉讼法|[刑民]诉法|民法典|宪法|解释|条例|意见|办法|通则"
    r"|(?:处罚|安全|管理|保护|合同|公司|劳动|婚姻|责任|禁毒|森林|商标|著作权|海关|证券|保险|民)法"
    r"|criminal law|[。\n])"
    rf"|(?P<head>第 ?|(?:articles?|art\.?|§) ?)?(?<![\d.])(?P<first>{_N}){_INSERTED}"
    rf"(?: ?条? ?(?:[-~—–至到]) ?第?(?P<last>{_N}))?(?P<unit> ?条(?![例件款]))?{_INSERTED}{_PARTS}"
    rf"|{NUMBER}"
)
_CRIMINAL_LAW = re.compile(
    r"《?(?:中华人民共和国|中国)?刑法典?(?:\([^()]{1,12}\))?》?|本法|criminal law|[。\n]"
)
_OTHER_LAW_AFTER = re.compile(
    r" of the (?!(?:prc |chinese )?(?:criminal|penal) (?:law|code))[a-z' ]{1,40}(?:law|code)"
)
_COUNTS_SOMETHING = re.compile(r" ?(?![和与及或至到吧第]|刑法)[一-鿿%]|\.\d|[a-z]| (?:years?|months?|yuan)")
_LAW_NAME = re.compile(r"(?:法典?|解释|条例|规定|意见|通则|决定|纪要|批复|修正案)(?:\([^()]{1,12}\))?》$")
_NUMBERS_AN_ENTRY = re.compile(r"[、.)] ?(?:第|刑法|《)")
_LONGEST_RANGE = 5


def read_articles(reply: str) -> tuple[list[int], list[int]]:
    text = prepare(reply)
    return settle_on_list(text, list(_find_articles(text)), _CUES)


def _find_articles(text: str) -> Iterator[Mention[int]]:
    criminal = True  # until another statute is named, and again in the next sentence
    for match in scanned(_TOKEN, text):
        if statute := match["statute"]:
            if _CRIMINAL_LAW.fullmatch(statute):
                criminal = True
            elif _LAW_NAME.search(statute) or (statute[0] != "《" and _cites(text, match.end())):
                criminal = False
        elif match["first"] and criminal and not _OTHER_LAW_AFTER.match(text, match.end()):
            yield from _articles_at(text, match)


def _cites(text: str, position: int) -> bool:
    return bool(re.match(r"[ 的》)]{0,2}(?:\([^()]{1,4}\))?(?:第|\d)", text[position : position + REACH]))


def _articles_at(text: str, match: re.Match[str]) -> Iterator[Mention[int]]:
    first = read_number(match["first"])
    last = read_number(match["last"]) if match["last"] else first
    start, end = match.span()
    if not first or not last or not 0 <= last - first <= _LONGEST_RANGE:
        return
    after_law = text.endswith(("刑法", "刑法》", "刑法 "), 0, start)
    named = bool(match["head"]) or after_law
    bare = not match["unit"] and match.end() == match.end("last" if match["last"] else "first")
    if bare and _COUNTS_SOMETHING.match(text, end):
        return
    # 两条 counts articles, and 1997 is a year.
    if (not named and match["unit"] and first < 10) or (not match["unit"] and first > 1000):
        return
    if not named and not match["unit"] and len(match["first"]) == 1 and not match["first"].isdigit():
        return
    if not named and first < 20 and _NUMBERS_AN_ENTRY.match(text, match.end("first")):
        return
    for number in range(int(first), int(last) + 1):
        yield Mention(start, end, number, weak=not named and not match["unit"])
        start = end
