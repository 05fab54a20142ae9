"""Cut Chinese text into words exactly as `jieba.cut` does, but faster.

jieba cuts in two steps: by its dictionary, then by a hidden Markov model over the characters left single.
rjieba takes the first step. The second stays jieba's wherever rjieba's differs: on letters and digits
(`2014-2018`, `A-A`), and on repeated characters, where two cuts can be equally likely.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, cast

import rjieba
from jieba import finalseg

MAX_RUN = 4000  # of Han characters that the model sees at once; no published run is as long

_SHORT = 24  # characters; such blocks recur, and are remembered
_BLOCK = re.compile(r"([\u4E00-\u9FD5a-zA-Z0-9+#&._%\-]+)")
_SINGLE = re.compile(r"\r\n|.", re.DOTALL)
_HAN = re.compile(r"[\u4E00-\u9FD5]+")
_PIECE = re.compile(rf"[\u4E00-\u9FD5]{{1,{MAX_RUN}}}|[^\u4E00-\u9FD5]+")
_STEPS = [finalseg.trans_P[old][new] for old, new in zip("ESBMBMES", "BBMMEESS", strict=True)]

# jieba counts a word that its dictionary lists twice, so its total is 3 higher, and rounding breaks ties by
# the total. This word, which no block can contain, makes up the difference.
rjieba.add_word("\ue000", 3, None)


def cut_words(text: str) -> list[str]:
    words: list[str] = []
    parts = _BLOCK.split(text)
    for between, block in zip(parts[::2], [*parts[1::2], ""], strict=True):
        words += _SINGLE.findall(between) if "\r" in between else between
        words += _cut_short(block) if len(block) <= _SHORT else _cut_block(block)
    return words


def _cut_block(block: str) -> Sequence[str]:
    if _is_plain(block):
        return rjieba.cut(block)
    words: list[str] = []
    run = ""
    for word in [*rjieba.cut(block, False), ""]:
        # rjieba joins single letters and digits even without its model.
        if len(word) == 1 or (word and word.isascii() and not rjieba.has_word(word)):
            run += word
        else:
            if run:
                words += run if len(run) == 1 else _guess_words(run)
                run = ""
            words.append(word)
    return words[:-1]


_cut_short = lru_cache(1 << 13)(_cut_block)


def _is_plain(text: str) -> bool:
    """Whether rjieba's model cuts it as jieba's does."""
    return len(set(text)) == len(text) and _HAN.fullmatch(text) is not None


def _guess_words(run: str) -> Sequence[str]:
    if rjieba.has_word(run):
        return run
    if _is_plain(run):
        return rjieba.cut(run)
    pieces = (
        _likeliest(piece) if _HAN.match(piece) else finalseg.cut(piece) for piece in _PIECE.findall(run)
    )
    return [word for piece in pieces for word in piece]


@cache  # only Han characters come here
def _emitted(character: str) -> tuple[float, ...]:
    return tuple(finalseg.emit_P[state].get(character, finalseg.MIN_FLOAT) for state in "BMES")


def _likeliest(run: str) -> list[str]:
    """jieba's Viterbi search in linear time, with its order of sums and its choice in a tie.

    A character begins a word (B), is in its middle (M), ends it (E), or is a word by itself (S).
    """
    if len(run) == 1:
        return [run]
    eb, sb, bm, mm, be, me, es, ss = _STEPS
    b, m, e, s = (finalseg.start_P[state] + p for state, p in zip("BMES", _emitted(run[0]), strict=True))
    # Each state's best path, as the chain of its words' ends: (the last end, the chain before it).
    to_b = to_m = to_e = to_s = cast(tuple[Any, ...], ())
    for position, (as_b, as_m, as_e, as_s) in enumerate(map(_emitted, run[1:]), start=1):
        e_b, s_b, b_m, m_m = e + eb + as_b, s + sb + as_b, b + bm + as_m, m + mm + as_m
        b_e, m_e, e_s, s_s = b + be + as_e, m + me + as_e, e + es + as_s, s + ss + as_s
        after_e, after_s = (position, to_e), (position, to_s)
        if b_e > m_e:
            e, to_e = b_e, to_b
        else:
            e, to_e = m_e, to_m
        if b_m > m_m:
            m, to_m = b_m, to_b
        else:
            m = m_m
        if e_b > s_b:
            b, to_b = e_b, after_e
        else:
            b, to_b = s_b, after_s
        if e_s > s_s:
            s, to_s = e_s, after_e
        else:
            s, to_s = s_s, after_s
    chain, ends = to_e if e > s else to_s, [len(run)]
    while chain:
        end, chain = chain
        ends.append(end)
    return [run[start:end] for start, end in pairwise([0, *reversed(ends)])]
