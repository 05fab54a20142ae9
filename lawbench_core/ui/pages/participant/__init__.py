"""The participant's pages, under /s/. They set no cookie: the token in the address is the only credential."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI, Request, Response

from lawbench_core.store import location, snapshots

router = APIRouter()

# A few threads serve a class faster than one each. Answers have their own, so they never wait for scoring.
# SQLite takes one writer at a time, and further ones would only compete with it for the interpreter.
_writers = ThreadPoolExecutor(1 if location.url().startswith("sqlite") else 4, "participant-writes")
_readers = ThreadPoolExecutor(2, "participant-reads")
_book_readers = ThreadPoolExecutor(4, "participant-book")  # a look-up may wait for a download


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    with snapshots.keeping():
        yield


@router.api_route("/s/{path:path}", methods=["GET", "HEAD", "POST"])
async def participate(request: Request, path: str) -> Response:
    posted = request.method == "POST"
    sent = await request.form(max_files=0) if posted else request.query_params
    fields = {name: value.replace("\r\n", "\n") for name, value in sent.items() if isinstance(value, str)}
    pool = _writers if posted and not path.endswith("/retry") else _readers
    pool = _book_readers if path.rstrip("/").endswith("/book") else pool
    return await asyncio.get_running_loop().run_in_executor(pool, _serve, request, path, fields)


def _serve(request: Request, path: str, fields: Mapping[str, str]) -> Response:
    from lawbench_core.ui.pages.participant import routes  # with SQLAlchemy, which start-up can do without

    return routes.serve(request, path, fields)
