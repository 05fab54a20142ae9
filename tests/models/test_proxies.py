"""Calls through a small SOCKS 5 proxy on loopback."""

import asyncio
import os
import select
import socket
import threading
from contextlib import contextmanager
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest

from lawbench_core.data import download
from lawbench_core.errors import DataUnavailable
from lawbench_core.models.client import Client, Endpoint, ModelError
from tests.data.test_download import CONTENT, FILE, replying
from tests.endpoint import endpoint
from tests.support import free_port, lawbench


class Socks(BaseRequestHandler):
    def handle(self):
        client = self.request
        client.recv(64)
        client.sendall(self.server.greeting)
        if not (request := client.recv(64)):
            return
        self.server.ports.append(port := int.from_bytes(request[-2:]))
        with socket.create_connection(("127.0.0.1", port)) as target:
            client.sendall(b"\5\0\0\1" + bytes(6))
            while data := (ready := select.select([client, target], [], [])[0][0]).recv(2**16):
                (target if ready is client else client).sendall(data)


@contextmanager
def proxy(greeting=b"\5\0"):
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as server:
        server.greeting, server.ports, server.daemon_threads = greeting, [], True
        server.block_on_close = False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def ask(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)

    async def call():
        async with Client(Endpoint(server.url, "m"), deadline=10) as client:
            return await client.complete("问")

    def through(url):
        monkeypatch.setenv("all_proxy", url)
        return asyncio.run(call())

    with endpoint("B") as server:
        yield through


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_call_goes_through_a_socks_proxy(ask, scheme):
    with proxy() as server:
        assert ask(f"{scheme}://127.0.0.1:{server.server_address[1]}/").answer == "B"
    assert len(server.ports) == 1


def test_a_proxy_that_is_down_or_speaks_no_socks_is_named(ask):
    with proxy(b"HTTP/1.1 400 Bad Request\r\n\r\n") as server:
        for port in (free_port(), server.server_address[1]):
            with pytest.raises(ModelError, match="proxy"):
                ask(f"socks5://127.0.0.1:{port}")


def test_an_unusable_proxy_is_named_without_its_password(ask):
    with pytest.raises(ModelError, match="all_proxy") as raised:
        ask(f"socks4://me:secret@127.0.0.1:{free_port()}")
    assert "secret" not in str(raised.value)


def test_a_download_goes_through_a_socks_proxy_or_names_its_fault(ask, monkeypatch):
    monkeypatch.delenv("LAWBENCH_OFFLINE")
    with proxy() as good, proxy(b"HTTP/1.1 400 Bad Request\r\n\r\n") as bad, replying(CONTENT) as url:
        monkeypatch.setenv("LAWBENCH_MIRROR", url)
        for scheme, cause in (("socks", "cannot be reached"), ("socks4", "all_proxy")):
            monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{bad.server_address[1]}")
            with pytest.raises(DataUnavailable, match=cause):
                download.read(FILE)
        monkeypatch.setenv("all_proxy", f"socks://127.0.0.1:{good.server_address[1]}/")
        assert (download.read(FILE), len(good.ports)) == (CONTENT, 1)


def test_serve_names_an_unusable_proxy(ask, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks4://127.0.0.1:{free_port()}")
    ran = lawbench("serve", "--port", str(free_port()))
    assert ran.returncode == 2 and "all_proxy" in ran.stderr
