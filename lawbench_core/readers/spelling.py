"""One spelling for text that means the same: width, case, script, invisible characters and mark-up."""

import re
import unicodedata
from functools import lru_cache

from lawbench_core.data.script import simplified

_HTML_BREAK = re.compile(r"<br ?/?>|</(?:p|li|div|tr)>")
_HTML = re.compile(r"</?(?:b|i|u|p|em|strong|mark|code|span|div|li|ul|ol|h[1-6])>")
_STRUCK = re.compile(r"~~[^~\n]{1,200}~~")
_FENCE = re.compile(r"```(?:[a-z]{0,12} {0,4}\n)?")
_TIMES = re.compile(r"(?<=[\d元]) ?\* ?(?=\d)|\\times|\\cdot")
_LATEX_TEXT = re.compile(r"\\(?:text|math)[a-z]{0,4} ?\{([^{}]{0,500})\}")
_BOXED = re.compile(r"\\?(?:boxed|fbox) ?\{\{?([^{}]{0,2000})\}\}?")
_LATEX = re.compile(r"\\[()\[\],;!]|\\(?=[ *_])|\$")
_LINE_MARK = re.compile(r"\n(?:#{1,6} ?|> ?|[-+] |[•·●▪◦] ?|-{3,}$|={3,}$){1,4}", re.MULTILINE)
_NUMBERING = re.compile(r"^(?:\(\d{1,2}\) ?|\d{1,2}(?:\) ?|[.、] |[.、](?!\d)))(?=\S)", re.MULTILINE)
_FIRST_NUMBER = re.compile(r"^\(?1[.、)](?!\d)", re.MULTILINE)
_HAN_NUMBERING = re.compile(r"^(?:[一二三四五六七八九十]、|\([一二三四五六七八九十]\)) ?", re.MULTILINE)
_CIRCLED = re.compile("[①-⒛❶-➓]")
_SPACES = re.compile(" {2,}")
_COMMA = re.compile(r",(?<!\d,(?=\d))")
_COLON = re.compile(r":(?<!\d:(?=\d))")
_UNUSUAL = re.compile(r"[^\n -@\[-~一-鿿。、《》“”]+")
_INLINE_MARK = re.compile(r"[*_`~$\\{]")


@lru_cache(maxsize=0xFFFF)
def _narrow(character: str) -> str:
    kind = unicodedata.category(character)
    if character.isspace():
        return "\n" if character in "\n\r\x0b\x0c\x85\u2028\u2029" else " "
    if kind in ("Cc", "Cf", "Cs") or "\ufe00" <= character <= "\ufe0f":
        return ""
    if kind == "Nd":
        return str(unicodedata.digit(character))
    compatible = unicodedata.normalize("NFKC", character)
    # ① must not become a digit of the number after it.
    return (compatible if len(compatible) == 1 and kind != "No" else character).lower()


def fold(text: str) -> str:
    """Half-width, lower case, simplified script, single spaces and nothing invisible."""
    text = text.replace("\r\n", "\n").replace("，", ",").replace("：", ":").replace("；", ";")
    text = _single_spaces(_UNUSUAL.sub(lambda run: "".join(map(_narrow, run[0])), text)).replace(" \n", "\n")
    return text if text.isascii() else simplified(text)


def unmark(text: str, box: str = "{}") -> str:
    """Folded text without Markdown, HTML and LaTeX. What stood in `\\boxed` is put into `box`."""
    if "<" in text:
        text = _HTML.sub("", _HTML_BREAK.sub("\n", text))
    if _INLINE_MARK.search(text):
        text = _TIMES.sub("×", _FENCE.sub("\n", _STRUCK.sub("", text)))
        text = _LATEX_TEXT.sub(r"\1", _LATEX_TEXT.sub(r"\1", text.replace("{,}", ",")))
        text = _BOXED.sub(lambda boxed: box.format(boxed[1]), text)
        text = _LATEX.sub("", text).replace("*", "").replace("`", "").replace("_", "")
    return _LINE_MARK.sub("\n", "\n" + _single_spaces(text)).strip()


def _single_spaces(text: str) -> str:
    return (_SPACES.sub(" ", text) if "  " in text else text).replace("\n ", "\n").strip()


def unnumber(text: str) -> str:
    """Without the numbers of a numbered list, which are no part of its values."""
    text = _CIRCLED.sub(" ", text)
    if "\n二、" in text or "\n(二)" in text:
        text = _HAN_NUMBERING.sub("", text)
    return _NUMBERING.sub("", text) if _FIRST_NUMBER.search(text) else text


def widen(text: str) -> str:
    """Folded text with the punctuation that a Chinese reader expects to see."""
    for stop in ";?!()":
        text = text.replace(stop, chr(ord(stop) + 0xFEE0))
    return _COLON.sub("：", _COMMA.sub("，", text))
