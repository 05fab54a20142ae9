"""Serves the events that answer once. Gradio would build a session for each call, at thrice its own cost.

They keep the address and the form of Gradio's `run`, like the API beside them.
"""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Body
from pydantic import FailFast
from starlette.requests import Request
from starlette.responses import JSONResponse

from lawbench_core.ui.playground import events

router = APIRouter()

# Their own, since one may wait for a download or a judge while the other pages need theirs.
_threads = CapacityLimiter(256)

# Without FailFast, each wrong value of a long list gets an error of its own: 3 s for a megabyte.
_Data = Annotated[list[str | None], FailFast(), Body(embed=True)]


def _serve(handler: Callable[..., str]) -> None:
    wanted = signature(handler).parameters

    @router.post(f"/gradio_api/run/playground_{handler.__name__}")
    async def reply(request: Request, data: _Data) -> JSONResponse:
        sent, answer, *_ = *data, None, None
        given = {"sent": sent, "answer": answer, "request": request}
        call = partial(handler, **{name: given[name] for name in wanted})
        return JSONResponse({"data": [await to_thread.run_sync(call, limiter=_threads)]})


for _handler in events.REPLIES:
    _serve(_handler)
