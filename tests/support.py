"""What many tests need: the reference data, free ports, loopback servers and the command line."""

import io
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from http.server import ThreadingHTTPServer
from pathlib import Path
from unittest import mock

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


def command(*arguments):
    """Run the real command in this process, which is much quicker. The result is like `lawbench`'s."""
    from lawbench_core import cli

    words = ["lawbench", *map(str, arguments)]
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        mock.patch("sys.argv", words),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        cli.main()
    texts = (stream.buffer.getvalue().decode() for stream in (out, err))
    return subprocess.CompletedProcess(words, ended.value.code or 0, *texts)
