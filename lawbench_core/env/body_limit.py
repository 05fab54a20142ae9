"""The limit on a request's body, which the web app and the ORS server share."""

import asyncio
from contextlib import suppress

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_DISCARDED_BYTES = 128 * 2**20  # past the limit; twice what the manual's nginx lets through
_SILENCE_SECONDS = 5.0


class LimitedBody:
    """Counts a request's body, and does not end the response while the body is still arriving.

    A socket that is closed with unread data is reset, and a proxy that is still sending then answers 502
    in place of our response. So the response goes out at once, and the rest of the body is thrown away,
    within bounds, before the server may close.
    """

    def __init__(self, scope: Scope, receive: Receive, send: Send, limit: int, cause: object) -> None:
        headers = Headers(scope=scope)
        length = headers.get("content-length", "")
        self.declared = int(length[:20]) if length.isdecimal() else 0
        self._chunked = "transfer-encoding" in headers
        self._unread = self._chunked or self.declared > 0
        self._scope, self._receive, self._send, self._limit, self._cause = scope, receive, send, limit, cause
        self._received = 0
        self._end_is_held = False

    async def serve(self, app: ASGIApp) -> None:
        """The wait comes after the app, since an event stream cancels a send that takes time."""
        try:
            await app(self._scope, self._counted, self._holding)
        finally:
            if self._end_is_held:
                await self._discard_rest()
                await self._send({"type": "http.response.body"})

    async def _counted(self) -> Message:
        event = await self._next()
        if self._received > self._limit:
            raise HTTPException(413, self._cause)  # the one kind that FastAPI lets through here
        return event

    async def _holding(self, event: Message) -> None:
        if self._unread and event["type"] == "http.response.start":
            if self._chunked or self.declared > self._limit:
                MutableHeaders(scope=event)["Connection"] = "close"  # or the server would read on for ever
        elif self._unread and event["type"] == "http.response.body" and not event.get("more_body"):
            event, self._end_is_held = {**event, "more_body": True}, True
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
