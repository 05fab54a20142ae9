"""Check the citations and quotations of a text against the book."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

from lawbench_core.errors import InputError
from lawbench_core.law import book, citations, quotations, spelling, titles
from lawbench_core.law.book import Article
from lawbench_core.law.citations import Mention
from lawbench_core.schema import Message
from lawbench_core.wording import message

MAX_TEXT_LENGTH = 1_000_000
_CANDIDATES = 8  # articles of other laws that a quotation is compared with
_ITEM = re.compile(r"[（(]([一二三四五六七八九十]{1,3}|\d{1,2})[）)]|^(\d{1,2})[.．、]", re.MULTILINE)

Status = Literal["found", "no_such_article", "repealed", "not_in_book"]
Quotation = Literal["matches", "older_version", "other_article", "differs"]
Doubt = Literal["no_law", "revised", "no_such_part", "item_as_paragraph"]


@dataclass(frozen=True)
class Citation:
    """A citation that `check` found in a text, with the verdicts on its number and on what it quotes.

    >>> cited = law.check("依照刑法第999条")[0]
    >>> cited.status, cited.is_wrong
    ('no_such_article', True)
    """

    text: str  # as it was written
    law: str
    article: str
    status: Status
    quotation: Quotation | None = None
    source: Article | None = None  # the article whose words were quoted or, failing that, the one cited
    doubt: Doubt | None = None  # what the status rests on, where it is not simply the article's number
    part: str = ""  # the paragraph or item that the article lacks, as 第5款

    @property
    def citation(self) -> str:
        return self.law + spelling.article_label(self.article) + self.part

    @property
    def is_wrong(self) -> bool:
        return self.status == "no_such_article" or self.quotation in ("other_article", "differs")

    @property
    def tone(self) -> str:
        """How a page colours it. What was not checked is never shown as right."""
        if self.is_wrong:
            return "error"
        if self.status == "not_in_book":
            return "info"
        is_dated = self.status == "repealed" or self.quotation == "older_version"
        return "warning" if is_dated or self.doubt else "success"

    @property
    def verdicts(self) -> list[Message]:
        """A sentence on the citation, and one on its quotation."""
        if self.doubt == "revised":
            said = [message(f"law.status.revised_{self.status}", date=titles.revised_on(self.law))]
        elif self.doubt:
            said = [message(f"law.status.{self.doubt}", part=self.part)]
        elif self.status == "repealed" and (successor := titles.successor(self.law)):
            said = [message("law.status.replaced_by", law=self.law, successor=successor)]
        elif self.status == "found" and not self.quotation:
            said = [message("law.status.only_found")]
        else:
            said = [message(f"law.status.{self.status}")]
        if self.quotation:
            values = {"citation": self.source.citation, "version": self.source.version} if self.source else {}
            said.append(message(f"law.quotation.{self.quotation}", **values))
        return said

    def as_json(self) -> dict[str, object]:
        source = self.source and {name: getattr(self.source, name) for name in ("law", "article", "version")}
        return {**vars(self), "source": source}


def each(text: str, *, search: bool = True, law: str | None = None) -> Iterator[Citation]:
    """Without `search`, which needs the whole book, a quotation is sought only in the law that is cited.

    `law` is meant by an article that comes before any law is named.
    """
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError("law.too_long", length=len(text), limit=MAX_TEXT_LENGTH)
    plain = spelling.simplified(text)
    mentions = list(citations.find(plain, law))
    shared = Counter(mention.end for mention in mentions)
    verdicts: dict[tuple[str, str, str, bool], Citation] = {}  # a model may repeat itself for pages
    quoted_until = 0
    for place, mention in enumerate(mentions):
        if mention.start < quoted_until:
            continue  # the statute's own cross-reference
        citation = _cited(text[mention.start : mention.end].strip(), mention)
        quoted = quotations.after(plain, mention.end)
        in_a_list = shared[mention.end] > 1 or (place and mention.start - mentions[place - 1].end < 3)
        if quoted and (citation.source or citation.status == "no_such_article"):
            # Words that the book lacks may be those of a revision that it lacks.
            claimed = quoted.claimed and not in_a_list and not titles.revised_on(citation.law)
            key = (citation.citation, citation.status, quoted.text, claimed)
            if key not in verdicts:
                verdicts[key] = _with_quotation(citation, quoted.text, claimed, search)
            citation = replace(verdicts[key], text=citation.text)
        if not mention.certain and citation.quotation not in ("matches", "older_version"):
            # Its law is only a guess, which is no ground to call it right or invented.
            citation = Citation(citation.text, "", mention.article, "not_in_book", doubt="no_law")
        if quoted and shared[mention.end] == 1:
            quoted_until = quoted.end
            if citation.source and citation.quotation not in (None, "differs"):
                quoted_until = quotations.end_of_run(plain, quoted.end, citation.source.text)
        yield citation


def _cited(text: str, mention: Mention) -> Citation:
    versions = book.find(mention.law, mention.article)
    cited = Citation(text, mention.law, mention.article, "found", source=next(iter(versions), None))
    if titles.is_repealed(mention.law):
        is_absent = not versions and mention.law in titles.files() and _would_show(mention)
        return replace(cited, status="no_such_article" if is_absent else "repealed")
    part = _absent_part(mention, versions)
    if titles.revised_on(mention.law):
        return replace(cited, status="found" if versions and not part else "not_in_book", doubt="revised")
    if not versions:
        is_absent = mention.law in titles.files() and _would_show(mention)
        return replace(cited, status="no_such_article" if is_absent else "not_in_book")
    if versions[0].standing != "latest":
        return replace(cited, status="repealed")
    if part:
        # People often call an item a paragraph.
        if not mention.item and any(0 < (mention.paragraph or 0) <= _items(one) for one in versions):
            return replace(cited, doubt="item_as_paragraph", part=part)
        return replace(cited, status="no_such_article", doubt="no_such_part", part=part)
    return replace(cited, status="repealed") if _absent_part(mention, versions[:1]) else cited


def _absent_part(mention: Mention, versions: Sequence[Article]) -> str:
    """The cited paragraph or item, if no version of the article has it."""
    if mention.paragraph and all(mention.paragraph > len(one.paragraphs) for one in versions):
        return f"第{mention.paragraph}款"
    # An article without items may have its paragraphs called so.
    if mention.item and all(mention.item > (_items(one) or len(one.paragraphs)) for one in versions):
        return f"第{mention.item}项"
    return ""


def _items(article: Article) -> int:
    return max(map(spelling.number, filter(None, chain(*_ITEM.findall(article.text)))), default=0)


def _would_show(mention: Mention) -> bool:
    """Whether the book would have the article if it existed: its copy may have gaps, or no numbers."""
    latest = book.versions(mention.law)[0]
    base = int(mention.article.partition("-")[0])
    numbers = [int(article.partition("-")[0]) for article in latest.articles]
    is_gap = bool(numbers) and min(numbers) < base < max(numbers) and base not in numbers
    return bool(numbers) and (latest.numbered or titles.is_amendment(mention.law)) and not is_gap


def _with_quotation(citation: Citation, quoted: str, claimed: bool, search: bool) -> Citation:
    for place, article in enumerate(book.find(citation.law, citation.article)):
        if quotations.is_in(quoted, article.text):
            older = place or article.standing == "replaced"
            return replace(citation, quotation="older_version" if older else "matches", source=article)
    if not claimed:
        return citation
    for articles in _others(citation.law, quoted, search):
        if source := quotations.first_source(quoted, articles):
            return replace(citation, quotation="other_article", source=source)
    return replace(citation, quotation="differs")


def _others(law: str, quoted: str, search: bool) -> Iterator[Iterable[Article]]:
    for version in book.versions(law):
        yield version.articles.values()
    if search:
        from lawbench_core.law import retrieval

        yield [hit.article for hit in retrieval.hits(quoted, _CANDIDATES)]
