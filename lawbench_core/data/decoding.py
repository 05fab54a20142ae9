"""A user's file as bytes within a limit, and as text in whichever encoding it was saved."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from lawbench_core.errors import InputError

MAX_FILE_BYTES = 100_000_000

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
# Each legacy Chinese encoding, with the byte ranges of its punctuation and everyday characters.
_CHINESE = {
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"),
    "cp950": re.compile(rb"[\xa1-\xc5][\x40-\xfe]"),
}
_SAMPLE = 200_000


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES, name: str | None = None) -> bytes:
    name = name or path.name
    try:
        check_size(path.stat().st_size, name, limit)
        with path.open("rb") as stream:
            content = stream.read(limit + 1)  # a pipe has no size
    except OSError as error:
        raise InputError("data.unreadable", file=name, cause=error.strerror) from error
    check_size(len(content), name, limit)
    return content


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError("tables.too_large", file=name, limit=f"{limit / 1e6:g}")


def decode(content: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a mark; else GB18030, Big5 or Windows-1252."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return _strictly(content[len(mark) :], encoding, name).lstrip("\ufeff")
    if wide := _unmarked_utf16(content):
        return _strictly(content, wide, name)
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8")
    return _strictly(content, _legacy_encoding(content), name)


def _strictly(content: bytes, encoding: str, name: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError("tables.undecodable", file=name, line=line) from error


def _unmarked_utf16(content: bytes) -> str | None:
    """Separators and line ends are ASCII, so their zero bytes fall on one side of each pair."""
    head = content[:4000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if len(content) % 2 or max(even, odd) <= len(head) // 100:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _legacy_encoding(content: bytes) -> str:
    """Almost any bytes are valid in these encodings, so go by which gives everyday text."""
    lenient = content.decode("utf-8", "replace")
    broken = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) > 5 * broken:
        return "utf-8"  # with a damaged spot, which is an error and no reason to guess
    first = re.search(rb"[\x80-\xff]", content)
    sample = content[first.start() if first else 0 :][:_SAMPLE]
    runs = re.findall(rb"[\x80-\xff]+", sample)
    shares = {encoding: _everyday_share(sample, encoding) for encoding in _CHINESE}
    if shares["cp950"] > max(0.9, shares["gb18030"] + 0.3) and any(len(run) > 2 for run in runs):
        return "cp950"
    accents_only = sum(len(run) == 1 for run in runs) > 0.7 * len(runs) and max(map(len, runs)) < 3
    return "cp1252" if accents_only and shares["gb18030"] < 0.3 else "gb18030"


def _everyday_share(sample: bytes, encoding: str) -> float:
    wide = [character for character in sample.decode(encoding, "replace") if not character.isascii()]
    everyday = _CHINESE[encoding]
    return sum(bool(everyday.fullmatch(c.encode(encoding, "replace"))) for c in wide) / max(1, len(wide))
