"""A user's file as bytes within its limits, and as text in whichever encoding it was saved."""

import codecs
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lawbench_core.errors import InputError
from lawbench_core.metrics import character_model

if TYPE_CHECKING:
    import yaml

MAX_EXPANDED = 10_000_000  # characters of a YAML file with its aliases written out
MAX_FILE_BYTES = 100_000_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")
_UNKNOWN = -22.0  # the log probability of a character that is not Chinese
_CLEAR = 4.0  # the lead in log probability that settles between Big5 and GBK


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
    encoding = _encoding_of(content, name)
    try:
        return content.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError("tables.undecodable", file=name, line=line) from error


def _encoding_of(content: bytes, name: str) -> str:
    """chardet chooses, among the encodings that could be meant.

    Offered all, it reads a damaged file as some other encoding. In a list of names it cannot tell Big5.
    """
    head, text = content[:4000], content.decode("utf-8", "replace")
    wide = head.count(0) > len(head) // 100
    damaged = text.count("\ufffd")
    if not wide and (not damaged or len(text) - len(text.encode("ascii", "ignore")) >= 5 * damaged):
        return "utf-8"
    import chardet

    first = re.search(rb"[\x80-\xff]", content)  # chardet reads only the start of what it is given
    sample = content[max(0, first.start() - 200) :] if first and not wide else content
    if not wide and _is_big5(sample[:4000], name):
        return "cp950"
    offered = [*_ENCODINGS]
    if not re.search(rb"[\x80-\xff]{4}", sample):
        offered.append("cp1252")
    found = chardet.detect(sample, include_encodings=offered, no_match_encoding="gb18030", compat_names=False)
    return found["encoding"] or "utf-8"


def _is_big5(sample: bytes, name: str) -> bool:
    """Big5 is valid GBK too, so the reading with the commoner characters wins. A near tie is refused."""
    try:
        big5 = codecs.getincrementaldecoder("cp950")().decode(sample)
    except UnicodeDecodeError:
        return False
    if not re.search(r"[^\0-\x7f]{2}", big5):  # a lone one was an accent or a sign in Windows-1252
        return False
    lead = _likelihood(big5) - _likelihood(codecs.getincrementaldecoder("gb18030")("replace").decode(sample))
    if abs(lead) < _CLEAR:
        raise InputError("tables.two_encodings", file=name)
    return lead > 0


def simplified(text: str) -> str:
    return text if text.isascii() else str(_converter().convert(text))


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _likelihood(text: str) -> float:
    states = character_model.table("emit").values()
    characters = simplified(
        "".join(one for one in sorted(set(text)) if one > "\x7f" and (one.isalpha() or not one.isprintable()))
    )
    return sum(float(max(state.get(one, _UNKNOWN) for state in states)) for one in characters)


def check_expansion(root: "yaml.Node", name: str) -> None:
    """An alias repeats a part of a YAML file, so a small file can stand for a huge one."""
    import yaml

    sizes: dict[int, int] = {}

    def size(node: "yaml.Node") -> int:
        if id(node) not in sizes:
            sizes[id(node)] = MAX_EXPANDED + 1  # for a part that holds itself
            if isinstance(node, yaml.ScalarNode):
                sizes[id(node)] = len(node.value) + 1
            else:
                pairs = isinstance(node, yaml.MappingNode)
                members = (member for pair in node.value for member in pair) if pairs else node.value
                sizes[id(node)] = min(1 + sum(map(size, members)), MAX_EXPANDED + 1)
        return sizes[id(node)]

    if size(root) > MAX_EXPANDED:
        raise InputError("tables.expands_too_large", file=name, limit=MAX_EXPANDED)
