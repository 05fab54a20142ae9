"""The statute book's page: one field takes a citation, a charge, a law's name or words."""

import datetime
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from lawbench_core.errors import DataUnavailable, LawBenchError
from lawbench_core.schema import Message
from lawbench_core.ui.jobs import Jobs
from lawbench_core.ui.shell import NavEntry, render, url

# The book is imported by the first visit, and not when the app starts.
if TYPE_CHECKING:
    from lawbench_core.law import Article

NAV = NavEntry("/law", "law.nav", 15)
RESULTS = 10
PATIENCE_SECONDS = 3.0

router = APIRouter()
_indexing = Jobs[None]()


@dataclass(frozen=True)
class _Found:
    kind: str = ""  # cited, law, searched or waiting
    articles: tuple["Article", ...] = ()
    problem: Message | None = None


@router.get("/law")
def page(request: Request, q: str = "", on: str = "") -> HTMLResponse:
    return show(request, "law/page.html", q, on, link=partial(url, request))


def show(request: Request, template: str, q: str, on: str, **context: Any) -> HTMLResponse:
    """`link` makes the page's own links, so that a class can keep them within a participant's pages."""
    from lawbench_core.law import book, titles

    try:
        found, status = _find(q, on or None) if q.strip() else _Found(), 200
    except LawBenchError as error:
        found, status = _Found(problem=error.message), 503 if isinstance(error, DataUnavailable) else 400
    age = datetime.date.today() - datetime.date.fromisoformat(titles.BOOK_DATE)
    return render(
        request,
        template,
        status_code=status,
        query=q,
        on=on,
        found=found,
        versions_of=book.versions,
        book_date=titles.BOOK_DATE,
        months_old=int(age.days / 30.44),
        **context,
    )


def _find(query: str, on: str | None) -> _Found:
    from lawbench_core.law import lookup, titles

    if law := titles.named(query):
        return _Found("law", tuple(lookup.version_of(law, on and lookup.parse_date(on)).articles.values()))
    try:
        return _Found("cited", tuple(lookup.show(query, on)))
    except lookup.NotACitation:
        from lawbench_core.law import index, retrieval

        if not index.path().is_file() and not _indexed_in_time():
            return _Found("waiting")
        return _Found("searched", tuple(retrieval.search(query, RESULTS)))


def _indexed_in_time() -> bool:
    """The first search fetches the whole book, which goes on while the visitor is told so."""
    from lawbench_core.law import index

    job = _indexing.start(index.path(), lambda progress: index.prepare())
    if job.wait(PATIENCE_SECONDS) and job.failure:
        raise DataUnavailable(job.failure.key, **job.failure.values)
    return job.finished
