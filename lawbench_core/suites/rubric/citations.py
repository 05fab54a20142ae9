"""Check the quotations and page numbers in an answer against the task's documents."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Literal

from rapidfuzz import fuzz

from lawbench_core.data import documents
from lawbench_core.readers.numerals import read_number
from lawbench_core.schema import Example
from lawbench_core.suites.rubric.quotations import Range, Searchable, fold, weight

MAX_CITATIONS = 300
_QUOTATION_WEIGHT = 24  # anything shorter, with no page beside it, is a term in quote marks
# How alike a quotation and recognised text must be, of 100: to count as found, and to be a near miss.
_SAME, _NEAR = 95, 70
_QUOTED = re.compile(
    r'“([^“”]{1,2000})”|「([^「」]{1,2000})」|(?<![0-9A-Za-z])"([^"\n]{1,2000})"'
    r"|(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,2000})['’](?!\w)"
    r"|^> ?([^\n“「\"(（]{1,2000})(?=$|[(（])",
    re.MULTILINE,
)
_NUMBER = r"\d{1,6}|[一二两三四五六七八九十百零]{1,7}"
_PAGE = re.compile(
    r"(?<![a-z.])(?:(?-i:pp?\.|Pp\.)|pg\.?|pages?|(?P<at>at)|p(?=\d))\s{0,3}(\d{1,6})(?:\s?[-–—]\s?(\d{1,6}))?(?![\da-z]|[.,:]\d)"
    rf"|第\s?({_NUMBER})\s?(?:[-–—~至到]\s?第?({_NUMBER})\s?)?页",
    re.IGNORECASE,
)
_PRINTED_NUMBER = re.compile(r"[\s–-]*(?:page\s*)?(\d{1,6})[\s–-]*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[。！？\n]|(?<=[a-z]{3}|\d{3})[.!?]\s+(?=[A-Z])|[)）][.;；]")

# found: the quotation is there. page: the page exists. unchecked: a scan, or nearly its text.
# too_many: the rest of an answer that cites without end, in which nothing is trusted.
Outcome = Literal["found", "page", "unchecked", "wrong_place", "not_found", "no_page", "too_many"]


@dataclass(frozen=True)
class Citation:
    start: int
    end: int
    outcome: Outcome
    document: str = ""  # with `page`, where the quotation really is
    page: int = 0

    def text_in(self, answer: str) -> str:
        text, following = answer[self.start : self.end], answer[self.end : self.end + 1]
        return text + following if following in ")）" and re.search("[(（][^)）]*$", text[-200:]) else text

    @property
    def invented(self) -> bool:
        return self.outcome in ("wrong_place", "not_found", "no_page", "too_many")


class _Source:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.text, self.pages = name, text, text.split(documents.PAGE_BREAK)
        stem = re.sub(r"\.(pdf|docx|txt|md)$", "", name, flags=re.IGNORECASE)
        titles = {fold(title).strip(".,") for title in (stem, re.sub(r"^\d+[a-z]?\.\s", "", stem))}
        self.titles = [title for title in titles if weight(title) >= 4]

    @cached_property
    def _texts(self) -> list[Searchable]:
        """Also without the line numbers of a transcript."""
        bare, numbered = re.subn(r"(?:(?<=[\n\f])|\A) *\d{1,2}(?: +|$)", "", self.text, flags=re.MULTILINE)
        return [Searchable(text) for text in ([self.text, bare] if numbered > 9 else [self.text])]

    def places(self, quotation: str, near: int = 0) -> Iterator[range]:
        """The pages of each place. A common phrase is looked for first on the page with this number."""
        for page in dict.fromkeys((*self.by_number.get(near, ())[:3], 1)):
            for text in self._texts:
                for start, end in text.places(quotation, page):
                    yield range(text.page_at(start), text.page_at(end - 1) + 1)
        yield from (range(page, page + 1) for page, same in self.resembling(quotation) if same)

    def resembling(self, quotation: str) -> Iterator[tuple[int, bool]]:
        """Recognised pages that nearly hold it, and whether only misread letters can differ."""
        wanted = fold(quotation)
        for page, text in self._recognised:
            found = len(wanted) <= len(text) and fuzz.partial_ratio_alignment(
                wanted, text, score_cutoff=_NEAR
            )
            if found:
                around = text[max(0, found.dest_start - 3) : found.dest_end + 3]
                same_numbers = set(re.findall(r"\d+", wanted)) <= set(re.findall(r"\d+", around))
                yield page, found.score >= _SAME and same_numbers

    @cached_property
    def _recognised(self) -> list[tuple[int, str]]:
        """Each such page, folded, without a transcript's line numbers."""
        pages = [(n, page) for n, page in enumerate(self.pages, 1) if documents.is_recognised(page)]
        return [(n, fold(re.sub(r"(?m)^ *\d{1,2}(?: +|$)", "", page))) for n, page in pages]

    @cached_property
    def numbers(self) -> dict[int, set[int]]:
        """A page may be cited by its place in the file or by the number printed on it."""
        numbers = {}
        for page, text in enumerate(self.pages, 1):
            lines = text.strip().split("\n")
            printed = (_PRINTED_NUMBER.fullmatch(line[:30]) for line in (lines[0], lines[-1]))
            numbers[page] = {page, *(int(found[1]) for found in printed if found)}
        return numbers

    @cached_property
    def by_number(self) -> dict[int, list[int]]:
        pages: dict[int, list[int]] = {}
        for page, numbers in self.numbers.items():
            for number in numbers:
                pages.setdefault(number, []).append(page)
        return pages


