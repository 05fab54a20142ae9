"""The text of PDF, docx and text documents, page by page. Each file's text is extracted once."""

import hashlib
import json
import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from lawbench_core import settings
from lawbench_core.data import decoding
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Document

CACHE_VERSION = 1
MAX_DOCUMENT_BYTES = 50_000_000
MAX_CHARACTERS = 5_000_000
PAGE_BREAK = "\f"

_extracting: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def text_of(document: Document) -> str:
    """The whole text, with a form feed between pages."""
    if not document.path:
        return document.text
    path = Path(document.path)
    try:
        status = path.stat()
    except OSError as error:
        raise InputError("data.unreadable", file=excerpt(path.name, 200), cause=error.strerror) from error
    return _text_at(path, status.st_mtime_ns, status.st_size)


def pages_of(document: Document) -> list[str]:
    return text_of(document).split(PAGE_BREAK)


def is_scan(pages: Sequence[str]) -> bool:
    """Whether most pages have no text. Every other page may be the blank back of a sheet."""
    return 2 * sum(not page.strip() for page in pages) > len(pages)


def is_pdf(content: bytes) -> bool:
    return re.search(rb"(?m)^(\xef\xbb\xbf)?\s*%PDF-\d", content[:1024]) is not None


def extract(content: bytes, name: str) -> str:
    """What kind of file it is follows from its content. An InputError names the file and the cause."""
    name = excerpt(name, 200)
    decoding.check_size(len(content), name, MAX_DOCUMENT_BYTES)
    if not is_pdf(content) and not content.startswith(b"PK\x03\x04"):
        return _plain_text(content, name)
    digest = hashlib.sha256(content).hexdigest()
    cache = settings.home() / "documents" / f"text-v{CACHE_VERSION}" / f"{digest}.json"
    with _extracting[digest]:
        with suppress(OSError, ValueError):
            if isinstance(stored := json.loads(cache.read_bytes()), str):
                return stored
        text = _extracted(content, name)
        with suppress(OSError):
            write_atomically(cache, json.dumps(text).encode("ascii"))
        return text


def keep_original(content: bytes) -> str:
    """Keep a PDF under its checksum, so that pages with no text can still be shown."""
    digest = hashlib.sha256(content).hexdigest()
    write_atomically(_original_path(digest), content)
    return digest


def find_original(digest: str) -> Path | None:
    if re.fullmatch("[0-9a-f]{64}", digest) and (path := _original_path(digest)).is_file():
        return path
    return None


def _original_path(digest: str) -> Path:
    return settings.home() / "documents" / "originals" / f"{digest}.pdf"


@lru_cache(maxsize=16)
def _text_at(path: Path, changed: int, size: int) -> str:
    return extract(decoding.read_bytes(path, MAX_DOCUMENT_BYTES), path.name)


def _extracted(content: bytes, name: str) -> str:
    from lawbench_core.data import docx_pages, pdf_pages

    pages, length = [], 0
    for page in (pdf_pages if is_pdf(content) else docx_pages).read(content, name):
        pages.append(page.replace(PAGE_BREAK, "\n").strip())
        _check_length(length := length + len(page), name)
    if not is_pdf(content) and not any(pages):
        raise InputError("documents.empty", file=name)
    return PAGE_BREAK.join(pages)


def _plain_text(content: bytes, name: str) -> str:
    suffix = name.rpartition(".")[2].lower()
    if content.startswith(b"\xd0\xcf\x11\xe0"):  # the container of .doc, and of a .docx with a password
        locked = "EncryptedPackage".encode("utf-16-le") in content
        raise InputError("documents.encrypted" if locked else "documents.unsupported", file=name)
    if not content.strip():
        raise InputError("documents.empty", file=name)
    if suffix in ("pdf", "docx"):
        raise InputError("documents.damaged", file=name)
    if content.startswith((b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")):
        raise InputError("documents.unsupported", file=name)
    text = decoding.decode(content, name).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\0" in text:
        raise InputError("documents.unsupported", file=name)
    _check_length(len(text), name)
    if not text.strip():
        raise InputError("documents.empty", file=name)
    return text.rstrip()


def _check_length(length: int, name: str) -> None:
    if length > MAX_CHARACTERS:
        raise InputError("documents.too_long", file=name, limit=MAX_CHARACTERS)
