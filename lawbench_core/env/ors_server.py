"""The ORS server. It reaches into ors-sdk's session tables, which is why that library is pinned."""

import asyncio
import heapq
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import ors
from fastapi import Depends
from fastapi.routing import APIRoute
from ors import _reconnect
from ors.server import extract_sid
from ors.types import CreateSession, GetTask, GetTaskRange
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from lawbench_core import scoring
from lawbench_core.env import serving
from lawbench_core.env.body_limit import LimitedBody
from lawbench_core.env.ors_environment import LawBench, OpenBook, as_http
from lawbench_core.env.remote import Workers
from lawbench_core.env.splits import Splits, task_spec
from lawbench_core.errors import InputError, excerpt
from lawbench_core.wording import say

MAX_BODY_BYTES = 20 * scoring.MAX_ANSWER_LENGTH  # JSON takes up to 12 bytes for a character
RESULT_SECONDS = 10  # for a client whose connection broke to fetch its result; the SDK keeps each for 60
_EACH_EPISODE = (
    "/create_session",
    "/create",
    "/ping",
    "/{env_name}/prompt",
    "/{env_name}/call",
    "/delete",
    "/delete_session",
)


@dataclass
class _BodyLimit:
    """Refuses a declared length before the SDK sees it, which would log the refusal as two crashes."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        cause = say("ui.problem.too_large", limit=f"{MAX_BODY_BYTES / 1e6:g}")
        body = LimitedBody(scope, receive, send, MAX_BODY_BYTES, cause)
        app = JSONResponse({"detail": cause}, 413) if body.declared > MAX_BODY_BYTES else self.app
        await body.serve(app)


class Server(ors.Server):
    def __init__(self, splits: Splits, max_open: int, book: str | None = None) -> None:
        self._splits, self._max_open, self._workers = splits, max_open, Workers()
        own = {"splits": splits, "workers": self._workers, "book": book}
        self._environment = type("LawBench", (OpenBook if book else LawBench,), own)
        super().__init__([self._environment], return_errors="none")
        # There is nothing to set up, so all episodes share one event and one task that say so.
        self._is_ready = asyncio.Event()
        self._is_ready.set()
        self._set_up: asyncio.Task[Any] | None = None
        ours: dict[str, Callable[..., Any]] = {
            "/create": self._create,
            "/{env_name}/task": self._task,
            "/{env_name}/task_range": self._task_range,
        }
        routes = self.app.router.routes
        routes[:] = [route for route in routes if isinstance(route, APIRoute) and route.path not in ours]
        for path, handler in ours.items():
            self.app.post(path, response_model=None)(handler)
        routes.sort(key=lambda route: getattr(route, "path", "") not in _EACH_EPISODE)  # matched in order
        self.app.add_middleware(_BodyLimit)

    async def _create(
        self, asked: CreateSession, sid: Annotated[str, Depends(extract_sid)]
    ) -> dict[str, str]:
        """Unlike the SDK's, this refuses an invented task at once, and keeps a bounded number of episodes."""
        with as_http():
            _check_name(asked.env_name)
            if asked.split is not None and asked.index is not None:
                example = await self._splits.at(asked.split, asked.index)
            else:
                example = await self._splits.named(asked.task_spec or {})
            if sid in self._active_envs:
                raise InputError("env.ors.session_taken")
        self._make_room()
        self._set_up = self._set_up or asyncio.create_task(asyncio.sleep(0))
        self._active_envs[sid], self._last_ping[sid] = self._environment(example), time.monotonic()
        self._ready[sid], self._setup_tasks[sid] = self._is_ready, self._set_up
        return {"sid": sid}

    # The openreward client needs `env_name` in these two replies, and the SDK leaves it out.
    async def _task(self, env_name: str, asked: GetTask) -> dict[str, object]:
        with as_http():
            _check_name(env_name)
            return {"env_name": env_name, "task": task_spec(await self._splits.at(asked.split, asked.index))}

    async def _task_range(self, env_name: str, asked: GetTaskRange) -> dict[str, object]:
        with as_http():
            _check_name(env_name)
            examples = (await self._splits.examples(asked.split))[asked.start : asked.stop]
        return {"env_name": env_name, "tasks": [task_spec(example) for example in examples]}

    def _make_room(self) -> None:
        """Drops the episodes that have been silent longest: a few at once, as finding them takes a pass."""
        if len(self._active_envs) < self._max_open:
            return
        count = 1 + self._max_open // 50
        for sid in heapq.nsmallest(count, self._active_envs, key=lambda sid: self._last_ping.get(sid, 0.0)):
            for table in (self._active_envs, self._last_ping, self._ready, self._setup_tasks):
                table.pop(sid, None)

    def serve(self, bound: socket.socket, greeting: str) -> None:
        _reconnect.LINGER_SECONDS = RESULT_SECONDS
        try:
            serving.serve(self.app, bound, greeting, timeout_keep_alive=60)
        finally:
            self._workers.close()


def _check_name(name: str | None) -> None:
    if name is not None and name.lower() != LawBench.name():
        raise InputError("env.ors.unknown_environment", name=excerpt(name))
