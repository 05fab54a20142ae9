"""The text of PDF, docx and text documents, page by page. Each file's text is extracted once."""

import hashlib
import json
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from lawbench_core import settings
from lawbench_core.data import decoding, ocr
from lawbench_core.data.atomic import write_atomically
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Document, Progress
from lawbench_core.wording import say

CACHE_VERSION = 2
MAX_DOCUMENT_BYTES = 50_000_000
MAX_CHARACTERS = 5_000_000
PAGE_BREAK = "\f"
# The first line of a page that was read from a picture. As part of the text, it goes wherever that does.
RECOGNISED = "[Recognised from a scan; may have errors. 扫描识别，可能有误。]"

_TEXT_FOLDER, _RECOGNISED_FOLDER = f"text-v{CACHE_VERSION}", f"recognised-v{ocr.VERSION}"
_recognising = threading.Lock()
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


def is_recognised(page: str) -> bool:
    return page.startswith(RECOGNISED)


def is_pdf(content: bytes) -> bool:
    return re.search(rb"(?m)^(\xef\xbb\xbf)?\s*%PDF-\d", content[:1024]) is not None


def extract(content: bytes, name: str) -> str:
    """What kind of file it is follows from its content. An InputError names the file and the cause."""
    name = excerpt(name, 200)
    decoding.check_size(len(content), name, MAX_DOCUMENT_BYTES)
    if not is_pdf(content) and not content.startswith(b"PK\x03\x04"):
        return _plain_text(content, name)
    digest = hashlib.sha256(content).hexdigest()
    with _extracting[digest]:
        if (text := _cached(_RECOGNISED_FOLDER, digest) or _cached(_TEXT_FOLDER, digest)) is None:
            _keep(_TEXT_FOLDER, digest, text := _extracted(content, name))
        return text


def recognise(content: bytes, name: str, progress: Progress | None = None) -> str:
    """Like `extract`, but pages without text are read from their pictures if the extra `ocr` is here.

    That takes seconds a page, once; after it `extract` has the text too.
    """
    from lawbench_core.data import pdf_pages

    if not is_pdf(content):
        return extract(content, name)
    digest = hashlib.sha256(content).hexdigest()
    with _recognising:
        pages = extract(content, name).split(PAGE_BREAK)
        blank = [number for number, page in enumerate(pages) if not page.strip()]
        if blank and ocr.available() and _cached(_RECOGNISED_FOLDER, digest) is None:
            report = progress or _announce
            for done, number in enumerate(blank):
                report(name, done, len(blank))
                read = ocr.read(pdf_pages.image(content, name, number + 1, ocr.SIDE))
                pages[number] = read and f"{RECOGNISED}\n{read}"
            report(name, len(blank), len(blank))
            _keep(_RECOGNISED_FOLDER, digest, PAGE_BREAK.join(pages))
            _text_at.cache_clear()
    return PAGE_BREAK.join(pages)


def read_pages(document: Document, progress: Progress | None = None) -> list[str]:
    """Like `pages_of`, but a scan on this machine is recognised first."""
    pages = pages_of(document)
    if not (document.path and is_scan(pages)):
        return pages
    content = decoding.read_bytes(Path(document.path), MAX_DOCUMENT_BYTES)
    return recognise(content, document.name, progress).split(PAGE_BREAK)


def _cached(folder: str, digest: str) -> str | None:
    with suppress(OSError, ValueError):
        stored = json.loads((settings.home() / "documents" / folder / f"{digest}.json").read_bytes())
        return stored if isinstance(stored, str) else None
    return None


def _keep(folder: str, digest: str, text: str) -> None:
    with suppress(OSError):
        write_atomically(settings.home() / "documents" / folder / f"{digest}.json", json.dumps(text).encode())


def _announce(name: str, done: int, total: int) -> None:
    """Progress for callers that bring none, so that a script does not seem to hang."""
    if done < total:
        print(
            say("documents.recognising", file=excerpt(name, 200), page=done + 1, pages=total), file=sys.stderr
        )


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
