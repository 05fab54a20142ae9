"""A paper's text, cut into pieces that each hold one thing, and what each looks like by itself."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from lawbench_core.data.markup import EMPHASIS, FOOTNOTE, PICTURE
from lawbench_core.importing import headings, keys, neighbours
from lawbench_core.importing.draft import Piece
from lawbench_core.importing.headings import NUMERAL
from lawbench_core.importing.neighbours import ENDED, width
from lawbench_core.importing.options import NARROW
from lawbench_core.importing.terms import STATED_POINTS

_LABELS = {
    "noise": "本题得分|得分|(?:我的|你的|您的|学生|考生|用户)(?:答案|回答|选择)|your answer|难度|"
    "难易程?度|试题难度|答题时间|评卷人|是否正确",
    "key": "(?:本题|试题)?(?:参考|正确|标准|參考|正確|標準)?答案(?:[是为]|[及与和]解析)?|"
    "正确选项|参考解答|解答|答|(?:the )?(?:correct |right )?answers?(?: is)?|ans|key",
    "key points": "(?:评分|得分|答案|答题|参考答案)要点|采分点|得分点|key points",
    "explanation": r"(?:答案|试题|题目|详细|参考|本题|考点)?(?:解析|详解)|解题思路|点评\w{0,3}|"
    "explanation|rationale|feedback",
    "remark": "分析|解释|理由|考点|知识点|考查点|出处|来源|备注|注|说明|依据|提示",
    "articles": "(?:相关)?法条|法律依据|法条依据|articles",
    "marking": r"(?:评分|给分|阅卷|判分)(?:标准|说明|细则|规则|参考|意见)|marking(?: scheme| notes?)?",
    "points": "分值|分数|本题分值|points|marks",
    "type": "题型|题目类型|type",
    "stem": "题干|题目|试题|问题|问|请问|要求|question",
    "options": "选项|备选项|备选答案|options",
    "facts": rf"(?:基本)?(?:案情|案例|材料)(?:简介|介绍|摘要)? ?(?:{NUMERAL}|\d{{1,2}})?|(?:case|facts) ?\w?",
    "notice": "(?:一、)?注意事项|(?:一、)?(?:考生|考试|答题)(?:须知|说明|注意|要求)|instructions",
}
_SHAPES = list(_LABELS)
_NAMES = "|".join(f"({names})" for names in _LABELS.values())
_LABEL = re.compile(
    rf"([【\[［〖(（])? ?(?:{_NAMES}) ?(?(1)[:：]? ?[】\]］〗)）] ?[:：]?|(?:[:：]|$))\s*", re.I
)
_LABEL_IN_LINE = re.compile(
    r"(?<=[\s。？?)）;；])(?=(?:参考|正确|标准|我的|你的)?(?:答案|解析|分值) ?[:：])|"
    r"(?<=[A-K√×])(?=解析[:：])|"
    r"(?<![的考确准案题细])(?=[【\[](?:参考|正确|标准)?(?:答案)?(?:答案|解析|考点)[:：]?[】\]])|"
    r"(?<=[^\s【\[(（的考确准生户题])(?=答案[:：] ?(?:[A-K]{1,6}|[对错√×])。?$)|"
    r"(?<=[^\s【\[［(（])(?=(?:正确|参考|标准)答案[:：])|(?<=\S )(?=ANSWER:)"
)
_MAY_HOLD_SEVERAL = re.compile(rf"答案|解析|分值|考点|ANSWER|[(（]\d[)）]|[题择断选].{{0,3}}\d|^{NUMERAL}、")
_SECTION_IN_KEY = re.compile(rf"\D{{1,12}}[题择断选](?:[(（][^)）]*[)）])?[:：]?|{NUMERAL}、")
_NUMBERS_ALONE = re.compile(r"(?:第? ?\d{1,5} ?[题.．、)）] ?[.．、:：]?)?(?: ?[(（]\d{1,2}[)）])?")
_OPTION_ROW = re.compile(r"\|(?:\s*+(\\?\*|[√✓✔])?\s*\|)?\s*([A-Ka-k][.)．、])\s*\|([^|]*)\|")
_STANDS_ALONE = re.compile("答案|解析|要点|评分|案情|案例|材料|问题|须知|事项|answer", re.I)
_BARE_KEY = re.compile(r"(?:正确|参考|标准)?答案[是为]?\s*([A-K][A-K 、,，]{0,12}|[对错√×]|正确|错误)。?")
_KEY_IN_BRACKETS = re.compile(r"[(（]((?:正确|参考)?答案[:：][^()（）]{1,12})[)）]")
_NUMBER = re.compile(
    r"(?:[【\[]?(?:第 ?(\d{1,5}) ?[题題]|(?:题目|题干|试题|Question|Q) ?(\d{1,5})\b)[】\]]? ?[.．、:：]?"
    r"|(\d{1,5}) ?[.．、)）]|[【\[](\d{1,4})[】\]])\s*"
)
_KEY_FIRST = re.compile(r"([(（]\s*(?:[A-K]{1,6}|[√×对错✓✗])?\s*[)）])\s*(\d{1,4} ?[.．、].*)")
_SUB = re.compile(r"(?:[(（] ?(\d{1,2}) ?[)）][.．、]?|问题? ?(\d{1,2}) ?[.．、:：]|([①-⑳⑴-⒇]))\s*")
_NEXT_SUB = re.compile(r"(?<=[？?：:])\s*(?=[(（]\d[)）][^()（）]{4})|(?<=分[)）])\s*(?=[(（]\d[)）])")
_OPTION = re.compile(r"[(（\[【]?([A-Ka-k])(?: ?([.．、:：)）\]】])|(?![A-Za-z]))")
_CHAPTER = re.compile(rf"(?:{headings.CHAPTER}|{NUMERAL}、)[^。？?；]{{0,40}}")
_TITLE = re.compile(
    r"(?!.*(?:请|选出|[写填]在|每小?题))[^。？?：:，]{0,40}?(?:答案|answer key|answers)"
    r"(?:[及与和、]?(?:\w{0,2}解析|评分\w{2}|详解|要点|速查|汇总|部分|如下))?"
    r"[】\]]? ?(?:[(（][^(（]*[)）])? ?[:：]?",
    re.I,
)
_PAGE = re.compile(
    r"[^。？?]{0,40}第 ?\d+ ?[页頁][\s,，/(（]*(?:共 ?\d+ ?[页頁][)）]?[^。？?]{0,30})?|"
    r"共 ?\d+ ?页[\s,，]*第 ?\d+ ?页|"
    r"[-—–·]+ ?\d{1,4}(?: of \d+)? ?[-—–·]+|Page \d+(?: of \d+| ?/ ?\d+)?|\d{1,3} / \d{1,3}",
    re.I,
)
_NOISE = re.compile(
    r"(?:```.*|[-—–_=*~·.…|:+─━\s]+|[(（]?(?:完|全卷完|试卷结束|以下空白|END)[)）]?|得 ?分\s+评[卷阅]人.*|"
    r"本?(?:试卷|试题|考试)到此结束.{0,15}|(?:命题|出题|审核|审题)(?:人|教师)[:：].{0,40}|"
    r".{0,12}[密装]\W*[封订]\W*线.{0,20}|</?(?:details|summary|br|div|p)\b[^>]*>.{0,12}(?:</summary>)?)"
)
_BULLETS = tuple("■□●◆▲★☆※")
_INVISIBLE = dict.fromkeys([*range(9), *map(ord, f"\u200b\ufeff{EMPHASIS}{PICTURE}")]) | {0xA0: " "}


@lru_cache(maxsize=2)
def cut(text: str) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    edges = [0]  # where pages begin, as places in `pieces`
    gap, number = False, 0
    if re.search(r"(?<![\w*])\*\*[^\s*]", text):  # Markdown's bold, and not a masked name such as 张**
        text = text.replace("**", "")
    for raw in re.split("\r\n|[\r\n]", text.translate(_INVISIBLE).rstrip("\x1a")):
        for page, line in enumerate(raw.split("\f")):
            number += 1
            is_note, line = FOOTNOTE in line, _cleaned(line.replace(FOOTNOTE, ""))
            is_footer = bool(_PAGE.fullmatch(line)) and not _is_marked(line)
            if page or is_footer:
                edges.append(len(pieces))
            for at, part in enumerate([line] if is_footer or (is_note and line) else _parts(line), 1):
                shape, rest, n = ("noise", "", 0) if is_footer or is_note else _shape(part)
                if shape == "plain" and raw.startswith("#"):
                    shape = "chapter"
                name = f"{number}.{at}" if at > 1 else str(number)
                pieces.append(Piece(name, number, part, shape, rest, n, gap and at == 1))
            gap = not line
    return tuple(_with_margins(neighbours.reconsidered(pieces, edges, _margin(pieces))))


def joined(pieces: Sequence[Piece], texts: Sequence[str], *, least: int = 1000) -> str:
    """Wrapped lines made whole. A line of the `least` width that ends in no stop counts as wrapped too."""
    parts: list[str] = []
    for before, piece, text in zip([None, *pieces], pieces, texts, strict=False):
        if parts and before and text:
            broken = before.full or (width(before.text) >= least and not parts[-1].endswith(ENDED))
            if not (broken and piece.shape not in ("sub", "number")) and not parts[-1].endswith(("，", "、")):
                parts.append("\n")
            elif text[0].isascii() and re.search("[a-z][ -~]{0,12}$", parts[-1][-13:]):
                parts.append(" ")
        parts += [text] if text else []
    return "".join(parts)


def _cleaned(line: str) -> str:
    """Without Markdown's marks, and the tabs that text from a PDF has around figures."""
    line = line.replace(" \t", " ").strip()
    if line.startswith("|") and (row := _OPTION_ROW.fullmatch(line)):
        return f"{row[2]} {row[3].strip()}{' ✓' * bool(row[1])}"
    if line.startswith(("#", ">", "- ", "* ", "+ ")):
        line = re.sub(r"^(?:#{1,6} ?|(?:> ?)+|[-*+] +(?=[(（]?[A-K]\b|.{0,4}(?:答案|解析)))", "", line)
    if line.startswith(_BULLETS):
        line = re.sub(r"^\W{1,4}(?=\d+[.．、])", "", line)
    return re.sub(r"^(\d+)\\\.", r"\1.", line) if "\\" in line else line


