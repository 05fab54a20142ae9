"""Serves the real pages on an inherited socket. Each line on standard input starts a new server process.

Forking after the imports makes a restart take milliseconds. No database is open before the fork.
"""

import os
import socket
import sys
from importlib import import_module

import uvicorn

from lawbench_core import workers
from lawbench_core.ui.server import create_app


def main():
    for late in ("lawbench_core.ui.pages.participant.routes", "sqlalchemy.dialects.sqlite", "psycopg", "h11"):
        import_module(late)
    config = uvicorn.Config(create_app(playground=False), log_level="critical", ws="none")
    config.load()
    listener = socket.socket(fileno=int(sys.argv[1]))
    for _ in sys.stdin:
        if child := os.fork():
            print(child, flush=True)
            os.waitpid(child, 0)
        else:
            os.dup2(2, 1)  # standard output is for process ids alone
            config.encoded_headers.append((b"x-pid", b"%d" % os.getpid()))
            with workers.serving():
                uvicorn.Server(config).run([listener])
            os._exit(0)


if __name__ == "__main__":  # a worker imports this module too
    main()
