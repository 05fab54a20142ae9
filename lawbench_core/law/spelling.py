"""The many spellings of one number or one wording, made equal."""

import re

from lawbench_core.data import script

_DIGITS = "零一二三四五六七八九"
_UNITS = {"十": 10, "百": 100, "千": 1000}
_PLAIN = str.maketrans(
    "０１２３４５６７８９〇○两壹贰叁肆伍陆柒捌玖拾佰仟笫", "0123456789零零二一二三四五六七八九十百千第"
)
_VARIANTS = str.maketrans("帐它做份象", "账他作分像", "的地")
_CHINESE_NUMBER = re.compile("[零一二三四五六七八九十百千]{1,12}")
_ITEM_MARK = re.compile(
    r"[（(][一二三四五六七八九十\d]{1,3}[）)]|^\s*[一二三四五六七八九十\d]{1,3}[、.．](?!\d)"
)

NUMBER = r"(?:\d{1,9}|[零〇○一二两三四五六七八九十百千壹贰叁肆伍陆柒捌玖拾佰仟]{1,12})"


def number(written: str) -> int:
    """Reads 266, 二百六十六 and 二六六."""
    written = written.translate(_PLAIN)
    if written.isdecimal():
        return int(written)
    total = digits = 0
    for character in written:
        if character in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[character], 0
        else:
            digits = 10 * digits + _DIGITS.index(character)
    return total + digits


def article_id(written: str, inserted: str | None = None) -> str:
    """第一百三十三条之一 is "133-1"."""
    return f"{number(written)}-{number(inserted)}" if inserted else str(number(written))


def article_label(article: str) -> str:
    base, _, inserted = article.partition("-")
    if not inserted:
        return f"第{base}条"
    return f"第{base}条之{_DIGITS[int(inserted)] if len(inserted) == 1 else inserted}"


def han_runs(text: str) -> list[str]:
    return re.findall("[\u4e00-\u9fff]+", text)


def simplified(text: str) -> str:
    """Traditional characters as simplified ones. Every character keeps its position."""
    han = "".join(han_runs(text))
    if len(han.encode("gb2312", "ignore")) == 2 * len(han):
        return text
    converted = script.simplified(text)
    return converted if len(converted) == len(text) else text


def wording(text: str) -> str:
    """What a quotation must keep: not its punctuation, item marks, form of numerals or variant characters."""
    plain = _ITEM_MARK.sub(" ", text).translate(_PLAIN)
    plain = _CHINESE_NUMBER.sub(lambda found: str(number(found[0])), plain).replace("万", "0000")
    return re.sub(r"[\W_]+", "", plain.translate(_VARIANTS))


def unchanged_characters(worded: str) -> str:
    """Those of a `wording` that any text with this wording has as they stand."""
    made = {*_PLAIN.values(), *_VARIANTS.values()}
    return "".join(one for one in dict.fromkeys("".join(han_runs(worded))) if ord(one) not in made)
