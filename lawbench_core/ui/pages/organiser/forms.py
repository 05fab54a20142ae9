"""Read the organiser's forms, and cut long lists into pages."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Any, Generic, TypeVar

from starlette.datastructures import FormData, UploadFile

from lawbench_core.errors import InputError, LawBenchError, excerpt

T = TypeVar("T")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    @property
    def kept(self) -> str:
        """A browser forgets a chosen file, so the preview's form carries it."""
        return base64.b64encode(self.content).decode()


@dataclass(frozen=True)
class Page(Generic[T]):
    rows: Sequence[T]
    number: int
    count: int
    total: int


def page_of(rows: Sequence[T], number: int, size: int) -> Page[T]:
    count = max(1, -(-len(rows) // size))
    number = min(max(number, 1), count)
    return Page(rows[(number - 1) * size : number * size], number, count, len(rows))


def text(form: FormData, name: str) -> str:
    value = form.get(name)
    return value.replace("\r\n", "\n").replace("\0", "").strip() if isinstance(value, str) else ""


def texts(form: FormData, name: str) -> list[str]:
    return list(dict.fromkeys(value for value in form.getlist(name) if isinstance(value, str) and value))


def upload(form: FormData) -> Upload | None:
    """The file just chosen, or else the one that the form carries."""
    file = form.get("file")
    if isinstance(file, UploadFile) and file.filename:
        return Upload(file.filename, file.file.read())
    try:
        kept = base64.b64decode(text(form, "kept"))
    except ValueError:
        return None
    return Upload(text(form, "kept_name"), kept) if kept else None


def deadline(form: FormData) -> datetime | None:
    """`offset` is the browser's distance from UTC on that day, in minutes. With no script it is 0."""
    typed = text(form, "deadline")
    try:
        moment = datetime.fromisoformat(typed) if typed else None
        zone = timezone(timedelta(minutes=int(text(form, "offset") or 0)))
    except (ValueError, OverflowError):
        raise InputError("organiser.form.bad_deadline", typed=excerpt(typed)) from None
    return moment and moment.replace(tzinfo=moment.tzinfo or zone)


def failed(error: LawBenchError) -> dict[str, Any]:
    """What `show` needs to give a form back with its error."""
    return {"error": error.message, "status_code": getattr(error, "http_status", 400)}
