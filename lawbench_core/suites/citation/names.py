"""Find case names in a text, and tell whether one is a short form of a caption."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from reporters_db import CASE_NAME_ABBREVIATIONS, STATE_ABBREVIATIONS

_REACH = 160  # characters on either side of "v." that can belong to a name
_VERSUS = re.compile(r"(?<=\S) (?:vs?\.?|VS\.?) (?=\S)")
_SHOUTED_VERSUS = re.compile(r"(?<=\S) (?:vs?\.?|VS?\.?) (?=\S)")
_MATTER = re.compile(r"\b(?:in re:?|ex parte|(?:in the )?matter of|in the interest of) (?=\S)", re.IGNORECASE)
_BREAK = re.compile(r"[\n;:()\[\]\"“”|!?\u3000-\u9fff\uff00-\uffef]")
_YEAR = re.compile(r"(?<![\d-])(?:1[6-9]|20)\d\d(?!\d)")
_LEAD_ENDS = re.compile(r"[,;(]| (?:et al|and|a/?k/?a|[dfn]/[bk]/a|ex rel|in re|on|as)\b", re.IGNORECASE)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_JOINERS = _set("of the and & for de la del van von et al. al ex rel.")
_ABBREVIATIONS = {*CASE_NAME_ABBREVIATIONS, *STATE_ABBREVIATIONS} | _set(
    "Mrs. Rel. Com. Comm. Dept. Assn. Assoc. Bros. Cnty. Cty. Twp. Pharm. Pharms. Servs. Prods. Sys. Labs. "
    "Indus. Enters. Invs. Props. Grp. Mgmt. Res. Univ. Educ. Hosp. Envtl. Cos. Mfrs. Assocs. Bhd. Fed."
)
_SIGNALS = _set("see in also but cf. citing under accord compare yes no e.g. and the of for quoting with")
_GOVERNMENTS = _set("state people commonwealth com government united states us usa pueblo")
_PLACES = _set(
    "alabama alaska arizona arkansas california colorado connecticut delaware columbia florida georgia "
    "hawaii idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan "
    "minnesota mississippi missouri montana nebraska nevada hampshire jersey mexico york carolina dakota "
    "ohio oklahoma oregon pennsylvania rhode island tennessee texas utah vermont virginia washington "
    "wisconsin wyoming new north south west puerto rico virgin islands america"
)
_BODIES = _set(
    "inc incorporated llc lc llp lp ltd co company corp corporation association assn bank insurance ins "
    "group city town township village county board department dept commission commissioner authority "
    "district school university hospital services trust national american first"
)
_FILLERS = _set(
    "the of a an and for in re de el et al jr sr ii iii iv md estate matter marriage interest petition "
    "appellant appellants appellee appellees plaintiff plaintiffs defendant defendants petitioner "
    "petitioners respondent respondents"
)


class CaseName(NamedTuple):
    start: int
    end: int
    parties: tuple[str, ...]  # two, or one after "In re"


def find(text: str) -> list[CaseName]:
    """The case names of a cleaned text, in order and without overlap."""
    found = []
    for mark in (_SHOUTED_VERSUS if text.isupper() else _VERSUS).finditer(text):
        before = _BREAK.split(text[max(0, mark.start() - _REACH) : mark.start()])[-1]
        after = _BREAK.split(text[mark.end() : mark.end() + _REACH])[0]
        left, right = _party_before(before), _party_after(after)
        if not (left and right) and mark[0] == " v. ":  # typed without capitals
            left = left or " ".join(before.split(" ")[-3:]).strip()
            right = right or " ".join(after.partition(",")[0].split(" ")[:4]).strip()
        if left and right:
            found.append(CaseName(mark.start() - len(left), mark.end() + len(right), (left, right)))
    for mark in _MATTER.finditer(text):
        after = _BREAK.split(text[mark.end() : mark.end() + _REACH])[0]
        subject = _party_after(after)
        if mark[0].lower().startswith(("in re", "ex parte")) and text.islower():
            subject = " ".join(after.split(" ")[:4])
        if subject and (mark[0] != "matter of "):
            found.append(CaseName(mark.start(), mark.end() + len(subject), (subject,)))
    found.sort()
    return [
        name._replace(end=min(name.end, following.start)) if following else name
        for name, following in pairwise([*found, None])
        if name
    ]


def year_of(text: str, name: CaseName, limit: int) -> str:
    """The year given with a name: after it and before `limit`, or else earlier in its sentence."""
    after = text[name.end : min(limit, name.end + 2 * _REACH)]
    if year := re.search(r"\([^()]*?\b(\d{4})\)", after) or _YEAR.search(after):
        return year[year.lastindex or 0]
    before = re.split(r"[\n;)]", text[max(0, name.start - 60) : name.start])[-1]
    return next(iter(_YEAR.findall(before)[-1:]), "")


def fits(name: CaseName, caption: str) -> bool:
    """Whether each party is named by the word that a short form of the caption would keep."""
    sides = _VERSUS.split(caption, maxsplit=1)
    if len(sides) == 1:
        sides = _SHOUTED_VERSUS.split(caption, maxsplit=1)
    matter = _MATTER.match(caption)
    if len(name.parties) == 1:
        return bool(matter and _names_party(name.parties[0], caption[matter.end() :]))
    return len(sides) == 2 and all(map(_names_party, name.parties, sides))


def distinctive_words(caption: str) -> set[str]:
    common = _FILLERS | _BODIES | _GOVERNMENTS | _PLACES
    return {word for word in words(caption) if word not in common and len(word) > 2}


def is_private(party: str) -> bool:
    """False for a state, and for a mere role or suffix such as Appellant or Inc."""
    own = [word for word in words(party) if word not in _FILLERS | _GOVERNMENTS]
    return not (_PLACES.issuperset(own) or _BODIES.issuperset(own))


def words(text: str) -> list[str]:
    """In lower case and without accents. Initials such as "B.C." make one word."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()
    plain = re.sub(r"['\u2019\u2018\u02bb]s\b|['\u2019\u2018\u02bb]|(?<=\b\w)\.(?=\w\b)", "", plain)
    return re.findall(r"[^\W_]+", plain)


