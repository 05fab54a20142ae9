"""Listening on a port, which the web app and the ORS server share."""

import socket
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from lawbench_core.errors import InputError, excerpt
from lawbench_core.workers import collect_briefly


def bind(host: str, port: int) -> socket.socket:
    """Done before the slow imports, so that a port in use is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # asyncio turns off Nagle's delay only on sockets that name TCP.
    bound = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # on Windows the option would share a port in use
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        bound.bind((host, port))
    except (OSError, TypeError) as error:  # the second for a name that cannot be encoded
        bound.close()
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError("ui.cannot_listen", host=excerpt(host), port=port, cause=cause) from error
    return bound


def url_of(host: str, port: int) -> str:
    """As a client on this machine reaches it."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: ASGIApp, bound: socket.socket, greeting: str, **options: Any) -> None:
    """Prints the greeting once calls are taken. There is no access log: links hold participants' codes."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_graceful_shutdown=3, ws="none", **options
    )
    config.load()
    collect_briefly()
    bound.listen(config.backlog)
    print(greeting, flush=True)
    uvicorn.Server(config).run([bound])
