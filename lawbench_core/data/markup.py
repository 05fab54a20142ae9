"""The text of an HTML fragment, a paragraph a line."""

import re
from html.parser import HTMLParser

# What stands for them in a text that is to show where they were.
PICTURE, EMPHASIS, FOOTNOTE = "\ufffc", "\ufffb", "\ufffa"

_BREAKS = {"p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style", "title", "xml"}


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.hidden |= tag in _UNSEEN
        self.parts.append("\n" if tag in _BREAKS else "\t" if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        self.hidden &= tag not in _UNSEEN
        self.parts.append("\n" if tag in _BREAKS else "")

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self.hidden else re.sub(r"[ \t\r\n\xa0]+", " ", data))


def html_text(html: str) -> str:
    parser = _Text()
    parser.feed(html)
    parser.close()
    return "\n".join(filter(None, map(str.strip, "".join(parser.parts).split("\n"))))