def _is_marked(line: str) -> bool:
    return bool(_NUMBER.match(line) or _LABEL.match(line) or re.match("[A-K][.．、]", line))


def _parts(line: str) -> Iterator[str]:
    if not _MAY_HOLD_SEVERAL.search(line):
        yield from filter(None, [line])
        return
    line = _KEY_IN_BRACKETS.sub(r"（ ） \1", line) if line.endswith((")", "）")) else line
    first, *others = [part.strip() for part in _LABEL_IN_LINE.split(line) if part.strip()]
    if others and _NUMBERS_ALONE.fullmatch(first) and _shape(others[0])[0] == "key":  # 1.【答案】B
        first = f"{first}{others.pop(0)}"
    for part in (first, *others):
        lead = _TITLE.match(part) or _SECTION_IN_KEY.match(part)
        run = keys.compact(part[lead.end() :].strip()) if lead else []
        label = _labelled(part)[0]
        if lead and run and (not label or len(run) > 1 or len(run[0][0]) > 1):
            yield from (lead[0], part[lead.end() :].strip())
        elif label == "key" and "\t" in part:
            yield from map(str.strip, re.split(r"\t(?=A[.．、:：])", part, maxsplit=1))
        elif part is first and label in ("", "stem", "facts") and re.search(r"[？?]|分[)）]", part):
            yield from [part] if _OPTION.match(part) else _NEXT_SUB.split(part)
        else:
            yield part