_source = lru_cache(maxsize=16)(_Source)


@dataclass(frozen=True)
class _PageReference:
    start: int
    end: int
    first: int
    last: int
    sources: Sequence[_Source]  # the one that is named beside it, or else all


def check(example: Example, answer: str) -> list[Citation]:
    """In the order of the answer. A quotation and the page given for it are one citation."""
    sources = [_source(document.name, documents.text_of(document)) for document in example.documents]
    if not sources:
        return []
    quoted = list(islice(_QUOTED.finditer(answer), MAX_CITATIONS))
    references = list(islice(_page_references(answer, sources, quoted), MAX_CITATIONS))
    pairs = _paired(answer, [found.span() for found in quoted], references)
    prompt = Searchable(example.question)
    citations = [_check_page(reference) for reference in references if reference not in pairs.values()]
    for found in quoted:
        quotation, reference = found[found.lastindex or 0], pairs.get(found.span())
        citation = _check_quotation(quotation, found.span(), reference, sources)
        is_title = any(fold(quotation).strip(".,") in source.titles for source in sources)
        if reference and (is_title or not weight(quotation)):
            citations.append(_check_page(reference))
        elif reference or (
            weight(quotation) >= _QUOTATION_WEIGHT
            and not (citation.invented and (is_title or prompt.find(quotation)))
        ):
            citations.append(citation)
    ends = [quoted[-1].end()] if len(quoted) == MAX_CITATIONS else []
    ends += [references[-1].end] if len(references) == MAX_CITATIONS else []
    if ends:
        citations.append(Citation(min(ends), len(answer), "too_many"))
    return sorted(citations, key=lambda citation: citation.start)


def sentence_around(answer: str, start: int, end: int) -> Range:
    """The stretch, widened to whole sentences and a bracket that follows them."""
    opening = max((found.end() for found in _SENTENCE_END.finditer(answer, 0, start + 1)), default=0)
    closing = _SENTENCE_END.search(answer, max(start, end - 2))
    end = max(end, closing.end()) if closing else len(answer)
    bracket = re.match(r"[”\"」 ]*[(（\[][^\n)）\]]{0,200}", answer[end : end + 210])
    return min(start, opening), end + (bracket.end() if bracket else 0)


