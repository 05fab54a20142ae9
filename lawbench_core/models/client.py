"""Calls to an OpenAI-compatible endpoint. A client's call is one attempt; `retries` allows more.

The SDK sends the request. The body is read here, since the SDK neither checks nor bounds it.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Self, TypeVar

from lawbench_core import settings
from lawbench_core.data.proxies import prepare_proxies
from lawbench_core.data.retries import Retries
from lawbench_core.models.endpoint import Endpoint
from lawbench_core.models.failures import Kind, ModelError, failure, from_response
from lawbench_core.models.parameters import adapt, changes, limit_may_not_fit, without_limit
from lawbench_core.models.replies import Reply, ReplyReader, estimate_tokens
from lawbench_core.schema import Message

if TYPE_CHECKING:
    import ssl

    import httpx2

DEADLINE = 600.0  # seconds for a whole call, which may reason for minutes
_CONNECT_TIMEOUT = 10.0
_WATCHED_WAIT = 4.0  # seconds of one wait, while a person watches
_MAX_ERROR = 2**16  # bytes
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}

T = TypeVar("T")
Warn = Callable[[Message], None]


class Client:
    """Use as `async with Client(endpoint) as client`. It remembers which parameters the endpoint takes.

    `warn` hears once of each parameter that had to be dropped or changed.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        *,
        temperature: float | None = 0.0,
        max_tokens: int | None = None,
        top_p: float | None = None,
        extra_body: Mapping[str, object] | None = None,
        deadline: float = DEADLINE,
        warn: Warn = lambda text: None,
    ) -> None:
        self.endpoint = endpoint
        self.deadline = deadline
        wanted = {"temperature": temperature, "max_tokens": max_tokens, "top_p": top_p}
        given = {name: value for name, value in wanted.items() if value is not None}
        self.parameters: Mapping[str, object] = {**given, **(extra_body or {})}
        self._wanted, self._warn = self.parameters, warn
        self._warned: list[Message] = []
        self._takes_seed = True

    async def __aenter__(self) -> Self:
        prepare_proxies(ModelError)
        # The first time, this takes a second, in which others are served.
        certificates = await asyncio.to_thread(_prepare)
        import httpx2
        import openai

        self._sdk = openai.AsyncOpenAI(
            base_url=self.endpoint.base_url,
            api_key=self.endpoint.key or "none",  # without one, the SDK would send the host's
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_TIMEOUT),
            http_client=openai.DefaultAsyncHttpxClient(
                verify=certificates,
                follow_redirects=False,
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
                event_hooks={"request": [self._drop_host_headers], "response": [self._raise_for_status]},
            ),
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._sdk.close()

    async def complete(self, prompt: str, *, system: str = "", seed: int | None = None) -> Reply:
        """The whole reply. A refusal or a cut-off reply is a reply, and its `finish` says so."""
        [reply] = [one async for one in self._call(prompt, system, seed, streaming=False)]
        return reply

    def stream(self, prompt: str, *, system: str = "") -> AsyncGenerator[Reply, None]:
        """The reply so far, each time that it grows. Only the last one has a `finish`."""
        return self._call(prompt, system, None, streaming=True)

    async def _call(
        self, prompt: str, system: str, seed: int | None, *, streaming: bool
    ) -> AsyncGenerator[Reply, None]:
        due = asyncio.get_running_loop().time() + self.deadline
        messages = [
            {"role": role, "content": text.encode("utf-8", "replace").decode("utf-8")}
            for role, text in (("system", system), ("user", prompt))
            if text or role == "user"
        ]
        try:
            response, sent = await self._by(due, self._open(messages, seed, streaming), "unreachable")
            reader = ReplyReader(self.endpoint, estimate_tokens(system + prompt), sent)
            try:
                chunks = response.aiter_bytes()
                while not reader.done and (data := await self._by(due, anext(chunks, b""), "broken_off")):
                    if reader.feed(data) and streaming:
                        yield reader.so_far()
            finally:
                await response.aclose()
            reply = reader.end()
        except ModelError as error:
            if error.kind != "refused":
                raise
            reply = Reply(finish="refused", sent=self.parameters, reason=error.detail)
        yield reply

    async def _open(
        self, messages: list[dict[str, str]], seed: int | None, streaming: bool
    ) -> tuple["httpx2.Response", Mapping[str, object]]:
        import httpx2

        seeded = {} if seed is None or not self._takes_seed else {"seed": seed}
        parameters = {**seeded, **self.parameters}
        if streaming:
            parameters |= {"stream": True, "stream_options": {"include_usage": True}}
        tried, limited = [], True
        while True:
            asked = parameters if limited else without_limit(parameters)
            tried.append(asked)
            body = {"model": self.endpoint.model, "messages": messages, **asked}
            try:
                response = await self._sdk.post(
                    "/chat/completions", body=body, cast_to=httpx2.Response, stream=True
                )
                break
            except Exception as raised:
                error = raised.__cause__ if isinstance(raised.__cause__, ModelError) else raised
                if not isinstance(error, ModelError):
                    raise
                adapted = adapt(parameters, error)
                # Where a limit does not fit, the endpoint's own is the lower one, so costs stay bounded.
                limited = limited and not (adapted == parameters and limit_may_not_fit(error))
                parameters = adapted
                if (parameters if limited else without_limit(parameters)) in tried:
                    raise error from None
        taken = {k: v for k, v in parameters.items() if not (streaming and k.startswith("stream"))}
        sent = taken if limited else without_limit(taken)
        if len(tried) > 1:
            # With the limit, which may fit beside a shorter prompt; without a seed that is this call's own.
            self.parameters = {k: v for k, v in taken.items() if k != "seed" or k in self._wanted}
            self._takes_seed = self._takes_seed and seeded.keys() <= taken.keys()
            for change in changes({**seeded, **self._wanted}, sent):
                if change not in self._warned:
                    self._warned.append(change)
                    self._warn(change)
        return response, sent

    async def _by(self, due: float, step: Awaitable[T], lost: Kind) -> T:
        """One step of a call. The SDK's own timeout is per read, so a trickling reply would never end."""
        import httpx2
        import openai
        from socksio import SOCKSError

        try:
            async with asyncio.timeout_at(due):
                return await step
        except TimeoutError:
            raise failure("timeout", seconds=f"{self.deadline:g}") from None
        except httpx2.DecodingError:
            raise failure("malformed") from None
        except (
            openai.APIConnectionError,
            httpx2.HTTPError,
            httpx2.InvalidURL,
            SOCKSError,
            OSError,
            UnicodeError,
        ) as error:
            hung_up = isinstance(error.__cause__, httpx2.RemoteProtocolError | httpx2.ReadError)
            raise failure("broken_off" if hung_up else lost) from None

    async def _drop_host_headers(self, request: "httpx2.Request") -> None:
        """The SDK adds the host's organisation, project and custom headers to calls to any address."""
        if self.endpoint.key and self.endpoint.key == settings.api_key():
            return
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        if self.endpoint.key:
            request.headers["authorization"] = f"Bearer {self.endpoint.key}"

    async def _raise_for_status(self, response: "httpx2.Response") -> None:
        if response.is_success:
            return
        body = b""
        async for data in response.aiter_bytes():
            body += data
            if len(body) > _MAX_ERROR:
                break
        text = body[:_MAX_ERROR].decode("utf-8", "replace")
        raise from_response(self.endpoint, response.status_code, text, response.headers)


