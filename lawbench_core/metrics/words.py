"""Cut Chinese text into words exactly as `jieba.cut` does, on the much faster rjieba."""

import re
from collections.abc import Iterator
from itertools import groupby

import rjieba

# jieba's own three rules: what goes to the dictionary, how the rest splits, and how letters and digits group.
_BLOCK = re.compile(r"([\u4E00-\u9FD5a-zA-Z0-9+#&._%\-]+)")
_SINGLE = re.compile(r"\r\n|.", re.DOTALL)
_ALPHANUMERIC = re.compile(r"([a-zA-Z0-9]+(?:\.\d+)?%?)")
_NOT_HAN = re.compile(r"[^\u4E00-\u9FD5]")


def cut_words(text: str) -> list[str]:
    words: list[str] = []
    for position, part in enumerate(_BLOCK.split(text)):
        if position % 2 == 0:
            words += _SINGLE.findall(part)
        elif _NOT_HAN.search(part):
            words += _regroup(rjieba.cut(part))
        else:
            words += rjieba.cut(part)
    return words


def _regroup(words: list[str]) -> Iterator[str]:
    """rjieba keeps `2014-2018` and `A-A` whole, so what is neither Han nor a known word is split again."""
    for loose, run in groupby(words, lambda word: word.isascii() and not rjieba.has_word(word)):
        if loose:
            yield from filter(None, _ALPHANUMERIC.split("".join(run)))
        else:
            yield from run
