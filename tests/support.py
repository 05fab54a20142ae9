"""What many tests need: the reference data, free ports, loopback servers and the command line."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("LAWBENCH_TEST_DATA", ROOT.parent / "shared"))
MIRROR = SHARED / "mirror"
LAWBENCH = MIRROR / "open-compass" / "LawBench" / "e30981bb3ff54c41571f222e0b23e92d27375388"


def require(present, what):
    """Skip on a machine that lacks something; in CI, fail."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(handler):
    """The address of a loopback HTTP server with this handler class."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def lawbench(*arguments, env=None, cwd=ROOT):
    """Run the real command in a new process."""
    return subprocess.run(
        [sys.executable, "-m", "lawbench_core", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **(env or {})},
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