def _names_party(given: str, side: str) -> bool:
    lead = [word for word in words(_LEAD_ENDS.split(side, maxsplit=1)[0]) if word not in _FILLERS]
    said = set(words(given))
    if lead and lead[0] in _GOVERNMENTS and all(word in _GOVERNMENTS | _PLACES for word in lead):
        federal = {"united", "states", "us", "usa"}
        return bool(said & (federal if lead[0] in federal else {*lead, *_GOVERNMENTS} - federal))
    own = [word for word in lead if word not in _BODIES | _GOVERNMENTS and len(word) > 1] or lead
    if not own:
        return False
    if _BODIES.isdisjoint(words(side)[: len(lead) + 2]):
        return own[-1] in said  # a person's surname
    anchor = next((word for word in own if word not in _PLACES), own[0])
    shortened = re.findall(r"(\w{3,})\.", given.casefold())
    return anchor in said or any(map(anchor.startswith, shortened))


def _party_before(text: str) -> str:
    tokens = text.split(" ")
    numbered = len(tokens) > 2 and tokens[-2] == "No."  # School District No. 403
    taken = _capitalised(reversed(tokens[:-1] if numbered else tokens))[::-1] + tokens[-1:] * numbered
    last_stop = max((n for n, token in enumerate(taken[:-1]) if _ends_sentence(token)), default=-1)
    taken = taken[last_stop + 1 :]
    while len(taken) > 1 and taken[0].lower().rstrip(",") in _SIGNALS | {"e.g.", "&"}:
        taken.pop(0)
    return " ".join(taken) if any(token not in _JOINERS for token in taken) else ""


def _party_after(text: str) -> str:
    tokens = text.split(" ")
    taken = _capitalised(tokens)
    for position, token in enumerate(taken):
        following = taken[position + 1].lower() if position + 1 < len(taken) else ""
        suffix = following.replace(".", "").rstrip(",") in _BODIES | {"jr", "sr"}
        if _ends_sentence(token) or (token.endswith(",") and not suffix):
            taken = taken[: position + 1]
            break
    while taken and taken[-1].rstrip(",") in _JOINERS - {"al."}:
        taken.pop()
    return " ".join(taken).rstrip(",")


def _capitalised(tokens: Iterable[str]) -> list[str]:
    taken = []
    for token in tokens:
        numbered = token[:1].isdigit() and not token.rstrip(",.").isdigit()  # 3M, 21st
        if not (token[:1].isupper() or numbered or token.rstrip(",") in _JOINERS):
            break
        taken.append(token)
    return taken


def _ends_sentence(token: str) -> bool:
    word = token.removesuffix(".")
    return word != token and word.isalpha() and len(word) > 2 and token.capitalize() not in _ABBREVIATIONS
