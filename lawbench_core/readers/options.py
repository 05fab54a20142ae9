"""The options that a reply chooses."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from lawbench_core.readers.conclusion import settle_on_one, settle_on_several
from lawbench_core.readers.cues import ANSWER_CUE, Cues, prepare
from lawbench_core.readers.mentions import Mention, Run, scanned, stands_alone
from lawbench_core.readers.spelling import fold, unmark

_CUES = Cues(
    "正确选项|选项|选择",
    usual_words="选择?|认为|觉得|倾向于?|最[一-鿿]{2,4}的"
    "|think|believe|(?:is|be)(?=:| option| point| argument| .?[a-e][:)])"
    "|(?:option|point|argument)(?= [a-e]:)",
    adjacent=True,
)
_LETTERS = re.compile(r"(?<![a-z\d@])(?<![a-z]['’.])[a-j]{1,10}(?![a-z\d]|['’][a-z]|\.[g-z]\.)")
# A letter that is part of a name (A公司, 维生素C) or an English word ("a contract").
_NAME_AFTER = re.compile(r"公司|企业|银行|集团|单位|医院|学校|法院|某|[国市县区省村镇厂股级型类地店轮]")
_WORD_AFTER = re.compile(
    r" (?!(?:or|and|nor|is|are|was|because|as|since|seems?|looks|would|should|could|might|may|but|which|not"
    r"|for|then|so|says|states|fits|does|maybe|vs|[a-j])(?![a-z]))[\"“]?[a-z\d]"
)
_WORD_BEFORE = re.compile(r"(?:would|should|must|will|could|might|may|to|can|not) $")
_ONLY_A_LETTER = re.compile(r"(?:\[正确答案\])? ?[a-f](?:<eoa>)?")
_OPTION_HEAD = re.compile(r"(?<![a-z])([a-j])[:.、)]")
_ORDINAL = re.compile(
    r"(?<![条款])第([一二三四五六1-6])(?:个?选?项|个(?![一-鿿](?<![是对正错不吧和])))"
    r"|(first|second|third|fourth|fifth|sixth) (?:option|choice|one)"
)
_PLACES = [
    "一",
    "二",
    "三",
    "四",
    "五",
    "六",
    "1",
    "2",
    "3",
    "4",
    "5",
    "6",
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
]
_LABEL = re.compile(r"[ )\]选项]{0,3}[:.、,]?[ \n]?[(\"“]?")
_SEEKS_FALSE = re.compile(r"错误|不正确|不准确|不成立|不符合|不能成立|有误")
_AMONG = ("从", "在", "from ", "among ", "of ", "options ")
_NAME_BEFORE = ("company ", "country ", "party ", "city ", "plan ", "维生素")
_LETTERS_ONLY = re.compile(
    r"(?:(?:正确)?答案[是为]?:? ?|answer: ?)?[a-j](?>(?:[ ,、]{0,2}[a-j]){0,9})。?\n*+"
)
_LETTERS_THEN_MENU = re.compile(rf"({_LETTERS_ONLY.pattern})(?<=\n)(?:[^\n]{{1,80}}\n)?a[:.、)]")
_NUMBERED_ONLY = re.compile(r"(?:[a-j][:)] ?\d*+\s?){3,}")
_REPEATED = 12  # characters
_STOPS = " ;。.,\n"


def read_options(reply: str, letters: Sequence[str], question: str, *, several: bool = False) -> list[str]:
    """The letter chosen, or all the rivals; with `several`, the letters chosen, in order.

    An option's full text stands for its letter, and so does its place ("the second one").
    """
    text = prepare(reply)
    stem, wording = ("", {}) if _ONLY_A_LETTER.fullmatch(text) else _split_question(question, letters)
    asked = stem.rstrip(_STOPS).rpartition("。")[2]
    settle = partial(
        partial(settle_on_several, asked=asked) if several else settle_on_one,
        cues=_CUES,
        seeks_false=bool(_SEEKS_FALSE.search(asked)),
    )
    text = _before_repeat(text, stem) if wording else text
    named, quoted = _find_letters(text, wording, max("F", letters[-1]))
    # Where all may be right, a list of them all and nothing else chooses them.
    mentions = _without_menu(text, named, quoted, len(wording or letters)) or (named if several else [])
    if several and _NUMBERED_ONLY.fullmatch(text) and not any(quoted):
        return []
    if mentions:
        chosen = settle(text, mentions)
    else:
        chosen = settle(text, _find_wording(text, wording) or _find_places(text))
    return (sorted(chosen) if several else chosen) if set(chosen) & set(letters) else []


def _before_repeat(text: str, stem: str) -> str:
    """Having given its letters, a base model goes on with the question or its options."""
    answered, repeat, _ = text.partition(f"\n{stem[:_REPEATED]}")
    if stem and repeat and _LETTERS_ONLY.fullmatch(answered):
        return answered
    menu = _LETTERS_THEN_MENU.match(text)
    return menu[1].strip() if menu and not ANSWER_CUE.search(text, menu.end(1)) else text


def _split_question(question: str, letters: Sequence[str]) -> tuple[str, dict[str, str]]:
    """The stem, and each option's text."""
    text = unmark(fold(question))
    heads = list(_OPTION_HEAD.finditer(text))
    wording = {}
    end = len(text)
    for letter in reversed(letters):
        head = next((h for h in reversed(heads) if h[1] == letter.lower() and h.end() <= end), None)
        if head:
            wording[letter], end = text[head.end() : end].strip(_STOPS), head.start()
    return (text[:end], wording) if {"A", "B"} <= set(wording) else (text, {})


