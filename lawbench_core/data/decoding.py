"""A user's file as bytes within its limits, and as text in whichever encoding it was saved."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lawbench_core.errors import InputError, excerpt

if TYPE_CHECKING:
    import yaml

MAX_EXPANDED = 10_000_000  # characters of a YAML file with its aliases written out
MAX_FILE_BYTES = 100_000_000

# What editors save. Only spreadsheets still write Windows-1252, and a few Chinese words can pass for it.
EDITORS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs")
ENCODINGS = (*EDITORS, "cp1252")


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


def decode(content: bytes, name: str, encoding: str = "", among: Sequence[str] = ENCODINGS) -> str:
    return decoded(content, name, encoding, among)[0]


def decoded(
    content: bytes, name: str, encoding: str = "", among: Sequence[str] = ENCODINGS
) -> tuple[str, str]:
    """The text and its encoding: the one that is named, or else the likeliest of `among`."""
    import chardet

    encoding = encoding or str(
        chardet.detect(
            content,
            include_encodings=among,
            no_match_encoding="utf-8",
            compat_names=False,
            max_bytes=len(content) or 1,
        )["encoding"]
        or "utf-8"
    )
    try:
        return content.decode(encoding).lstrip("\ufeff"), encoding
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError("tables.undecodable", file=name, line=line) from error
    except (LookupError, ValueError) as error:
        raise InputError(
            "tables.unknown_encoding", encoding=excerpt(encoding), known=", ".join(ENCODINGS)
        ) from error


def comparable(text: str) -> str:
    """Letter case, full-width forms, spaces and invisible characters make no difference."""
    folded = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return (
        folded
        if folded.isprintable()
        else "".join(c for c in folded if unicodedata.category(c) not in {"Cf", "Cc"})
    )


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