def _page_references(
    answer: str, sources: Sequence[_Source], quoted: Sequence[re.Match[str]]
) -> Iterator[_PageReference]:
    for found in _PAGE.finditer(answer):
        start, end = found.span()
        inside = bisect_left(quoted, start, key=lambda quotation: quotation.start())
        if inside and start < quoted[inside - 1].end():
            continue
        named = _named(answer[max(0, start - 200) : start], answer[end : end + 200], sources)
        # "Order at 5" is a page; "at 5 percent" and "550 U.S. at 555" are not pages of ours.
        if found["at"] and not (named and re.match(r"[)\].;,]|$", answer[end : end + 1])):
            continue
        numbers = [int(read_number(n) or read_number(n[-1]) or 0) for n in found.groups()[1:] if n]
        yield _PageReference(start, end, numbers[0], max(numbers), named or sources)


def _named(before: str, after: str, sources: Sequence[_Source]) -> list[_Source]:
    """The document named right before a page, or right after it with "of"."""
    before = re.sub(r"(\.(pdf|docx|txt|md))?[》,.:(的]*(at|on|see)?$", "", fold(before))
    following = re.match(r"(?:of|in)(?:the)?(.*)", fold(after))
    matches = [
        (len(title), source)
        for number, source in enumerate(sources, 1)
        for title in (*source.titles, *(f"{word}{number}" for word in ("document", "doc.", "文件")))
        if before.endswith(title) or (following and following[1].startswith(title))
    ]
    longest = max((length for length, _ in matches), default=0)
    return [source for length, source in matches if length == longest]


def _paired(
    answer: str, quoted: Sequence[Range], references: Sequence[_PageReference]
) -> dict[Range, _PageReference]:
    """A page goes with the quotation that it closes in brackets, else with one beside it in its sentence."""
    pairs: dict[Range, _PageReference] = {}
    for reference in references:
        before = [span for span in quoted if span[1] <= reference.start and span not in pairs][-1:]
        after = [span for span in quoted if span[0] >= reference.end][:1]
        choices = []
        for span in before:
            gap = answer[span[1] : reference.start]
            if len(gap) <= 120 and not _QUOTED.search(gap):
                if re.fullmatch(r"[\s.,。，]*[(（\[【—][^)）\]】\n]*", gap):
                    choices.append((-1, span))
                elif not _SENTENCE_END.search(answer, span[1] - 2, reference.start + 1):
                    choices.append((len(gap), span))
        for span in after:
            gap = answer[reference.end : span[0]]
            if len(gap) <= 60 and not _SENTENCE_END.search(gap) and not re.match(r"[.;；]", gap):
                choices.append((len(gap), span))
        if choices:
            pairs[min(choices)[1]] = reference
    return pairs


def _check_page(reference: _PageReference) -> Citation:
    exists = any({reference.first, reference.last} <= source.by_number.keys() for source in reference.sources)
    return Citation(reference.start, reference.end, "page" if exists else "no_page")


def _check_quotation(
    quotation: str, span: Range, reference: _PageReference | None, sources: Sequence[_Source]
) -> Citation:
    start, end = (min(span[0], reference.start), max(span[1], reference.end)) if reference else span
    cited = reference.sources if reference else sources
    elsewhere = None
    for source in sources:
        for pages in source.places(quotation, reference.first if reference else 0):
            numbers = (number for page in pages for number in source.numbers[page])
            if not reference or (
                source in cited and any(reference.first <= number <= reference.last for number in numbers)
            ):
                return Citation(start, end, "found", source.name, pages[0])
            elsewhere = elsewhere or Citation(start, end, "wrong_place", source.name, pages[0])
            if source not in cited:
                break
    if reference and _check_page(reference).invented:
        return elsewhere or Citation(start, end, "no_page")
    if any(_unreadable(source, reference) for source in cited):
        return Citation(start, end, "unchecked")
    near = any(any(source.resembling(quotation)) for source in sources)
    return elsewhere or Citation(start, end, "unchecked" if near else "not_found")


def _unreadable(source: _Source, reference: _PageReference | None) -> bool:
    if reference is None:
        return documents.is_scan(source.pages)
    return any(not page.strip() for page in source.pages[max(0, reference.first - 1) : reference.last])
