"""The words that follow a citation as the article's own, and whether an article has them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lawbench_core.law import spelling
from lawbench_core.law.book import Article

MIN_LENGTH = 8  # anything shorter is a term or a label
MAX_LENGTH = 5000

_LEAD = re.compile(
    r"(?:[\s*的中也则还又]|</?[A-Za-z]{1,8}>|[（(【〔\[](?![一二三四五六七八九十\d]+[）)])[^（）()【】〔〕\[\]\n]{2,30}[）)】〕\]]|明确|具体|规定|指出|内容|原文|条文|如下|[是为](?=[：:])|，(?:那么)?其(?=内容))"
    r"{0,8}(?P<mark>[：:，,]?)[\s*>]*(?:【[^【】\n]{1,40}】\s*)?"
    rf"(?:(?<=[：:\s*])第{spelling.NUMBER}条(?:之.)?[\s*]+)?"  # the article's own heading
)
_COMMENT = re.compile("[这该此即是]|本条|关于|规定了|主要|根据")  # words about the article, not of it
_CLOSING = {"“": "”", "「": "」", "『": "』", '"': '"', "‘": "’"}
_SENTENCE = re.compile(r"[^。]+。?")
_PIECES = re.compile(r"[。；;：:\n]|…+|\.{3,}")


@dataclass(frozen=True)
class Quoted:
    text: str
    claimed: bool  # false if the words merely follow, and may be meant as the writer's own
    end: int  # where a quotation in marks ends; otherwise where it starts


def after(text: str, position: int) -> Quoted | None:
    """Without quotation marks the end is unknown, so the first sentence stands for the whole."""
    lead = _LEAD.match(text, position)
    assert lead
    start = lead.end()
    rest = text[start : start + MAX_LENGTH]
    if rest[:1] in _CLOSING and (size := _inside_marks(rest)):
        quoted = Quoted(rest[1:size], True, start + size)
    elif sentence := _SENTENCE.match(rest):
        claimed = lead["mark"] in ("：", ":") and not _COMMENT.match(rest)
        quoted = Quoted(sentence[0].partition("\n\n")[0], claimed, start)
    else:
        return None
    han = "".join(spelling.han_runs(quoted.text))
    is_label = han.endswith("罪") and not re.search("[，,]", quoted.text)
    return quoted if len(han) >= MIN_LENGTH and len(han) > len(quoted.text) / 3 and not is_label else None


def is_in(quotation: str, article: str) -> bool:
    """Sentences, items and clauses may be left out, or what an ellipsis stands for. No word may change."""
    if not all(map(article.__contains__, _needed(quotation))):
        return False
    sentences = _sentences(article)
    whole = "".join(map("".join, sentences))
    return all(
        "".join(clauses) in whole or any(_abridges(clauses, sentence) for sentence in sentences)
        for clauses in _sentences(quotation)
    )


def first_source(quotation: str, articles: Iterable[Article]) -> Article | None:
    """The first of many articles that has it. A few of its characters rule out nearly all."""
    for character in _needed(quotation):
        if not (articles := [article for article in articles if character in article.text]):
            break
    return next((article for article in articles if is_in(quotation, article.text)), None)


def end_of_run(text: str, start: int, article: str) -> int:
    """How far the article's own sentences go on from a position."""
    for sentence in _SENTENCE.finditer(text, start, start + MAX_LENGTH):
        if not is_in(sentence[0], article):
            break
        start = sentence.end()
    return start


def _inside_marks(rest: str) -> int:
    """The position of the closing mark, or 0. A quotation may hold quotations."""
    opening, depth = rest[0], 1
    for mark in re.compile(f"[{opening}{_CLOSING[opening]}]").finditer(rest, 1):
        depth += -1 if mark[0] == _CLOSING[opening] else 1
        if not depth:
            return mark.start()
    return 0


def _abridges(clauses: Sequence[str], sentence: Sequence[str]) -> bool:
    """Whole clauses of one sentence, in order, so that no condition gets the punishment of another."""
    rest = iter(sentence)
    return all(clause in rest for clause in clauses[:-1]) and any(one.startswith(clauses[-1]) for one in rest)


@lru_cache(maxsize=16)
def _needed(quotation: str) -> str:
    return spelling.unchanged_characters("".join(map("".join, _sentences(quotation))))


@lru_cache(maxsize=4096)
def _sentences(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(map(spelling.wording, re.split("[，,]", piece))) for piece in _PIECES.split(text))
