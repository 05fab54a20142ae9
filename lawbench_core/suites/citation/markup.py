"""Take out what stands inside a citation and is no part of it: HTML tags and star pages.

eyecite's own HTML cleaner is for whole documents. In an answer it would also drop "<Roe v. Wade>".
"""

import html
import re

_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_ESCAPE = re.compile(r"\\(?=[.*_()\[\]])")  # Markdown's
_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][\w:-]*+)(?:\s++[\w:-]++=[^<>]*+|\s*+/?)>")
_TAGS = re.compile(f"(?:{_TAG.pattern})+")
_IN_PLACE_OF = {
    **dict.fromkeys(("a", "b", "cite", "em", "font", "i", "mark", "span", "strong", "u", "wbr"), ""),
    **dict.fromkeys(("blockquote", "br", "div", "hr", "li", "ol", "p", "table", "tr", "ul"), "\n"),
}
_EMPHASISED = re.compile(r"(?<!\*)(\*{1,3})(?=[^\s*])((?>(?:[^*\n]++|\*(?=\d)){1,8}))(?<!\s)\1(?![\w*])")
_STAR = r"\*{1,2}\d{1,5}+"
# Elsewhere the number is a volume or a page after a stray star, as in "*372 U.S. 335".
_STAR_PAGE = re.compile(
    rf"\[{_STAR}\]"
    rf"|(?<!\*){_STAR}(?=\s++\d)"
    rf"|(?P<before>(?:(?<![\w*])\d{{1,4}}[^\S\n]++(?:[A-Z][A-Za-z']{{0,14}}\. ?){{0,4}}|\bv\. )){_STAR}"
    r"(?=\s*+[A-Z])"
)


def without_markup(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPE.sub("", text))
    return _without_star_pages(_without_tags(text))


def _without_tags(text: str) -> str:
    """A name in angle brackets is a tag if HTML has it, or if the text closes it; "<No>" is an answer."""
    gaps = {tag["name"].lower(): " " for tag in _TAG.finditer(text) if tag["closes"]} | _IN_PLACE_OF

    def gap(tags: re.Match[str]) -> str:
        left = _TAG.sub(lambda tag: gaps.get(tag["name"].lower(), tag[0]), tags[0])
        # In "<b>335</b><a>1</a>" and "*212</span>88" the numbers are two.
        around = text[tags.start() - 1 : tags.start()] + text[tags.end() : tags.end() + 1]
        return left or (" " if len(around) == 2 and around.isdecimal() else "")

    return _TAGS.sub(gap, text)


def _without_star_pages(text: str) -> str:
    """A star that opens Markdown emphasis, as in "*140 Mass. 88*", marks no page."""
    if not re.search(r"\*\d", text):
        return text
    return _STAR_PAGE.sub(lambda page: page["before"] or " ", _EMPHASISED.sub(r"\2", text))
