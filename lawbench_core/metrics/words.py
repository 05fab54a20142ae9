"""Cut Chinese text into words exactly as `jieba.cut` does, but faster.

jieba cuts in two steps: by its dictionary, then by a hidden Markov model over the characters left single.
rjieba takes the first step. The second stays jieba's wherever rjieba's differs: on letters and digits
(`2014-2018`, `A-A`), and on repeated characters, where two cuts can be equally likely.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import Any, cast

import rjieba

from lawbench_core.metrics import character_model

MAX_RUN = 4000  # of Han characters that the model sees at once; no published run is as long

_SHORT = 48  # characters, spaces included; such runs recur, and are remembered
_HAN = re.compile(r"[\u4E00-\u9FD5]+")
# Each is a word for jieba, but rjieba would take it for Han or refuse it.
_ODD = re.compile(r"([\u3400-\u4DBF\u9FD6-\uFAFF\U00020000-\U0002FFFF])")
# rjieba joins single letters and digits even without its model.
_RUN = re.compile(r" ((?>(?:(?:[\u4E00-\u9FD5]|[a-zA-Z0-9+#&._%\-]++) ){2,}))")
_PIECE = re.compile(rf"[\u4E00-\u9FD5]{{1,{MAX_RUN}}}|[a-zA-Z0-9]+(?:\.\d+)?%?|[+#&._%\-]+")
_STEPS = [character_model.table("trans")[old][new] for old, new in zip("ESBMBMES", "BBMMEESS", strict=True)]

# jieba counts a word that its dictionary lists twice, so its total is 3 higher, and rounding breaks ties by
# the total. This word, which rjieba is never given, makes up the difference.
rjieba.add_word("\ue000", 3, None)


def spaced_words(text: str) -> str:
    """`" ".join(jieba.cut(text))`."""
    return " ".join(
        part if position % 2 else _RUN.sub(_recut, f" {' '.join(rjieba.cut(part, False))} ")[1:-1]
        for position, part in enumerate(_ODD.split(text))
        if part
    )


def _recut(run: re.Match[str]) -> str:
    return (_by_model if len(run[1]) <= _SHORT else _by_model.__wrapped__)(run[1])


@lru_cache(1 << 13)
def _by_model(singles: str) -> str:
    """A few words of the dictionary, such as c++, look like single letters that were joined."""
    words = [""]
    for is_known, group in groupby(singles.split(), _is_known):
        found = list(group)
        words += found if is_known else _guess_words("".join(found))
    return " ".join(words) + " "


def _is_known(word: str) -> bool:
    return len(word) > 1 and rjieba.has_word(word)


def _guess_words(run: str) -> Sequence[str]:
    if len(run) == 1 or rjieba.has_word(run):
        return run
    if len(set(run)) == len(run) and _HAN.fullmatch(run):
        return rjieba.cut(run)
    pieces = (_likeliest(piece) if _HAN.match(piece) else [piece] for piece in _PIECE.findall(run))
    return [word for piece in pieces for word in piece]


@cache  # only Han characters come here
def _emitted(character: str) -> tuple[float, ...]:
    by_state = character_model.table("emit")
    return tuple(by_state[state].get(character, character_model.IMPOSSIBLE) for state in "BMES")


def _likeliest(run: str) -> list[str]:
    """jieba's Viterbi search in linear time, with its order of sums and its choice in a tie."""
    if len(run) == 1:
        return [run]
    eb, sb, bm, mm, be, me, es, ss = _STEPS
    start = character_model.table("start")
    b, m, e, s = (start[state] + p for state, p in zip("BMES", _emitted(run[0]), strict=True))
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
    return [run[first:end] for first, end in pairwise([0, *reversed(ends)])]
