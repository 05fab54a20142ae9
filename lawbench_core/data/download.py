"""Fetch public files or take them from a folder, check them, and keep them under the home folder."""

import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote, urlsplit

from lawbench_core import settings
from lawbench_core.data.atomic import write_atomically
from lawbench_core.data.sources import PublicFile, public_files, source_names
from lawbench_core.errors import DataUnavailable, InputError
from lawbench_core.schema import Example, Progress
from lawbench_core.wording import say

PUBLIC_HOST = "https://raw.githubusercontent.com"
MAX_DOWNLOAD_BYTES = 200_000_000  # for a file whose size is not known beforehand
SILENCE_SECONDS = 15
DEADLINE_SECONDS = 600
RETRY_SECONDS = 120

_resting_until: dict[tuple[Path, str | None, bool], float] = {}
_examples: dict[Path, tuple[Example, ...]] = {}
_fetching: defaultdict[PublicFile, threading.Lock] = defaultdict(threading.Lock)


def read(file: PublicFile, progress: Progress | None = None) -> bytes:
    """The file's checked content, fetched first if it is missing or damaged."""
    with _fetching[file]:
        content = read_stored(file)
        if content is None:
            content = _obtain(file, progress or _announce)
            store(file, content)
        return content


def fetch(file: PublicFile, progress: Progress | None = None) -> Path:
    read(file, progress)
    return file.local_path


def examples(
    file: PublicFile, parse: Callable[[bytes], tuple[Example, ...]], progress: Progress | None
) -> tuple[Example, ...]:
    """A file's examples, parsed once for the life of the process."""
    path = file.local_path
    if path not in _examples:
        _examples[path] = parse(read(file, progress))
    return _examples[path]


def obtainable(file: PublicFile) -> bool:
    """Fetch a file if need be. A failure is remembered, so that not every caller waits for the network."""
    if is_stored(file):
        return True
    this_file, any_file = (
        (path, settings.mirror(), settings.offline()) for path in (file.local_path, settings.home())
    )
    if any(time.monotonic() < _resting_until.get(key, 0) for key in (this_file, any_file)):
        return False
    try:
        read(file)
    except DataUnavailable as error:
        host_is_down = error.message.key in ("data.unreachable", "data.slow")
        _resting_until[any_file if host_is_down else this_file] = time.monotonic() + RETRY_SECONDS
        return False
    return True


def read_stored(file: PublicFile) -> bytes | None:
    """The content if it is here and whole. Never waits for the network."""
    try:
        content = file.local_path.read_bytes()
    except OSError:
        return None
    return content if file.matches(content) else None


def is_stored(file: PublicFile) -> bool:
    """A quick look, without the checksum."""
    return file.local_path.is_file()


def store(file: PublicFile, content: bytes) -> None:
    if not file.matches(content):
        if file.size is not None and len(content) < file.size:
            raise DataUnavailable("data.cut", file=file.path, got=len(content), size=file.size)
        raise DataUnavailable("data.altered", file=file.path)
    try:
        write_atomically(file.local_path, content)
    except OSError as error:
        raise DataUnavailable("data.unwritable", file=file.path, cause=error.strerror) from error


def _obtain(file: PublicFile, progress: Progress) -> bytes:
    origin = settings.mirror() or PUBLIC_HOST
    if not origin.lower().startswith(("http://", "https://")):
        return _copy(file, origin)
    if settings.offline():
        raise DataUnavailable("data.offline", file=file.path)
    content = bytearray()
    deadline = time.monotonic() + DEADLINE_SECONDS
    progress(file.path, 0, file.size or 0)
    for chunk in _stream(file, origin):
        content += chunk
        if len(content) > (file.size or MAX_DOWNLOAD_BYTES):
            raise DataUnavailable("data.altered", file=file.path)
        if time.monotonic() > deadline:
            raise DataUnavailable("data.slow", file=file.path)
        progress(file.path, len(content), file.size or 0)
    return bytes(content)


def _copy(file: PublicFile, folder: str) -> bytes:
    if folder.lower().startswith("file://"):
        from urllib.request import url2pathname

        folder = url2pathname(urlsplit(folder).path)
    try:
        with (Path(folder).expanduser() / file.address).open("rb") as stream:
            return stream.read((file.size or MAX_DOWNLOAD_BYTES) + 1)
    except OSError as error:
        raise DataUnavailable("data.not_in_mirror", file=file.path, cause=error.strerror) from error


def _stream(file: PublicFile, origin: str) -> Iterator[bytes]:
    import httpx2
    from socksio import SOCKSError

    from lawbench_core.data.proxies import prepare_proxies

    prepare_proxies(DataUnavailable)
    url = f"{origin.rstrip('/')}/{quote(file.address)}"
    host = origin.split("/")[2].rpartition("@")[2]  # a mirror's address may hold a password
    try:
        with httpx2.stream("GET", url, timeout=SILENCE_SECONDS, follow_redirects=True) as response:
            if response.status_code != 200:
                raise DataUnavailable("data.refused", file=file.path, host=host, status=response.status_code)
            yield from response.iter_bytes()
    except (httpx2.RemoteProtocolError, httpx2.ReadError) as error:
        raise DataUnavailable("data.broken_off", file=file.path, host=host) from error
    except httpx2.ReadTimeout as error:
        raise DataUnavailable("data.slow", file=file.path) from error
    except (httpx2.HTTPError, httpx2.InvalidURL, SOCKSError) as error:
        raise DataUnavailable("data.unreachable", file=file.path, host=host) from error


def _announce(name: str, done: int, total: int) -> None:
    """Progress for callers that bring none, so that a script does not seem to hang."""
    if done == 0:
        print(say("data.downloading", file=name), file=sys.stderr)
    elif total and sys.stderr.isatty():
        print(f"{done / total:4.0%}", end="\n" if done == total else "\r", file=sys.stderr)


def find_files(folder: Path) -> dict[PublicFile, Path]:
    """The known files in a clone of a source, a mirror, a downloads folder or a home folder."""
    if not folder.is_dir():
        raise InputError("data.no_folder", folder=str(folder))
    found = {
        file: path
        for source in source_names()
        for file in public_files(source).values()
        for path in _places(folder, file)
        if os.path.isfile(path)  # noqa: PTH113, as Path raises for a name that is too long
    }
    if not found:
        raise InputError("data.nothing_to_import", folder=str(folder))
    return found


def import_file(file: PublicFile, path: Path) -> None:
    try:
        with path.open("rb") as stream:
            content = stream.read(2 * (file.size or MAX_DOWNLOAD_BYTES))
    except OSError as error:
        raise DataUnavailable("data.unreadable", file=str(path), cause=error.strerror) from error
    # Git on Windows changes line ends when it checks a clone out.
    unchanged = content.replace(b"\r\n", b"\n")
    store(file, unchanged if file.matches(unchanged) else content)


def _places(folder: Path, file: PublicFile) -> Iterator[Path]:
    yield folder / file.path
    yield folder / file.address
    yield folder / file.stored_as
    yield folder / "downloads" / file.stored_as
