"""Find the case citations in a text, and key them by volume, reporter and page."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from eyecite.models import CitationToken, FullCaseCitation, TokenExtractor
from eyecite.tokenizers import EDITIONS_LOOKUP, Tokenizer, default_tokenizer

from lawbench_core.suites.citation.markup import without_markup

_EMPHASIS = re.compile(r"[*`\u200b\u00ad\ufeff]+|(?<![^\W_])_{1,2}(?=[^\W_])|(?<=[^\s_])_{1,2}(?![^\W_]|_)")
_LONG_BLANK = re.compile(r"_{4,}")  # eyecite takes quadratic time over one
_FULL_WIDTH = {code: code - 0xFEE0 for code in (*range(0xFF10, 0xFF1A), *range(0xFF21, 0xFF3B), 0xFF0E)}
_FULL_WIDTH |= {code: code - 0xFEE0 for code in range(0xFF41, 0xFF5B)}
_NOT_LETTERS = re.compile(r"[\W_]+")
_SERIES = r"\d{1,2}(?:d|nd|rd|st|th)(?![A-Za-z_])"
# The page is only looked at, since what seems a page may be the volume of the next citation.
_SHAPE = re.compile(
    r"(?<![A-Za-z0-9§/$])(?P<volume>[0-9]{1,4})(?P<gap> ?)"
    rf"(?P<reporter>(?:[A-Za-z][A-Za-z'\u2019&]{{0,14}}(?:\. ?| |(?=\d))){{1,6}}(?:{_SERIES}\.? ?)?)"
    r"(?=(?P<page>[0-9]{1,7})(?![A-Za-z0-9/]))",
    re.ASCII | re.IGNORECASE,
)
_MONTHS = re.compile(r"jan|feb|mar|march|apr|may|june?|july?|aug|sept?|oct|nov|dec")
# Shaped like a reporter, but a court's division, a part of a book, a code or a law review.
_NO_REPORTER = re.compile(
    r"cir|dist|dept|div|nos?|id|ed|art|sec|ch|vol|pp?|para|[ap]m|usc[as]?|cfr|cjs|amjur.*|"
    r".*(?:lrev|lj|code|stat|ann|const|reg)"
)
_BEFORE_A_SECTION = re.compile(r"§|[A-Za-z]\.? $|\d[A-Z]\.\d+, $")
# Most of eyecite's patterns open so. One need not be compiled and tried unless its name follows a number.
_VOLUME_FIRST = r"(?:^|[^a-zA-Z0-9])((?P<volume>[1-9]\d*) (?P<reporter>"
_AFTER_A_NUMBER = re.compile(r"\d (?=(\D.{0,99}))")
_PINPOINTS = re.compile(r"(?:, ?(?:at )?\d{1,5}(?:[-\u2013]\d{1,5})?(?: ?n\. ?\d+)?){0,4},? ?")


class Key(NamedTuple):
    volume: str
    reporter: str  # squashed
    page: str


class Citation(NamedTuple):
    key: Key
    text: str
    start: int
    end: int
    known: bool  # false if it is only shaped like a citation: eyecite knows no such reporter


def clean(text: str) -> str:
    """Without tags, star pages, Markdown emphasis and blank lines, and with single spaces."""
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    text = _EMPHASIS.sub("", _LONG_BLANK.sub("___", without_markup(text)))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def squash(text: str) -> str:
    """Only letters and digits, in lower case."""
    return _NOT_LETTERS.sub("", text).casefold()


@lru_cache(maxsize=16)  # an answer is searched again for each check of a judge's reply
def find(text: str) -> Sequence[Citation]:
    """The full case citations of a cleaned text, in order, repeats included."""
    found: list[Citation] = []
    rest = text.replace("\n", " ")
    # eyecite uses up the character after a citation, and so misses one that follows after a single space.
    for _ in range(2):
        tokens = [token for _, token in _TOKENIZER.tokenize(rest)[1] if isinstance(token, CitationToken)]
        found += filter(None, map(_case_citation, tokens))
        rest = _blanked(rest, tokens)
        if not any(rest[token.end + 1 : token.end + 2].isdigit() for token in tokens):
            break
    found += _unparsed(rest, text)
    return sorted(found, key=lambda citation: citation.start)


def parallel_groups(text: str, citations: Sequence[Citation]) -> list[list[Citation]]:
    """Citations with only pinpoints between them give one case in several reporters."""
    groups: list[list[Citation]] = []
    for citation in citations:
        group = groups[-1] if groups else []
        adjacent = group and _PINPOINTS.fullmatch(text, group[-1].end, citation.start)
        if adjacent and all(member.key.reporter != citation.key.reporter for member in group):
            group.append(citation)
        else:
            groups.append([citation])
    return groups


class _CitationTokenizer(Tokenizer):
    """eyecite's own filter, without its slow hashing of extractors and the tokens that are no citations.

    Its later stages read parties and years, which are not needed, in time that is not linear in the text.
    """

    def get_extractors(self, text: str) -> list[TokenExtractor]:
        names = default_tokenizer.case_sensitive_filter
        named = {
            id(extractor): extractor for _, own in names.iter(text.replace(" ", "")) for extractor in own
        }
        numbered = {
            id(extractor)
            for words in {words.replace(" ", "") for words in _AFTER_A_NUMBER.findall(text)}
            for length in range(1, names.longest_prefix(words) + 1)
            for extractor in names.get(words[:length], ())
        }
        chosen = (e for key, e in named.items() if key in numbered or not e.regex.startswith(_VOLUME_FIRST))
        return [e for e in (*chosen, *_UNFILTERED) if e.constructor == CitationToken.from_match]


_UNFILTERED = [extractor for extractor in default_tokenizer.extractors if not extractor.strings]
_TOKENIZER = _CitationTokenizer()


def _case_citation(token: CitationToken) -> Citation | None:
    editions = token.exact_editions or token.variation_editions
    volume, page = token.groups.get("volume") or token.groups.get("year") or "", token.groups.get("page")
    if token.short or not page or not page.strip("_"):
        return None
    if all(edition.reporter.source != "reporters" for edition in editions):
        return None
    if len(page) == 4 and _MONTHS.fullmatch(squash(token.groups["reporter"])):
        return None
    names = {edition.short_name for edition in editions}
    if len(names) == 1:
        reporter = names.pop()
    else:
        citation = FullCaseCitation(token, 0, exact_editions=editions)
        reporter = citation.corrected_reporter()  # type: ignore[no-untyped-call]
    return Citation(_key(volume, reporter, page), str(token), token.start, token.end, known=True)


def _key(volume: str, reporter: str, page: str) -> Key:
    return Key(volume.lstrip("0"), squash(reporter), page.lstrip("0").casefold())


def _blanked(text: str, tokens: list[CitationToken]) -> str:
    pieces, position = [], 0
    for token in tokens:
        pieces += [text[position : token.start], "|" * (token.end - token.start)]
        position = max(position, token.end)
    return "".join(pieces) + text[position:]


def _unparsed(rest: str, text: str) -> Iterator[Citation]:
    """Known reporters in a spelling that eyecite misses, and strings that only look like citations."""
    position = 0
    while match := _SHAPE.search(rest, position):
        written, end = match["reporter"].strip(), match.end("page")
        name = re.sub(r"(?<=\d)[nr]d$", "d", squash(written))
        reporter = _reporters().get(name)
        abbreviated = "." in written or any(map(str.isdigit, written))
        position = match.end()
        if _MONTHS.fullmatch(name) or written in ("p.", "n."):
            continue
        if not match["gap"] and not (reporter and _unspaced_citation(match, name)):
            continue
        if reporter and (abbreviated or name == "us" or reporter.casefold() == written.casefold()):
            known = True
        elif name not in _reporters() and abbreviated and _looks_invented(match, text):
            reporter, known = name, False
        else:
            continue
        position = end
        key = _key(match["volume"], reporter, match["page"])
        yield Citation(key, rest[match.start() : end], match.start(), end, known)


def _unspaced_citation(match: re.Match[str], name: str) -> bool:
    """As 372U.S.335 is. But "KRS 218A.500" is a section, and "2nd. 5" is no case from North Dakota."""
    if name in ("nd", "rd", "st", "th") and match["reporter"].strip(". ") == name:
        return False
    if len(name) > 1:
        return True
    in_a_code = _BEFORE_A_SECTION.search(match.string, max(0, match.start() - 40), match.start())
    return match["reporter"][0].isupper() and not in_a_code


def _looks_invented(match: re.Match[str], text: str) -> bool:
    written, end = match["reporter"].strip(), match.end("page")
    words = re.findall(r"(?<!\d)\b[A-Za-z][A-Za-z'\u2019]*", written)
    has_series = any(map(str.isdigit, written))
    if "\n" in text[match.start() : end] or _NO_REPORTER.fullmatch(squash(written)):
        return False
    if has_series:
        return all(word[0].isupper() for word in words) or " " not in written
    is_year = len(match["page"]) == 4 and text[end : end + 1] == ")"
    return not is_year and written.endswith(".") and all(w[0].isupper() and len(w) < 7 for w in words)


@cache
def _reporters() -> dict[str, str | None]:
    """By squashed spelling, a reporter's usual name; None for codes and journals. Usual names come first."""
    spellings: dict[str, str | None] = {}
    editions = [(spelling, edition) for spelling, found in EDITIONS_LOOKUP.items() for edition in found]
    editions.sort(key=lambda pair: (pair[0] != pair[1].short_name, pair[1].reporter.source != "reporters"))
    for spelling, edition in editions:
        is_reporter = edition.reporter.source == "reporters"
        spellings.setdefault(squash(spelling), edition.short_name if is_reporter else None)
    return spellings
