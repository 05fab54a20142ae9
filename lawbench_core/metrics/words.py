"""Cut Chinese text into words exactly as `jieba.cut` does, but faster.

jieba cuts in two steps: by its dictionary, then by a hidden Markov model over the characters left single.
rjieba takes the first step. The second stays jieba's wherever rjieba's differs: on letters and digits
(`2014-2018`, `A-A`), and on repeated characters, where two cuts can be equally likely.
"""

import re
from collections.abc import Iterable
from itertools import groupby

import rjieba
from jieba import finalseg

MAX_RUN = 4000  # jieba's model, which sees only Han characters, is quadratic; no published run is as long

_BLOCK = re.compile(r"([\u4E00-\u9FD5a-zA-Z0-9+#&._%\-]+)")
_SINGLE = re.compile(r"\r\n|.", re.DOTALL)
_HAN = re.compile(r"[\u4E00-\u9FD5]+")
_PIECE = re.compile(rf"[\u4E00-\u9FD5]{{1,{MAX_RUN}}}|[^\u4E00-\u9FD5]+")

# jieba counts a word that its dictionary lists twice, so its total is 3 higher, and rounding breaks ties by
# the total. This word, which no block can contain, makes up the difference.
rjieba.add_word("\ue000", 3, None)


def cut_words(text: str) -> list[str]:
    words: list[str] = []
    for position, part in enumerate(_BLOCK.split(text)):
        if position % 2 == 0:
            words += _SINGLE.findall(part)
            continue
        for single, run in groupby(rjieba.cut(part, hmm=False), _is_left_single):
            cut = list(run)
            words += _guess_words("".join(cut)) if single else cut
    return words


def _is_left_single(word: str) -> bool:
    # rjieba joins single letters and digits even without its model.
    return len(word) == 1 or (word.isascii() and not rjieba.has_word(word))


def _guess_words(run: str) -> Iterable[str]:
    if len(run) == 1 or rjieba.has_word(run):
        return run
    if len(set(run)) == len(run) and _HAN.fullmatch(run):
        return list(rjieba.cut(run))
    return [word for piece in _PIECE.findall(run) for word in finalseg.cut(piece)]
