"""`cn2an.transform`, as the official reading applies it, in linear time."""

import re
import warnings
from functools import lru_cache

import cn2an

MAX_NUMERAL_RUN = 40  # cn2an is cubic in a run of numerals

_DIGITS = "零一二三四五六七八九"
_UNITS = "十拾百佰千仟万亿"
_NUMERAL = re.compile(f"[{_DIGITS}{_UNITS}]")
_LONG_RUN = re.compile(f"([0-9{_DIGITS}{_UNITS}点]{{{MAX_NUMERAL_RUN + 1},}})")
# No pattern of cn2an matches outside such a stretch. One of them takes any character between two digits.
_STRETCH = re.compile(f"(?:[-0-9{_DIGITS}{_UNITS}点负年月日分之摄氏度]|(?<=[0-9]).(?=[0-9]))+")

# cn2an warns of each numeral that it cannot read, and leaves it as it is.
warnings.filterwarnings("ignore", module=r"cn2an\.")


def to_arabic(text: str) -> str:
    text = text.replace("廿", "二十").replace("半", "0.5").replace("两", "2")
    if not _NUMERAL.search(text):
        return text
    parts = _LONG_RUN.split(text)
    return "".join(
        _digit_by_digit(part) if position % 2 else _STRETCH.sub(_convert, part)
        for position, part in enumerate(parts)
    )


def _convert(stretch: re.Match[str]) -> str:
    if not _NUMERAL.search(stretch[0]):
        return stretch[0]
    return (
        _transform(stretch[0]) if len(stretch[0]) <= MAX_NUMERAL_RUN else _transform.__wrapped__(stretch[0])
    )


@lru_cache(maxsize=4096)
def _transform(stretch: str) -> str:
    return str(cn2an.transform(stretch, "cn2an"))


def _digit_by_digit(run: str) -> str:
    """A run this long is a number only if it has no units."""
    return run if run.strip(_DIGITS + "0123456789") else run.translate(str.maketrans(_DIGITS, "0123456789"))
