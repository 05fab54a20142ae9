"""The participant's pages, under /s/. They set no cookie: the token in the address is the only credential."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial

from fastapi import APIRouter, FastAPI, Request, Response

from lawbench_core import workers
from lawbench_core.store import location, snapshots
from lawbench_core.ui import posted

router = APIRouter()

# A few threads serve a class faster than one each, so none of them may wait for a worker.
# SQLite takes one writer at a time, and further ones would only compete with it for the interpreter.
_hurried = partial(ThreadPoolExecutor, initializer=workers.hurried.set, initargs=(True,))
_writers = _hurried(1 if location.url().startswith("sqlite") else 4, "participant-writes")
_readers = _hurried(2, "participant-reads")
_waiters = ThreadPoolExecutor(workers.MAX_QUEUED, "participant-waits")
_book_readers = ThreadPoolExecutor(4, "participant-book")  # a look-up may wait for a download


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    with snapshots.keeping():
        yield


@router.api_route("/s/{path:path}", methods=["GET", "HEAD", "POST"])
async def participate(request: Request, path: str) -> Response:
    is_post = request.method == "POST"
    fields = await posted.fields(request) if is_post else dict(request.query_params)
    pool = _writers if is_post and not path.endswith("/retry") else _readers
    pool = _book_readers if path.rstrip("/").endswith("/book") else pool
    loop = asyncio.get_running_loop()
    try:
        return await loop.run_in_executor(pool, _serve, request, path, fields)
    except workers.WouldWait:  # every request here may be sent twice
        return await loop.run_in_executor(_waiters, _serve, request, path, fields)


def _serve(request: Request, path: str, fields: Mapping[str, str]) -> Response:
    from lawbench_core.ui.pages.participant import routes  # with SQLAlchemy, which start-up can do without

    workers.visitor.set("/".join(path.split("/")[:2]))  # the person, since a class may share one address
    return routes.serve(request, path, fields)
