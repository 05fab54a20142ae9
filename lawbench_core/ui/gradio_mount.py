"""Mounts the playground on the outer app, inside the header and footer that every page has."""

import re
from dataclasses import dataclass
from importlib.util import find_spec

import gradio as gr
from fastapi import FastAPI
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from lawbench_core import settings
from lawbench_core.ui import api
from lawbench_core.ui.language import language_of
from lawbench_core.ui.listening import is_local
from lawbench_core.ui.middleware import StaticMemory, capture
from lawbench_core.ui.playground import layout, replies, views
from lawbench_core.ui.playground.event_input import link_input
from lawbench_core.ui.problems import problem
from lawbench_core.ui.shell import render, route_path

# Gradio's routes for uploads, files, proxies and monitoring serve nothing of ours, so they stay shut.
_OPEN = re.compile(
    r"/(assets/|static/|svelte/|config/?$|theme\.css$|robots\.txt$"
    r"|gradio_api/(queue/|run/|api/|call/|mcp|info|openapi\.json|heartbeat/|cancel|reset|startup-events|app_id))"
)


def mount(app: FastAPI) -> None:
    app.include_router(replies.router)
    with gr.Blocks(title="LawBench Playground", analytics_enabled=False, fill_width=True) as blocks:
        layout.build(blocks)
        api.register()
    blocks.space_id = None  # or the page loads the Space's header and fonts from other hosts
    blocks.max_threads = 256
    blocks.state_session_capacity = 256  # no event reads a session, so none need be kept
    blocks.queue(default_concurrency_limit=None, api_open=True)
    gr.mount_gradio_app(
        app,
        blocks,
        "/",
        theme=gr.themes.Base(font=["system-ui"], font_mono=["monospace"]),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        show_error=False,
        ssr_mode=False,
        pwa=False,
        max_file_size=1,
        blocked_paths=[str(settings.home())],
        mcp_server=find_spec("mcp") is not None,
    )
    route = app.routes[-1]
    assert isinstance(route, Mount)
    route.app = _Gate(StaticMemory(route.app))


@dataclass
class _Gate:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        path, request = route_path(scope), Request(scope)
        if _OPEN.match(path):
            return await self.app(scope, receive, send)
        if path != "/" or request.method not in {"GET", "HEAD"}:
            return await problem(request, 404)(scope, receive, send)
        plain = [(name, value) for name, value in scope["headers"] if name != b"accept-encoding"]
        page = await capture(self.app, {**scope, "method": "GET", "headers": plain, "query_string": b""})
        asked = link_input(request.query_params, language_of(request))
        context = await run_in_threadpool(views.page_context, asked, exposed=not is_local(request))
        context |= _starters(bytes(page.body).decode())
        response = render(request, "playground/page.html", status_code=200, headers=None, **context)
        await response(scope, receive, send)


def _starters(page: str) -> dict[str, object]:
    """What starts Gradio, taken from its own page: its settings, and the script to load after the question.

    Its frame resizer is left out: it would stop a Space from scrolling, on our other pages too.
    """
    head = page.partition("</head>")[0]
    inline = re.findall(r"<script>window\.gradio_.*?</script>", head, re.DOTALL)
    (module,) = re.findall(r'<script type="module"[^>]* src="([^"]+)"', head)
    return {"gradio_settings": Markup("".join(inline)), "gradio_script": module}
