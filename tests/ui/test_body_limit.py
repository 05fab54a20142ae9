"""What becomes of a body that is still arriving when its response has been sent."""

import asyncio
import json

import pytest
from sse_starlette.sse import AppStatus, EventSourceResponse
from starlette.responses import Response

from lawbench_core.env import body_limit
from lawbench_core.ui import middleware
from lawbench_core.ui.listening import Listening

PIECE = bytes(2**20)


def exchange(headers, pieces):
    """The events, in order. A client with no more pieces falls silent."""
    events, pieces = [], iter(pieces)

    async def receive():
        more = next(pieces, None)
        if more is None:
            await asyncio.Event().wait()
        events.append({"type": "read"})
        return {"type": "http.request", "body": PIECE, "more_body": more}

    async def send(event):
        events.append(event)

    encoded = [(name.encode(), str(value).encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": "POST", "path": "/", "query_string": b"", "headers": encoded}
    app = middleware.Surroundings(middleware.BodyLimit(Response(status_code=404), {}), Listening(), [])
    asyncio.run(app(scope, receive, send))
    return events


def test_the_refusal_goes_out_first_and_ends_after_the_body():
    start, body, *reads, end = exchange({"content-length": 3 * len(PIECE)}, [True, True, False])
    assert start["status"] == 413 and "1 MB" in json.loads(body["body"])["error"]
    assert (body["more_body"], len(reads), end) == (True, 3, {"type": "http.response.body"})


@pytest.mark.parametrize("headers", [{"content-length": "9" * 5000}, {"transfer-encoding": "chunked"}])
def test_a_body_without_end_is_not_read_without_end(headers):
    start, _, *reads, end = exchange(headers, [True] * 1000)
    assert (b"connection", b"close") in start["headers"]
    assert len(reads) < 130 and not end.get("more_body")


def test_a_body_that_never_comes_is_not_awaited_for_ever(monkeypatch):
    monkeypatch.setattr(body_limit, "_SILENCE_SECONDS", 0.01)
    assert exchange({"content-length": 2_000_000}, [])[-1] == {"type": "http.response.body"}


def test_a_request_without_a_body_is_left_alone():
    start, body = exchange({}, [])
    assert b"connection" not in dict(start["headers"]) and not body.get("more_body")


@pytest.mark.parametrize("turns", range(12))
def test_an_event_stream_is_ended_at_whichever_turn_of_the_loop_the_body_comes(turns, monkeypatch):
    monkeypatch.setattr(AppStatus, "should_exit_event", None, raising=False)  # older versions keep one loop's
    events = []

    async def stream():
        yield "done"

    async def send(event):
        events.append(event)

    async def serve():
        arriving = asyncio.Queue()
        scope = {"type": "http", "method": "POST", "path": "/", "headers": [(b"content-length", b"2")]}
        app = middleware.Surroundings(
            middleware.BodyLimit(EventSourceResponse(stream()), {}), Listening(), []
        )
        serving = asyncio.create_task(app(scope, arriving.get, send))
        for _ in range(turns):
            await asyncio.sleep(0)
        arriving.put_nowait({"type": "http.request", "body": b"{}"})
        await serving

    asyncio.run(serve())
    assert [bool(event.get("more_body")) for event in events[1:]].count(False) == 1
    assert not events[-1].get("more_body")