def _shape(text: str) -> tuple[str, str, int]:
    if text[0].isnumeric() or text[0] in "第【[题试问Q(（":
        if (run := keys.compact(text)) and (len(run) > 1 or not _SUB.match(text)):
            if len(run) > 1 or len(run[0][0]) != 1:
                return "run", text, run[0][0].start
            return "entry", run[0][1][0], run[0][0].start
        if moved := _KEY_FIRST.fullmatch(text):  # （√）1. …
            text = f"{moved[2]}{moved[1]}"
        if found := _NUMBER.match(text):
            number, rest = int(found[found.lastindex or 0]), text[found.end() :]
            shape, said = _labelled(rest)
            return ("entry", said, number) if shape in ("key", "key points") else ("number", rest, number)
        if found := _SUB.match(text):
            number = int(unicodedata.numeric(found[3]) if found[3] else found[1] or found[2])
            return "sub", text[found.end() :], number
        if re.fullmatch(r"\d{1,6}", text):
            return "id", "", int(text)
    if re.match(r"\*[A-Ka-k][.)] ", text):  # the right option, starred
        text = f"{text[1:]} ✓"
    head = 1 + (text[0] in "(（[【")
    narrow = text[:head].translate(NARROW) + text[head:]
    found = _OPTION.match(narrow)
    if found and (found[2] or found[1].isupper()) and not headings.title_of(text)[1]:
        if found[1].islower():
            narrow = re.sub(r"(?<!\S)[(（]?[a-k][.．、)）]", lambda head: head[0].upper(), narrow)
        marked = found[2] and not re.match(f"{found[1]}、{chr(ord(found[1]) + 1)}", narrow)  # A、B两公司
        return "option" if marked else "bare", narrow, ord(found[1].upper()) - ord("A") + 1
    if found := re.match(r"(true|false)\.(?= |$)", text):  # as a learning platform exports the two verdicts
        return "option", "A. true" if found[1] == "true" else "B. false", 1 + (found[1] == "false")
    if (labelled := _labelled(text))[0]:
        return *labelled, 0
    if _NOISE.fullmatch(text):
        return "noise", "", 0
    if headings.title_of(text)[1]:
        return "heading", text, 0
    if _TITLE.fullmatch(text):
        return "title", text, 0
    if _CHAPTER.fullmatch(text):
        return "chapter", text, 0
    if re.fullmatch(rf"[(（]{NUMERAL}[)）]", text):
        return "facts", "", 0
    if re.match(r"[【［]\w{1,8}[】］]", text) and not STATED_POINTS.match(text):
        return "remark", text, 0
    return "plain", text, 0


