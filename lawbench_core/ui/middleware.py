"""What every request passes: the proxy's path, the limit on its body, and the memory of static files."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lawbench_core.ui.listening import SCOPE_KEY, Listening
from lawbench_core.ui.problems import problem
from lawbench_core.ui.shell import NAV_KEY, NavEntry, route_path
from lawbench_core.wording import message

MAX_BODY_BYTES = 1_000_000
MAX_CACHED_BYTES = 50_000_000
_DISCARDED_BYTES = 128 * 2**20  # past the limit; twice what the manual's nginx lets through
_SILENCE_SECONDS = 5.0


@dataclass
class Surroundings:
    """Tells each request where the server listens. A proxy may strip its path or leave it on."""

    app: ASGIApp
    listening: Listening
    nav: Sequence[NavEntry]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            prefix = self.listening.prefix
            scope.update({SCOPE_KEY: self.listening, NAV_KEY: self.nav, "root_path": prefix})
            if not scope["path"].startswith(f"{prefix}/"):
                scope["path"] = f"{prefix}/" if scope["path"] == prefix else prefix + scope["path"]

        async def send_guarded(event: Message) -> None:
            if event["type"] == "http.response.start":
                headers = MutableHeaders(scope=event)
                headers.setdefault("X-Content-Type-Options", "nosniff")
                headers.setdefault("Referrer-Policy", "same-origin")
            await send(event)

        await self.app(scope, receive, send_guarded)


@dataclass
class BodyLimit:
    app: ASGIApp
    raised: Mapping[str, int]  # by the start of the path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path = route_path(scope)
        start = max((start for start in self.raised if path.startswith(start)), key=len, default=None)
        limit = MAX_BODY_BYTES if start is None else self.raised[start]
        cause = message("ui.problem.too_large", limit=f"{limit / 1_000_000:g}")
        exchange = _Exchange(Headers(scope=scope), receive, send, limit, _TooLarge(413, cause))
        app = problem(Request(scope), 413, cause) if exchange.declared > limit else self.app
        await app(scope, exchange.receive, exchange.send)


class _Exchange:
    """Counts a request's body, and does not end the response while the body is still arriving.

    A socket that is closed with unread data is reset, and a proxy that is still sending then answers 502
    in place of our response. So the response goes out at once, and the rest of the body is thrown away,
    within bounds, before the server may close.
    """

    def __init__(
        self, headers: Headers, receive: Receive, send: Send, limit: int, refusal: Exception
    ) -> None:
        length = headers.get("content-length", "")
        self.declared = int(length[:20]) if length.isdecimal() else 0
        self._chunked = "transfer-encoding" in headers
        self._unread = self._chunked or self.declared > 0
        self._receive, self._send, self._limit, self._refusal = receive, send, limit, refusal
        self._received = 0

    async def receive(self) -> Message:
        event = await self._next()
        if self._received > self._limit:
            raise self._refusal
        return event

    async def send(self, event: Message) -> None:
        if self._unread and event["type"] == "http.response.start":
            if self._chunked or self.declared > self._limit:
                MutableHeaders(scope=event)["Connection"] = "close"  # or the server would read on for ever
        elif self._unread and event["type"] == "http.response.body" and not event.get("more_body"):
            await self._send({**event, "more_body": True})
            await self._discard_rest()
            event = {"type": "http.response.body"}
        await self._send(event)

    async def _next(self) -> Message:
        event = await self._receive()
        self._received += len(event.get("body", b""))
        self._unread = self._unread and bool(event.get("more_body"))
        return event

    async def _discard_rest(self) -> None:
        with suppress(TimeoutError):
            while self._unread and self._received < self._limit + _DISCARDED_BYTES:
                await asyncio.wait_for(self._next(), _SILENCE_SECONDS)


class _TooLarge(HTTPException):
    """FastAPI lets only this kind of error through while it reads a body."""


@dataclass
class StaticMemory:
    """Gradio compresses each of its 65 files anew for every visitor, which a class cannot afford."""

    app: ASGIApp
    kept: dict[tuple[str, str], Response] = field(default_factory=dict)
    filling: asyncio.Lock = field(default_factory=asyncio.Lock)
    size: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = route_path(scope) if scope["type"] == "http" else ""
        if not path.startswith(("/assets/", "/static/", "/svelte/", "/site/")) or scope["method"] != "GET":
            return await self.app(scope, receive, send)
        accepted = Headers(scope=scope).get("accept-encoding", "")
        key = path, next((coding for coding in ("br", "gzip") if coding in accepted), "identity")
        response = self.kept.get(key)
        if response is None:
            async with self.filling:
                response = self.kept.get(key) or await self._fill(key, scope, receive)
        # Outer layers add to the headers, so each request gets its own.
        await Response(response.body, response.status_code, response.headers)(scope, receive, send)

    async def _fill(self, key: tuple[str, str], scope: Scope, receive: Receive) -> Response:
        path, coding = key
        response = await capture(
            self.app, {**scope, "headers": [(b"accept-encoding", coding.encode())]}, receive
        )
        if response.status_code == 200:
            # Only the names under /assets/ change with the content.
            seconds = 31_536_000 if path.startswith("/assets/") else 3600
            response.headers["Cache-Control"] = f"public, max-age={seconds}"
            if self.size + len(response.body) <= MAX_CACHED_BYTES:
                self.kept[key] = response
                self.size += len(response.body)
        return response


async def capture(app: ASGIApp, scope: Scope, receive: Receive) -> Response:
    """The whole response of an app, instead of sending it."""
    events: list[Message] = []

    async def keep(event: Message) -> None:
        events.append(event)

    await app({**scope, "extensions": {}}, receive, keep)
    headers = {
        name: value for name, value in Headers(raw=events[0]["headers"]).items() if name != "content-length"
    }
    return Response(b"".join(event.get("body", b"") for event in events[1:]), events[0]["status"], headers)
