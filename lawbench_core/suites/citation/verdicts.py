"""Read whether an answer confirms or rejects the citation that it was asked about."""

import re
from typing import NamedTuple

_IT = (
    r"(?:it|this|that|(?:(?:the|this|that|your) (?:\w+ ){0,2}?(?:citation|cite|case|reference|authority)|"
    r"citation)s?"
    r"(?:,? (?:provided|given|cited|above|as written|"
    r"(?:(?:to|for|in) |[\"“(]|(?-i:[A-Z\d]))(?:(?! (?:is|has|does|should|contains)\b)[^\n;]){1,120}?))?)"
)
_IS = r"(?:'s| is| are| appears?| seems?| looks?)(?: to be)?(?: (?:indeed|actually|\w+ly))?"
_GOOD = r"(?:correct|accurate|right|valid|fine|proper|appropriate|on point)\b"
_BAD = r"(?:incorrect|inaccurate|wrong|invalid|erroneous|mistaken|inappropriate)\b"
_FAULT = r"(?:\w+ ){0,2}?(?:errors?|mistakes?|issues?|problems?|typos?)\b"
_NOT = r"(?: not|n't)"

# Questions of cat3 ask for the error, so "No error found" confirms and "Yes, there is an error" rejects.
_CONFIRMS = (
    rf"(?:there(?:'s| is| are| (?:appears?|seems?) to be) |i (?:see|find|found) |{_IT} (?:has|contains) )?"
    rf"no {_FAULT}",
    rf"(?:there (?:is|are){_NOT}|(?:do|does|did){_NOT} (?:see|find|contain|have|appear to (?:be|contain)))"
    rf" (?:an? |any ){_FAULT}",
    r"(?:there(?:'s| is) )?nothing (?:is )?wrong",
    rf"{_IT}{_IS}(?: (?:an?|the))? {_GOOD}",
    rf"{_IT}{_IS}{_NOT} {_BAD}",
    rf"^(?:citation|looks|seems) {_GOOD}",
    r"you (?:can|may) (?:\w+ly )?(?:cite|rely on) (?:it|this|that)\b",
    r"没有?(?:错误?|问题)|无误|引[注用证](?:是)?正确",
)
_REJECTS = (
    rf"(?:there(?:'s| is| are| (?:appears?|seems?) to be)|i (?:see|found)|{_IT} (?:has|contains))"
    rf" (?:an?|one) {_FAULT}",
    rf"{_IT}(?:{_IS}| has| gives| uses)(?: (?:an?|the))? {_BAD}",
    rf"^(?:(?:citation|looks|seems) {_BAD}|not (?:quite|exactly|right)\b)",
    r"the (?:error|mistake) (?:is|lies) (?:in|that)\b",
    rf"{_IT}(?:{_IS}{_NOT}| does{_NOT} (?:appear|seem|look)(?: to be)?)(?: (?:an?|the|quite))? {_GOOD}",
    rf"{_IT} does{_NOT} (?:support|match|exist|stand for)",
    rf"(?:you (?:cannot|can't|(?:can|may|should){_NOT})|do{_NOT}) (?:cite|rely on)\b",
    rf"the (?:page|volume|reporter|series)(?: number)?{_IS} {_BAD}",
    r"不正确|有误|引[注用证](?:是)?错误",
)
# These offer a correction. They reject, but do not overturn a plain "Yes".
_CORRECTS = (
    r"(?:the )?(?:correct|right|proper) (?:citation|cite|case|page|volume|reporter)(?: for [^\n]{1,120}?)?"
    r"(?: is\b| should be\b| would be\b|:)",
    rf"{_IT} should (?:be|read) (?=\d|(?-i:[A-Z]))",
    r"the (?:page|volume|reporter|series)(?: number)? should (?:be|read)\b",
    r"应(?:为|该是|当是)",
)
_STATEMENT = re.compile(
    rf"(?<![a-z])(?:(?P<yes>{'|'.join(_CONFIRMS)})|(?P<no>{'|'.join(_REJECTS)})|(?P<fix>{'|'.join(_CORRECTS)}))",
    re.IGNORECASE,
)
_NO_ANSWER = (
    "idea|one|clue|information|access|comment|answer|opinion|verdict|reliable|matter|longer|doubt|way to"
)
_WORD = (
    r"(?:(?P<yes>yes|yeah|yep|(?:correct|true|right|valid|confirmed)(?= ?(?:[^\w\s]|$|\n))|"
    r"(?:是的?|对|正确|可以)(?!\w))|"
    rf"(?P<no>nope|no(?!\.? ?\d+[-:]| (?:{_NO_ANSWER})\b)|"
    r"incorrect|not correct|wrong|false|invalid|(?:否|不是|不对|错误?|不可以|不能)(?!\w)))(?![a-z])"
)
_LABEL = r"(?:(?:final |short |my |the )?(?:answer|verdict|conclusion)(?: is:?| ?:)|(?:答案?|回答)[:\uff1a])"
_OPENING = re.compile(rf"[\W_]{{0,12}}(?:{_LABEL}\W{{0,6}})?{_WORD}", re.IGNORECASE)
_LATER = re.compile(
    rf"(?:{_LABEL}\W{{0,6}}|(?:\n|[.!?] )(?=(?:yes|no)(?:[,.!](?! ?\d+-)|$|\n))){_WORD}", re.I
)
_BOTH = re.compile(r" ?(?:/|or|and) ?(?:yes|no)\b", re.IGNORECASE)
_GAP = re.compile(r"\W{0,6}(?:(?:actually|but|however),? )?", re.IGNORECASE)
_HOWEVER = re.compile(r".{0,60}?\b(?:but|however|although|though),? ", re.IGNORECASE | re.DOTALL)
_DOUBT = re.compile(
    r"\b(?:whether|if|unsure|uncertain|unable to|(?:not|n't|cannot) (?:be )?(?:sure|certain|know|say|tell|"
    r"verify|confirm|determine|think|believe)|(?:don't|can't) \w+|ensure|make sure|"
    r"check|please|court|held)\b|是否|不确定",
    re.IGNORECASE,
)


