"""The cases that an opinion cites: where each stands in the text, and in which reporters."""

import re
from dataclasses import dataclass

from lawbench_core.suites.citation import citations, names
from lawbench_core.suites.citation.building.opinions import Opinion
from lawbench_core.suites.citation.citations import Citation, Key

UNREPORTED = r"(?:\d+|_+) ?(?:[A-Z][a-z]{0,4}\. ?){1,3}_+(?:, ?_+)?"  # as in ___ Va. ___
_UNREPORTED_BEFORE = re.compile(rf"{UNREPORTED},? ?$")
_DECIDED = re.compile(r"[\d,\u2013 n.-]{0,24}\(([^()\n]{0,40}\d{4})\)")


@dataclass(frozen=True)
class Reference:
    """One place where a case is cited in full."""

    cited: tuple[Citation, ...]  # parallel citations
    name: str
    decided: str  # the court and year
    start: int


@dataclass(frozen=True)
class Authority:
    """One case, with every citation under which the opinion lists it."""

    name: str
    cites: tuple[str, ...]

    @property
    def line(self) -> str:
        return ", ".join(filter(None, (self.name, *self.cites)))


def references(text: str) -> list[Reference]:
    named = {name.end: name for name in names.find(text)}
    found = []
    for group in citations.parallel_groups(text, [c for c in citations.find(text) if c.known]):
        blank = _UNREPORTED_BEFORE.search(text, max(0, group[0].start - 40), group[0].start)
        begins = blank.start() if blank else group[0].start
        name = named.get(begins - 2) or named.get(begins - 1)
        decided = _DECIDED.match(text, group[-1].end)
        written = text[name.start : name.end] if name else ""
        start = name.start if name else group[0].start
        found.append(Reference(tuple(group), written, decided[1] if decided else "", start))
    return found


def authorities(opinion: Opinion, found: list[Reference]) -> list[Authority]:
    """In reading order. The list of citations does not say which are parallel; only the text does."""
    listed: dict[Key | str, str] = {}
    for cite in opinion.cites:
        parsed = citations.find(citations.clean(cite))
        listed.setdefault(parsed[0].key if parsed else cite, cite.replace(";", ","))
    group_of: dict[Key | str, dict[Key | str, None]] = {}
    name_of: dict[Key | str, str] = {}
    for reference in found:
        keys = [citation.key for citation in reference.cited]
        merged = {member: None for key in keys for member in group_of.get(key, {key: None})}
        group_of |= dict.fromkeys(merged, merged)
        name_of |= {key: name_of.get(key) or reference.name for key in merged}
    groups = dict.fromkeys(tuple(group_of.get(key, [key])) for key in (*group_of, *listed))
    return [
        Authority(name_of.get(group[0], ""), cites)
        for group in groups
        if (cites := tuple(listed[key] for key in group if key in listed))
    ]