def _find_letters(text: str, wording: dict[str, str], last: str) -> tuple[list[Mention[str]], list[bool]]:
    """The letters up to the last, and whether each comes with its option's text."""
    mentions: list[Mention[str]] = []
    quoted: list[bool] = []
    for match in scanned(_LETTERS, text):
        token, (start, end) = match[0].upper(), match.span()
        if (mentions and start < mentions[-1].end) or len(set(token)) < len(token) or max(token) > last:
            continue
        label = _LABEL.match(text, end)
        option = wording.get(token, "")
        if label and option and text.startswith(option, label.end()):
            mentions.append(Mention(start, label.end() + len(option), token))
            quoted.append(True)
        elif not _is_word(text, token, start, end):
            mentions += [Mention(start + n, start + n + 1, letter) for n, letter in enumerate(token)]
            quoted += [False] * len(token)
    return mentions, quoted


def _is_word(text: str, token: str, start: int, end: int) -> bool:
    if _NAME_AFTER.match(text, end) or text.endswith(_NAME_BEFORE, 0, start):
        return True
    if token == "BE" and _WORD_BEFORE.search(text, max(0, start - 8), start):
        return True
    if len(token) > 1 and list(token) != sorted(token) and text[start - 1 : start] == " ":
        return True
    named = text.endswith(("option ", "point ", "choice "), 0, start)
    return (token in ("A", "I") or len(token) > 1) and not named and bool(_WORD_AFTER.match(text, end))


def _without_menu(
    text: str, mentions: list[Mention[str]], quoted: list[bool], count: int
) -> list[Mention[str]]:
    """The question's own list of options, when repeated, chooses nothing."""
    menu = list("ABCDEFGHIJ"[:count])
    named = [mention.value for mention in mentions]
    echoed: set[int] = set()
    for index, first in enumerate(mentions):
        if named[index : index + count] != menu:
            continue
        block = mentions[index : index + count]
        adjacent = all(b.start - a.end <= 6 for a, b in pairwise(block))
        talked_about = block[-1].end - first.start <= 3 * count and not stands_alone(text, Run(block))
        among = talked_about or text.endswith(_AMONG, 0, first.start)
        if adjacent and (among or all(quoted[index : index + count])):
            echoed.update(range(index, index + count))
    return [mention for index, mention in enumerate(mentions) if index not in echoed]


def _find_places(text: str) -> list[Mention[str]]:
    found = scanned(_ORDINAL, text)
    return [Mention(*match.span(), "ABCDEF"[_PLACES.index(match[1] or match[2]) % 6]) for match in found]


def _find_wording(text: str, wording: dict[str, str]) -> list[Mention[str]]:
    """Options given by their text alone, in a reply with a clause that says little else."""
    letters = {option: letter for letter, option in wording.items() if option}
    if not letters or len(letters) < len(wording):
        return []
    pattern = "|".join(map(re.escape, sorted(letters, key=len, reverse=True)))
    mentions = [Mention(*match.span(), letters[match[0]]) for match in re.finditer(pattern, text)]
    bare = re.compile(rf"(?>(?:{pattern}|正确|答案|应该|eoa|the answer is|[是为选应或和的]|\W)+)")
    clauses = [text, *re.split("[,。\n]", text)]
    return mentions if any(bare.fullmatch(c) and re.search(pattern, c) for c in clauses) else []