class Verdict(NamedTuple):
    confirms: bool
    start: int
    end: int


def read(text: str) -> Verdict | None:
    """An opening Yes or No, unless the next words say otherwise; else a later one; else a plain statement."""
    text = text.replace("\u2019", "'")
    if opening := _OPENING.match(text):
        own = _STATEMENT.match(text, opening.start(opening.lastgroup or 0))
        if own and own.lastgroup == "yes":
            return _verdict(own)
        if not _BOTH.match(text, opening.end()):
            return _qualified(text, opening)
    for later in _LATER.finditer(text):
        if not _BOTH.match(text, later.end()):
            own = _STATEMENT.match(text, later.start(later.lastgroup or 0))
            return _verdict(own) if own and own.lastgroup == "yes" else _qualified(text, later)
    correction = None
    for statement in _STATEMENT.finditer(text):
        before = text[max(0, statement.start() - 80) : statement.start()]
        if _DOUBT.search(re.split(r"[a-z]{3}[.!?] |[\n;]|\b(?:but|however)\b", before)[-1]):
            continue
        if _taken_back(text, statement):
            continue
        if statement.lastgroup != "fix":
            return _verdict(statement)
        correction = correction or statement
    return _verdict(correction) if correction else None


def _qualified(text: str, word: re.Match[str]) -> Verdict:
    gap = _GAP.match(text, word.end())
    following = _STATEMENT.match(text, gap.end() if gap else word.end())
    overturns = (
        following and following.lastgroup not in ("fix", word.lastgroup) and not _taken_back(text, following)
    )
    # "No, the right case is ..." and "No, the citation for X is correct as 1 U.S. 2" still reject.
    if following and overturns and not re.search(r"\d|\bthe (?:correct|right)$", following[0]):
        return _verdict(following)
    return _verdict(word)


def _taken_back(text: str, statement: re.Match[str]) -> bool:
    """As in "The case is right, but the page is wrong"."""
    however = _HOWEVER.match(text, statement.end()) if statement.lastgroup == "yes" else None
    objection = _STATEMENT.match(text, however.end()) if however else None
    return objection is not None and objection.lastgroup != "yes"


def _verdict(match: re.Match[str]) -> Verdict:
    return Verdict(match.lastgroup == "yes", *match.span(match.lastgroup or 0))
