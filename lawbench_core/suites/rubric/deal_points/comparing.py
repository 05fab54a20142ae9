"""What code can settle about one field. Where it cannot be sure, the field waits for a grader."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from lawbench_core.suites.rubric.deal_points.fields import Field


class Settled(NamedTuple):
    right: bool
    reason: str  # said at rubric.deal.reason.<reason>


_NOTHING = re.compile(
    r"(?:n/?a|none|nil|not (?:applicable|specified|stated|provided|addressed|found)|不适用|无)"
    r"(?=$|\s*[^\w\s]|\n)"
)
_DENIAL = re.compile(r"\b(?:no|not|none|n/?a|silent|neither|without|un\w+ed)\b|n't|[无未没不]")
_PLACE = r"(?:preamble|recitals?|(?:sections?|articles?|pages?|pp?\.|§+) ?[\divx][\d.ivx–-]*(?:\(\w{1,4}\))*)"
_SOURCE = re.compile(rf"(?<=\S) ?[(\[](?:see )?{_PLACE}(?:[,;] {_PLACE}){{0,3}}[)\]]$")
_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,9})?"
_AMOUNT = re.compile(
    rf"(?P<before>us\$|usd|eur|gbp|[$€£¥])? ?(?P<number>{_NUMBER})(?![\d,.]*\d)"
    r"(?: ?(?P<scale>thousand|million|billion|mm|bn|[kmb])\b| ?(?P<han>[万亿]))?"
    r"(?: ?(?P<after>%|美元|(?:percent|dollars|usd|euros?|eur|shares?)\b))?"
)
_SCALES = {"k": 3, "t": 3, "万": 4, "m": 6, "亿": 8, "b": 9}
_UNITS = {
    "$": ("us$", "usd", "dollars", "美元"),
    "€": ("eur", "euro", "euros"),
    "£": ("gbp",),
    "%": ("percent",),
}
_UNIT_OF = {name: unit for unit, names in _UNITS.items() for name in names} | {"share": "", "shares": ""}
_DATE_FORMATS = ("%Y %m %d", "%m %d %Y", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%d %m %Y")
_KINDS = frozenset(
    ["inc", "corporation", "llc", "ltd", "lp", "company", "ag", "aktiengesellschaft", "gmbh", "individual"]
)
_SPELLINGS = {
    "incorporated": "inc",
    "corp": "corporation",
    "limited": "ltd",
    "de": "delaware",
    "ny": "new york",
}
_FILLERS = frozenset(["a", "an", "the", "of", "state", "commonwealth", "law", "laws", "and"])


def compare(field: Field, given: str, gold: str) -> Settled | None:
    if not given:
        return Settled(False, "missing")
    given, gold = _plain(given), _plain(gold)
    if _signs(given) == _signs(gold):
        return Settled(True, "same")
    given = _SOURCE.sub("", given) if _signs(given) else "n/a"  # a table has a dash for nothing
    # Only `1000 or "all of the shares"` offers a choice; in other golds "or" is part of the term.
    choices = [_plain(choice) for choice in re.split(r' or (?=")', gold)]
    found = [_against(field, given, choice) for choice in choices]
    if right := next((settled for settled in found if settled and settled.right), None):
        return right
    # Words may put another choice in other words; a bare figure cannot.
    return found[0] if all(found) or _AMOUNT.fullmatch(given) else None


def _against(field: Field, given: str, gold: str) -> Settled | None:
    if _signs(given) == _signs(gold):
        return Settled(True, "same")
    if _NOTHING.fullmatch(given):
        if _NOTHING.match(gold):
            return Settled(True, "absent")
        # "No cap" may be what N/A means.
        return None if _DENIAL.match(gold) and len(gold.split()) <= 3 else Settled(False, "present")
    if _NOTHING.fullmatch(gold):
        if _NOTHING.match(given) and not re.search(r"\d|\bor\b", given):
            return Settled(True, "absent")
        return None if _DENIAL.search(given) else Settled(False, "invented")
    if days := _dates(gold):
        said = _dates(given)
        # 10/08/2022 may be 10 August to its writer, though not in the published sheet.
        return Settled(said[0] == days[0], "date") if said and days[0] not in said[1:] else None
    if amount := _AMOUNT.fullmatch(
        gold.partition(" (")[0] if gold.endswith(")") and "\n" not in gold else gold
    ):
        return _against_amount(given, amount)
    return _against_name(given, gold) if field.is_name else None


def _against_amount(given: str, gold: re.Match[str]) -> Settled | None:
    said = list(_AMOUNT.finditer(given))
    if len(said) != 1 or said[0].start() or _DENIAL.search(given):
        return None
    (value, unit), (wanted, wanted_unit) = _quantity(said[0]), _quantity(gold)
    right = value == wanted and (unit == wanted_unit or not unit or not wanted_unit)
    rest = given[said[0].end() :]
    # What follows may change the figure, as "plus the earn-out" does, unless it is set off as a remark.
    return Settled(right, "amount") if re.match(r"$| ?[(,;]| in cash$| of common stock$", rest) else None


def _quantity(found: re.Match[str]) -> tuple[Decimal, str]:
    power = _SCALES.get((found["scale"] or found["han"] or " ")[0], 0)
    unit = found["before"] or found["after"] or ""
    return Decimal(found["number"].replace(",", "")).scaleb(power), _UNIT_OF.get(unit, unit)


def _dates(text: str) -> list[date]:
    """Each day that the text can mean, the American reading first."""
    words = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:as of|day of|of|the)\b|[-/.,年月日]", " ", text[:60])
    found: dict[date, None] = {}
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            found[datetime.strptime(" ".join(words.replace("sept ", "sep ").split()), form).date()] = None
    return list(found)


def _against_name(given: str, gold: str) -> Settled | None:
    said, wanted = _name_words(given), _name_words(gold)
    if said == wanted:
        return Settled(True, "name")
    own = _name_words(gold.partition("(")[0]) - _KINDS
    # "The stockholders on Schedule A" is a description, which other words may meet.
    is_proper = "\n" not in gold and (wanted & _KINDS or len(wanted) <= 2)
    squeezed = _signs(given).replace(" ", "")
    if is_proper and own and given.isascii() and not any(word in said or word in squeezed for word in own):
        return Settled(False, "name")
    return None


def _name_words(text: str) -> set[str]:
    text = re.sub(r"limited liability company", "llc", text.replace(".", ""))
    return {
        part for word in re.findall(r"\w+", text) for part in _SPELLINGS.get(word, word).split()
    } - _FILLERS


def _plain(text: str) -> str:
    text = re.sub("[“”]", '"', unicodedata.normalize("NFKC", text)).replace("’", "'").replace("**", "")
    lines = (" ".join(line.split()) for line in text.casefold().splitlines())
    text = "\n".join(filter(None, lines)).rstrip(".,;。").strip("`")
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text


def _signs(text: str) -> str:
    """Words, figures and the signs that change their meaning."""
    return " ".join(re.findall(r"\d+(?:[.,]\d+)*|[^\W\d]+|[$€£¥%<>]", text))
