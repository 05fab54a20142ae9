"""New Python environments, and programs run in them that cannot reach beyond this machine."""

import os
import subprocess
import sys
import time
import venv
from contextlib import contextmanager, suppress
from importlib.util import find_spec

import httpx

from tests.browser.conftest import App
from tests.support import free_port

# Runs at the start of each of the environment's processes.
_WATCH = """
import pathlib, sys

def watch(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "127.0.0.1", b"127.0.0.1", "::1", "localhost", b"localhost"):
        with pathlib.Path(sys.prefix, "outside.log").open("a", encoding="utf-8") as log:
            print(event, host, file=log)
        raise OSError("no network")

sys.addaudithook(watch)
"""


def succeed(*command, **options):
    ran = subprocess.run(list(map(str, command)), capture_output=True, check=False, **options)
    assert ran.returncode == 0, (ran.stdout + ran.stderr).decode(errors="replace")
    return ran.stdout.decode()


class Environment:
    """Holds only what is asked for. uv is many times faster; without it, pip does the same."""

    def __init__(self, folder, *requirements):
        self.folder = folder
        self.programs = folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.programs / "python"
        venv.create(folder, symlinks=os.name != "nt")
        if find_spec("uv"):
            succeed(sys.executable, "-m", "uv", "pip", "install", "--python", self.python, *requirements)
        else:
            succeed(sys.executable, "-m", "pip", "--python", self.python, "install", *requirements)
        self.packages = next(folder.glob("[Ll]ib/**/site-packages"))
        (self.packages / "watch_network.py").write_text(_WATCH, encoding="utf-8")
        (self.packages / "watch_network.pth").write_text("import watch_network\n", encoding="utf-8")

    def outside_requests(self):
        log = self.folder / "outside.log"
        return log.read_text(encoding="utf-8").splitlines() if log.exists() else []


def variables(home, **more):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return inherited | {name: str(value) for name, value in {"LAWBENCH_HOME": home, **more}.items()}


@contextmanager
def started(command, cwd, home, **more):
    port = free_port()
    url, log = f"http://127.0.0.1:{port}", home.parent / f"server-{port}.log"
    env = variables(home, GRADIO_SERVER_PORT=port, **more)
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=cwd, env=env, stdout=output, stderr=subprocess.STDOUT)
    try:
        while not _answers(url):
            assert process.poll() is None, log.read_text(encoding="utf-8")
            time.sleep(0.2)
        yield App(url, home, log, process)
    finally:
        process.kill()
        process.wait()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.head(f"{url}/robots.txt", verify=False)
