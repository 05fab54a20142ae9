"""Many files from a host that is slow, throttles, fails or has an archive."""

import hashlib
import io
import multiprocessing
import tarfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import pytest

from lawbench_core import settings, workers
from lawbench_core.data import download, hosts, retries
from lawbench_core.data.sources import PublicFile
from lawbench_core.errors import DataUnavailable
from lawbench_core.law import index, warming
from tests.support import free_port, serving

CONTENTS = {f"laws/{n}.md": f"第{n}条".encode() for n in range(200)}
FILES = [
    PublicFile("o/r", "abc", path, len(content), hashlib.sha256(content).hexdigest())
    for path, content in CONTENTS.items()
]
ARCHIVE = "/o/r/archive/abc.tar.gz"
BY_PATH = {f"/o/r/abc/{path}": content for path, content in CONTENTS.items()}


def packed(contents):
    with io.BytesIO() as stream:
        with tarfile.open(fileobj=stream, mode="w:gz") as archive:
            for path, content in contents.items():
                member = tarfile.TarInfo(f"r-abc/{path}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        return stream.getvalue()


@contextmanager
def host(offered, refusing=lambda seen: None):
    """`refusing` may give a status and a Retry-After. Yields the address, and the requests so far."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            seen.append((self.path, self.client_address[1], time.monotonic()))
            status, wait = refusing(seen) or (200 if self.path in offered else 404, None)
            body = offered[self.path] if status == 200 else b""
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            if wait:
                self.send_header("Retry-After", str(wait))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with serving(Handler) as url:
        yield url, seen


@pytest.fixture(autouse=True)
def online(monkeypatch):
    """The public hosts are a closed port, unless a test names its own."""
    closed = f"http://127.0.0.1:{free_port()}"
    monkeypatch.setattr(download, "FILE_HOSTS", (closed + "/{path}",))
    monkeypatch.setattr(download, "ARCHIVE_HOST", closed)
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(hosts, "_hosts", {})
    monkeypatch.delenv("LAWBENCH_OFFLINE")


def all_here():
    return [download.read_stored(file) for file in FILES] == list(CONTENTS.values())


def test_an_archive_is_one_request_and_a_second_start_none(monkeypatch):
    with host({ARCHIVE: packed(CONTENTS | {"other.txt": b"x"})}) as (url, seen):
        monkeypatch.setattr(download, "ARCHIVE_HOST", url)
        assert download.fetch_many(FILES, archive=True) == download.fetch_many(FILES, archive=True) == {}
    assert [path for path, *_ in seen] == [ARCHIVE] and all_here()


@pytest.mark.parametrize(
    ("archive", "asked"),
    [
        (None, 200),
        (b"<html>", 200),
        (packed(CONTENTS)[:20], 200),
        (packed(CONTENTS | {"laws/7.md": b"x"}), 1),
    ],
    ids=["none", "a page", "cut", "one file altered"],
)
def test_what_an_archive_lacks_comes_file_by_file_on_shared_connections(monkeypatch, archive, asked):
    with host(BY_PATH | ({ARCHIVE: archive} if archive else {})) as (url, seen):
        monkeypatch.setenv("LAWBENCH_MIRROR", url)
        assert download.fetch_many(FILES, archive=True) == {}
    assert len(seen) == 1 + asked and all_here()
    assert len({port for _, port, _ in seen}) <= 2 * hosts.AT_ONCE


def test_nothing_new_is_sent_to_a_host_that_asks_to_wait(monkeypatch):
    refused = []

    def refusing(seen):
        if len(seen) > 60 and (not refused or time.monotonic() < refused[0] + 1):
            refused.append(time.monotonic())
            return 429, 1

    with host(BY_PATH, refusing) as (url, _):
        monkeypatch.setenv("LAWBENCH_MIRROR", url)
        assert download.fetch_many(FILES) == {}
    assert 1 <= len(refused) <= hosts.AT_ONCE and all_here()


def test_a_page_does_not_sit_out_a_wait_nor_a_command_a_long_one(monkeypatch):
    with host(BY_PATH, lambda seen: (429, 3600)) as (url, seen):
        monkeypatch.setenv("LAWBENCH_MIRROR", url)
        with hosts.without_waiting():
            assert not any(map(download.obtainable, FILES))
        with pytest.raises(DataUnavailable, match=r"asks us to wait 3[56]\d\d s"):
            download.read(FILES[0])
        assert len(download.fetch_many(FILES, archive=True)) == len(FILES)
    assert len(seen) == 1


@pytest.mark.parametrize("fault", ["closed", "throttled", "altered", "missing"])
def test_the_second_host_serves_what_the_first_does_not(monkeypatch, fault):
    wrong = dict.fromkeys(BY_PATH if fault == "altered" else (), b"x")
    with (
        host(wrong, lambda seen: (429, 60) if fault == "throttled" else None) as (first, asked),
        host(BY_PATH) as (second, _),
    ):
        first = download.ARCHIVE_HOST if fault == "closed" else first
        layout = "/{repository}/{commit}/{path}"
        monkeypatch.setattr(download, "FILE_HOSTS", (first + layout, second + layout))
        assert download.fetch_many(FILES[:60], archive=True) == {}
    assert fault != "throttled" or len(asked) <= hosts.AT_ONCE


def test_a_passing_fault_is_tried_again_and_a_lasting_one_ends_the_job(monkeypatch):
    with host(BY_PATH, lambda seen: (503, None) if len(seen) != 3 else None) as (url, seen):
        monkeypatch.setenv("LAWBENCH_MIRROR", url)
        assert download.read(FILES[0]) == CONTENTS[FILES[0].path]
        failures = download.fetch_many(FILES)
    assert set(failures) == set(FILES[1:]) and "status 503" in str(failures[FILES[-1]])
    assert len(seen) <= 3 + retries.ATTEMPTS * hosts.AT_ONCE


def test_an_archive_is_unpacked_inside_its_folder_alone(monkeypatch):
    with host({ARCHIVE: packed({"a/b.md": b"1", "../outside.md": b"2"})}) as (url, _):
        monkeypatch.setenv("LAWBENCH_MIRROR", url)
        with download.unpacked("o/r", "abc") as folder:
            assert [path.name for path in folder.rglob("*.md")] == ["b.md"]
            assert not (folder.parent / "outside.md").exists()
    assert not folder.exists()


def test_a_server_keeps_trying_for_the_book(monkeypatch):
    tries, done = [], threading.Event()

    def prepare():
        tries.append(warming.absence().key)
        if len(tries) < 4:
            raise DataUnavailable("data.slow", file="x")
        done.set()

    monkeypatch.setattr(index, "prepare", prepare)
    warming.start()
    assert done.wait(60) and tries == ["law.coming"] * 4


def test_a_server_that_closes_while_it_gets_the_book_ready_logs_nothing(monkeypatch, caplog):
    monkeypatch.setattr(index, "prepare", lambda: workers.run(time.sleep, 60))
    with workers.serving():
        warming.start()
        while not multiprocessing.active_children():
            time.sleep(0.01)
    warming._threads[settings.home()].join(10)
    assert not caplog.records and not warming.under_way()
