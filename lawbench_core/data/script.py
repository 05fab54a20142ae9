"""Traditional characters to simplified ones."""

import re
from functools import cache
from typing import Any

# OpenCC raises on a lone surrogate and stops at a NUL.
_CONVERTIBLE = re.compile("[^\0\ud800-\udfff]+")


def simplified(text: str) -> str:
    return _CONVERTIBLE.sub(lambda run: _converter().convert(run[0]), text)


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