@cache
def _prepare() -> "ssl.SSLContext":
    """Load the SDK and the trusted certificates, which would otherwise be read again for each client."""
    import httpx2

    import_module("openai")
    return httpx2.create_ssl_context()


async def stream(
    endpoint: Endpoint,
    prompt: str,
    *,
    system: str = "",
    max_tokens: int | None = None,
    deadline: float = DEADLINE,
    warn: Warn = lambda text: None,
) -> AsyncGenerator[Reply, None]:
    """One streamed call for a person to watch: it ends with an answer, or with a ModelError.

    Only a call that was turned away is repeated, since any other may have been paid for.
    Cancel the task or close the generator to hang up.
    """
    retries = Retries(_WATCHED_WAIT)
    async with Client(endpoint, max_tokens=max_tokens, deadline=deadline, warn=warn) as client:
        while True:
            shown = False
            try:
                async with aclosing(client.stream(prompt, system=system)) as replies:
                    async for reply in replies:
                        yield _watchable(reply)
                        shown = True
                return
            except ModelError as error:
                if shown or not error.is_throttle or (wait := retries.wait_after(error)) is None:
                    raise
            await asyncio.sleep(wait)


def _watchable(reply: Reply) -> Reply:
    if reply.finish == "refused":
        raise failure("refused", detail=reply.reason)
    if reply.finish and not reply.answer.strip():
        if reply.finish == "unknown":
            raise failure("ended_early", detail=reply.reason)
        raise failure("only_reasoning" if reply.finish == "length" else "empty")
    return reply
