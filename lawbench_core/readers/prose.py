"""The text of a free answer, without the words that only introduce it or take leave."""

import re

from lawbench_core.readers.cues import ANSWER_TAGS, END_TAG
from lawbench_core.readers.spelling import unmark

_NAMES = rf"{ANSWER_TAGS}|答|摘要|总结|概括|summary|(?:法条|条文)(?:内容|原文)?"
_TAG = rf"[\[【](?:{ANSWER_TAGS}|摘要)[\]】]"
_FINAL = re.compile(
    r"(?:[。!?\n]|\. )(?:(?:因此|所以|综上所述|综上|故),?)?"
    rf"(?:(?:最终|正确)?答案[是为]?|最终回答|(?:final )?answer) ?:|{_TAG}"
)
_SHORT_FINAL = re.compile(r"(?:答案|回答)(?:应该|应)?(?:[是为]:?|:)|answer is:?")
_EXPLANATION = re.compile(r"[\n。(](?:解析|理由|解释|依据|说明|explanation|reason):")
_LEAD_IN = re.compile(
    r"(?>(?:[\n :]|>\s|(?:好的|当然可以|当然|没问题|sure|certainly|of course|okay|ok)[,!。.:]"
    r"|(?:我的|本题的?|该问题的|一句话|新闻|[这该本][段篇则条]?(?:新闻)?(?:报道)?的|the |my )?"
    rf"(?:{_NAMES})(?:如下|[是为]| is)? ?[:\n]|(?:最终|正确)?答案(?:应该)?[是为]|the answer is "
    r"|(?:以下是|下面是|以下为|here is|here's|here are|below is)[^:。\n]{0,60}[:\n]"
    r"|[根依]据(?:所给|给定|上述|以上|提供)?的?(?:段落|材料|上文|文本|原文)(?:中的)?(?:内容|描述|信息)?"
    r"(?:可知)?[,:]|based on the (?:information|passage|text)(?: provided)?,)*)"
)
# Where an article's words are asked for, naming the article first is a lead-in.
_ARTICLE = r"第[\d零〇一二三四五六七八九十百千 ]{1,12}条(?:之[一二三四五])?(?:第.{1,3}款)?"
_CITATION = re.compile(
    rf"(?:[^:,。\n]{{0,60}}?{_ARTICLE}|[该本]法?条)(?:的?(?:具体)?(?:内容|规定|原文|条文))?"
    r"(?:如下|[是为])? ?[:\n]"
    rf"|(?:根据)?[^:,。\n]{{0,40}}?{_ARTICLE}的?规定,|(?:《[^》]{{1,40}}》)?{_ARTICLE} ?(?![、至和的规,])"
)
_FAREWELL = re.compile(
    r"(?<=[。!\n” ])(?:希望(?:以上|这|我的|对[你您]|能)[^。\n]{0,20}帮"
    r"|如(?:果[你您])?还?有(?:其他|任何|更多)(?:问题|疑问)"
    r"|(?:i )?hope this helps|(?:please )?let me know if)[^\n]{0,120}$"
)
_LONGEST_FAREWELL = 160
_DOUBLE_QUOTE = re.compile("[“”「」『』]")
_IDLE_SPACE = re.compile(r"\s(?:(?<![a-z]\s)\s*+|\s*+(?![a-z]))")


def read_prose(reply: str, *, recited: bool = False) -> str:
    """The same is done to a gold, so that what is left out is left out on both sides."""
    text = unmark(reply, "[答案]{}<eoa>")
    cues = [cue.end() for cue in _FINAL.finditer(text)]
    if cues and any(map(str.isalnum, END_TAG.sub("", text[cues[-1] :]))):
        text = text[cues[-1] :]
    text = next((part for part in END_TAG.split(text) if part.strip()), "").strip()
    text = without_lead_in(without_farewell(text))
    if text.startswith("1. ") and "2." not in text:
        text = text[3:]
    for _ in range(3):
        citation = _CITATION.match(text) if recited else None
        text = without_lead_in(text[citation.end() :]) if citation and citation.end() < len(text) else text
    return unquote(text)


def read_short_text(reply: str) -> str:
    """A short answer may also be announced in mid-sentence, and explained afterwards."""
    text = read_prose(reply)
    text = _EXPLANATION.split(text, maxsplit=1)[0]
    return unquote(_SHORT_FINAL.split(text)[-1].strip()) or text


def without_farewell(text: str) -> str:
    farewell = _FAREWELL.search(text, max(0, len(text) - _LONGEST_FAREWELL))
    return text[: farewell.start()].strip() if farewell else text


def without_lead_in(text: str) -> str:
    lead_in = _LEAD_IN.match(text)
    return text[lead_in.end() :] if lead_in else text


def unquote(text: str) -> str:
    """With one kind of quotation mark, and none around the whole."""
    text = _DOUBLE_QUOTE.sub('"', text).replace("‘", "'").replace("’", "'").strip()
    whole = text.removesuffix("。") if text.endswith('"。') else text
    if len(whole) > 1 and whole[0] == whole[-1] and whole[0] in "\"'" and not _closes_early(whole):
        return whole[1:-1].strip() + ("" if whole == text or whole[-2] == "。" else "。")
    return text


def _closes_early(text: str) -> bool:
    """Quotations at both ends ("甲"诉"乙") are short and hold no sentence; one around the whole does."""
    inner = text[1:-1]
    return text[0] in inner and inner[-1:] not in '。.;!?"'


def without_spaces(text: str) -> str:
    """White space is kept only between Latin words."""
    return _IDLE_SPACE.sub("", text).replace("\n", " ")
