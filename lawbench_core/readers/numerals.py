"""Numbers as people write them: 12,000, 1.2万, 1万2千, 一万二, 壹万贰仟, 二六四, twelve thousand."""

import re
from decimal import Decimal

_DIGITS = {
    character: value
    for value, forms in enumerate(
        ("零〇○", "一壹", "二贰两弐", "三叁参", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖")
    )
    for character in forms
}
_SMALL_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_LARGE_UNITS = {"万": 10**4, "亿": 10**8}
_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ONES += " sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "w": 10**4, "million": 10**6, "billion": 10**9}
_LONGEST = 40

_HAN_DIGIT = f"[{''.join(_DIGITS)}]"
_UNIT = "[十拾百佰千仟万亿]"
_ARABIC = r"(?:\d{1,3}(?>(?:,\d{3})+)(?!\d)|\d{1,3}(?>(?: \d{3})+)(?!\d)|\d++)(?>(?:\.\d++)?)"
_WORD = f"(?:{'|'.join(sorted(_WORDS, key=len, reverse=True))})(?![a-z])"
_SCALE = f"(?:{'|'.join(_SCALES)})(?![a-z])"
_HAN_RUN = f"(?>(?:{_HAN_DIGIT}|{_UNIT}|[廿卅]|点(?={_HAN_DIGIT}))*)"

# Takes a whole run and never gives any of it back, so that scanning stays linear. It holds no group.
NUMBER = (
    rf"(?>{_ARABIC}(?: ?{_SCALE}|(?>(?: ?[余多]?{_UNIT}{_HAN_RUN}(?>(?: ?{_ARABIC})?))*))"
    rf"|(?:{_HAN_DIGIT}|[十拾廿卅]){_HAN_RUN}(?>(?:(?<={_UNIT}){_ARABIC}{_UNIT}?+)*)(?>(?:[余多][万亿])?)"
    rf"|(?<![a-z]){_WORD}(?>(?:[ -](?:{_WORD}|{_SCALE}(?>(?: and(?= {_WORD}))?)))*))"
)
NUMBER_STARTS = rf"\da-z{''.join(_DIGITS)}十拾廿卅"  # for a character class

_PLAIN = re.compile(r"\d+(?:\.\d+)?")
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[a-z]+|.")


def read_number(text: str) -> Decimal | None:
    """The value of a match of NUMBER; None if it names no one number, as 三四 ("three or four") does."""
    if len(text) > 2 * _LONGEST or (len(text) > _LONGEST and text[0].isdigit()):
        return None
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    if text.isascii():
        return _english(re.sub(r"(?<=\d)[, ](?=\d)", "", text))
    text = re.sub("[, 余多]", "", text).replace("廿", "二十").replace("卅", "三十")
    # 一点二万 is 1.2万.
    if pointed := re.fullmatch(f"([^点]+)点({_HAN_DIGIT}+)({_UNIT}*)", text):
        whole = _chinese(pointed[1])
        text = f"{whole}.{_spell_out(pointed[2])}{pointed[3]}"
        if whole is None or whole % 1:
            return None
    if re.fullmatch(f"{_HAN_DIGIT}{{3,}}", text):
        return Decimal(_spell_out(text))
    return _chinese(text)


def _spell_out(digits: str) -> str:
    return "".join(str(_DIGITS[digit]) for digit in digits)


def _chinese(text: str) -> Decimal | None:
    total = section = Decimal(0)
    digit: Decimal | None = None
    unit, largest, last_small = 1, 0, 10**4
    tokens = _TOKEN.findall(text)
    for token in tokens:
        if token in _SMALL_UNITS:
            unit = _SMALL_UNITS[token]
            if unit >= last_small:
                return None
            section, digit, last_small = section + (1 if digit is None else digit) * unit, None, unit
        elif token in _LARGE_UNITS:
            unit = _LARGE_UNITS[token]
            section += digit or 0
            total = (total + section) * unit if unit > largest else total + section * unit
            section, digit, largest, last_small = Decimal(0), None, max(unit, largest), 10**4
        elif digit is not None or not (token in _DIGITS or token[0].isdigit()):
            return None
        elif _DIGITS.get(token) == 0:
            unit = 1
        else:
            digit = Decimal(_DIGITS.get(token, token))
    # A last lone digit takes the next unit down: 一万二 is 12,000.
    if digit is not None and unit > 10 and len(tokens[-1]) == 1:
        digit *= unit // 10
    return total + section + (digit or 0)


def _english(text: str) -> Decimal | None:
    total = section = Decimal(0)
    for token in re.findall(r"\d+(?:\.\d+)?|[a-z]+", text):
        if token == "hundred":
            section *= 100
        elif token in _SCALES:
            total, section = total + section * _SCALES[token], Decimal(0)
        elif token != "and":
            value = Decimal(_WORDS.get(token, token))
            if section % (10 if value < 10 else 100):
                return None
            section += value
    return total + section
