"""Where an answer and its gold differ in a negation or a number, which overlap metrics hardly see."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz.distance import Indel

from lawbench_core.metrics.sets import Overlap, character_overlap
from lawbench_core.schema import Example, Passage, Score, Span, Task
from lawbench_core.suites.lawbench import golds
from lawbench_core.suites.lawbench.corrected.numerals import NUMBER, read_number
from lawbench_core.wording import message

_NUMBER = re.compile(NUMBER)
_NARROW = str.maketrans("０１２３４５６７８９．", "0123456789.")
# Not the first character of a word that denies nothing, such as 不动产 or 未成年.
_NEGATION = re.compile(
    r"不(?!动产|仅|但|论|管|过)[得能]?|没有|没(?!收)|未(?!成年|来)|无(?!论|期)|(?<![除是])非(?!常)|禁止|(?<![是能与])否(?!则)"
)
_MEASURE = re.compile(r"[余多个]?[元年月日天条款项次倍岁%％]|周岁|小时|分之")
_CONTEXT = 2  # characters that must agree beside a difference, so that both texts speak of the same thing
_LONGEST_DIFFERENCE = 8
_LONGEST_TEXT = 5_000  # aligning is quadratic
_MOST_NOTES = 3


class _Place(NamedTuple):
    kind: str
    answer: tuple[int, int]
    gold: tuple[int, int]


def minding_numbers(answer: str, gold: str) -> Overlap:
    """12万元 has the characters of 21万元. It earns what one wrong character would."""
    overlap = character_overlap(answer, gold)
    if overlap.shared == overlap.answered == overlap.expected > 0 and _values(answer) != _values(gold):
        return overlap._replace(shared=overlap.shared - 1)
    return overlap


def with_warnings(task: Task, example: Example, result: Score) -> Score:
    """The same value, with a note on each such place and both texts marked."""
    if task.shape in ("text", "short_text"):
        answer, gold = str(result.read), golds.text(task, example.gold)
    elif task.shape == "entities" and isinstance(result.read, dict):
        both = {
            kind: value for kind, value in golds.entities(task, example.gold).items() if kind in result.read
        }
        answer, gold = ("\n".join(f"{kind}:{side[kind]}" for kind in both) for side in (result.read, both))
    else:
        return result
    places = list(_places(answer[:_LONGEST_TEXT].translate(_NARROW), gold[:_LONGEST_TEXT].translate(_NARROW)))
    if not places:
        return result
    notes = [
        message(f"grading.differs.{kind}", answer=_around(answer, *own), gold=_around(gold, *wanted))
        for kind, own, wanted in places[:_MOST_NOTES]
    ]
    own = tuple(Span(*place.answer, "extra") for place in places if place.answer[0] < place.answer[1])
    wanted = tuple(Span(*place.gold, "miss") for place in places if place.gold[0] < place.gold[1])
    marked = (
        Passage(message("grading.differs.in_answer"), answer, own),
        Passage(message("grading.differs.in_gold"), gold, wanted),
    )
    return replace(result, notes=(*notes, *result.notes), evidence=(*result.evidence, *marked))


def _values(text: str) -> Counter[Decimal | str]:
    return Counter(_value(number) for number in _NUMBER.findall(text))


def _value(number: str) -> Decimal | str:
    value = read_number(number)
    return number if value is None else value


def _tokens(text: str) -> list[tuple[int, int, str, object]]:
    """Start, end, kind and what is compared. Punctuation is left out."""
    tokens: list[tuple[int, int, str, object]] = []
    for match in re.finditer(rf"(?P<number>{NUMBER})|(?P<negation>{_NEGATION.pattern})|\w", text):
        kind = match.lastgroup or ""
        # The 一 of 一般 or 统一 counts nothing.
        if kind == "number" and match[0] in "一二两三参陆拾" and not _MEASURE.match(text, match.end()):
            kind = ""
        compared = _value(match[0]) if kind == "number" else "不" if kind else match[0]
        tokens.append((*match.span(), kind, compared))
    return tokens


def _places(answer: str, gold: str) -> Iterator[_Place]:
    own, wanted = _tokens(answer), _tokens(gold)
    codes: dict[object, int] = {}
    compared = [[codes.setdefault(token[3], len(codes)) for token in side] for side in (own, wanted)]
    a, b, agreed = 0, 0, 0
    for block in Indel.opcodes(*compared).as_matching_blocks():
        sides = own[a : block.a], wanted[b : block.b]
        kinds = [[token[2] for token in side] for side in sides]
        beside = max(agreed, block.size) >= min(_CONTEXT, len(wanted) - len(sides[1]))
        if beside and max(map(len, sides)) <= _LONGEST_DIFFERENCE:
            spans = _span(own, a, block.a), _span(wanted, b, block.b)
            if all("number" in side for side in kinds):
                yield _Place("number", *spans)
            elif sum(side.count("negation") for side in kinds) % 2:
                yield _Place("negation", *spans)
        a, b, agreed = block.a + block.size, block.b + block.size, block.size


def _span(tokens: list[tuple[int, int, str, object]], first: int, end: int) -> tuple[int, int]:
    if first < end:
        return tokens[first][0], tokens[end - 1][1]
    position = tokens[first - 1][1] if first else 0
    return position, position


def _around(text: str, start: int, end: int) -> str:
    excerpt = text[max(0, start - _CONTEXT) : min(end, start + 40) + _CONTEXT]
    return " ".join(excerpt.encode("utf-8", "replace").decode().split())
