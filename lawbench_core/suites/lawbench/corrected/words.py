"""The words that a reply lists."""

import re

from lawbench_core.readers.prose import read_prose
from lawbench_core.readers.spelling import unnumber

_CUE = re.compile(
    r"(?:触发[^,;。:\n]{0,12}词语?|trigger words?|triggers)(?:分别)?"
    r"(?:(?:[是为有]|包括|如下| are| is) ?:?|[\]】]| ?:)"
)
_EXPLANATION = re.compile(r"[\n。](?:解析|理由|分析|解释|说明|注|其中|explanation|note)")
_REMARK = re.compile(r"(?<=[\w\"]) ?\([^()\n]{0,40}\)")
_QUOTED = re.compile(r'"([^"\n]{1,20})"')
_NUMBERING = re.compile(r"(?<![\w.])\(?\d{1,2}[.、)](?!\d)")
_HEADING = re.compile(r"(?<![^\n;,])[^\n;,:]{1,30}:")
_ALTERNATIVES = re.compile(r"(?<!\w)\w{1,20}+(?<=\w)(?>(?: or \w++)+)")
_WORD = re.compile(r"(?>(?:[^\W_]|(?<=\d)[,.](?=\d))+)")
_NO_WORDS = ("无", "没有", "和", "及", "与", "and", "none")
_AND = re.compile(r"(?<=\w\w)(?:以及|[和及与])(?=\w\w)")


def read_words(reply: str) -> list[str]:
    """Each word once, without those that are only offered as alternatives."""
    text = read_prose(reply)
    cues = list(_CUE.finditer(text))
    if cues and not re.search(r"事件[^\n]{0,4}:", text[: cues[-1].start()]):
        text = text[cues[-1].end() :]
    text = _REMARK.sub("", _NUMBERING.sub(" ", unnumber(_EXPLANATION.split(text.strip(), maxsplit=1)[0])))
    text = ";".join(_QUOTED.findall(text)) if text.count('"') > 1 and "触发" in text else text
    words = _WORD.findall(_ALTERNATIVES.sub("", _HEADING.sub("", text)))
    parts = (part for word in words if "或" not in word[1:-1] for part in _AND.split(word))
    return [part for part in dict.fromkeys(parts) if part not in _NO_WORDS]
