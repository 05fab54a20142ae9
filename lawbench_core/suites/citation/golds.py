"""Read a gold: as loaded, as the benchmark's JSON, or as plain citations."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache

from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example
from lawbench_core.suites.citation import citations, names, records, verdicts
from lawbench_core.suites.citation.citations import Citation, Key

MAX_UNPARSED = 1000  # each takes a search of the whole answer

_PREAMBLE = re.compile(r"(?:yes|no)\b[,.](?:[^:\n]{0,60}:)?\s*|the [^:\n]{0,80}:\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Authorities:
    """The gold of cat1 and cat2."""

    cited: tuple[Citation, ...]  # distinct
    unparsed: tuple[str, ...]  # entries without a citation, which are compared as whole strings

    @property
    def unparsed_count(self) -> int:
        return len(self.unparsed) + sum(not citation.known for citation in self.cited)


@dataclass(frozen=True)
class Case:
    name: str
    cited: tuple[Citation, ...]  # in one reporter or several
    year: str = ""
    unparsed: str = ""


@dataclass(frozen=True)
class Check:
    """The gold of cat3 and cat4-2."""

    stands: bool  # whether what the question cites is right
    right: Case
    assumed: bool = False  # neither gold nor question says which it is


@lru_cache(maxsize=256)
def authorities(gold: str) -> Authorities:
    cited: dict[Key, Citation] = {}
    unparsed: dict[str, str] = {}
    for entry in re.split(r"[\n;\uff1b]", _plain("cat1", gold)):
        found = citations.find(entry)
        for citation in found:
            cited.setdefault(citation.key, citation)
        if not found and (squashed := citations.squash(entry)):
            unparsed.setdefault(squashed, entry.strip())
        if len(unparsed) > MAX_UNPARSED:
            raise InputError("citation.gold.too_many", limit=MAX_UNPARSED)
    return Authorities(tuple(cited.values()), tuple(unparsed.values()))


@lru_cache(maxsize=256)
def case(gold: str) -> Case:
    return _case(_plain("cat4-1", gold))


def check(example: Example) -> Check:
    text = _plain(example.task, example.gold)
    verdict = verdicts.read(text)
    preamble = _PREAMBLE.match(text)
    right = _case(text[preamble.end() :] if preamble else text)
    if verdict and (preamble or not right.cited or verdict.start == 0):
        return Check(verdict.confirms, right)
    if not (right.cited or names.find(text)):
        raise InputError("citation.gold.no_verdict", gold=excerpt(example.gold))
    # A bare case or citation is the right one; only the question can tell whether it cites that.
    question = citations.clean(example.question)
    asked = {citation.key for citation in citations.find(question)}
    if asked and right.cited:
        return Check(any(citation.key in asked for citation in right.cited), right)
    named = names.find(question) if right.name else []
    return Check(any(names.fits(name, right.name) for name in named), right, assumed=not named)


def _case(text: str) -> Case:
    caption, _, line = text.rpartition("\n")
    cited = citations.find(line)
    if not cited and caption and (cited := citations.find(text)):
        caption, line = "", text
    years = re.findall(r"\b(\d{4})\)", line[cited[-1].end :] if cited else line)
    year = years[0] if years else ""
    if cited:
        return Case(f"{caption} {line[: cited[0].start]}".strip(" ,\n"), tuple(cited), year)
    rest = line.rpartition("(")[0].strip() if year else line
    if caption or not names.find(rest):
        return Case(caption, (), year, unparsed=rest)
    return Case(rest, (), year)


def _plain(task_id: str, gold: str) -> str:
    if gold.lstrip().startswith(("[", "{", '"')):
        try:
            data = json.loads(gold, strict=False)
        except (ValueError, RecursionError):
            if gold.lstrip().startswith("{"):
                raise InputError("citation.gold.not_json", gold=excerpt(gold)) from None
            return citations.clean(gold)
        whole_record = isinstance(data, dict) and "ground_truth" in data
        try:
            gold = records.gold_text(task_id, data if whole_record else {"ground_truth": data})
        except (ValueError, RecursionError):
            raise InputError("citation.gold.empty", gold=excerpt(gold)) from None
    return citations.clean(gold)