def _labelled(text: str) -> tuple[str, str]:
    if bare := _BARE_KEY.fullmatch(text):
        return "key", bare[1]
    if not (found := _LABEL.match(text)):
        return "", text
    shape = _SHAPES[(found.lastindex or 0) - 2]
    if text.isalpha() and not _STANDS_ALONE.search(text):  # it may be an option, or the end of a wrapped line
        return "", text
    return shape, text if shape == "remark" else text[found.end() :]


def _margin(pieces: Sequence[Piece]) -> float:
    """The width from which a line may have been wrapped."""
    widths = sorted(width(piece.text) for piece in pieces) or [0]
    return max(50, 0.8 * widths[int(0.97 * len(widths))])


def _with_margins(pieces: Sequence[Piece]) -> Iterator[Piece]:
    widths, margin = [width(piece.text) for piece in pieces], _margin(pieces)
    # The empty lines around a footer part nothing.
    footers = [piece.shape == "noise" and any(map(str.isalnum, piece.text)) for piece in pieces]
    gaps = [piece.gap and not (footers[at] or footers[at - 1]) for at, piece in enumerate(pieces)]
    for piece, own, gap, gap_below in zip(pieces, widths, gaps, [*gaps[1:], True], strict=False):
        full = own >= margin and not gap_below and not piece.text.endswith((*ENDED, *")）”."))
        yield piece._replace(full=full, gap=gap) if full or gap != piece.gap else piece
