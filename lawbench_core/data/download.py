"""Fetch public files or take them from a folder, check them, and keep them under the home folder."""

import errno
import io
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlsplit

from lawbench_core import settings
from lawbench_core.data import hosts
from lawbench_core.data.atomic import write_atomically
from lawbench_core.data.sources import PublicFile, public_files, source_names
from lawbench_core.errors import DataUnavailable, InputError
from lawbench_core.schema import Example, Progress
from lawbench_core.wording import say

# GitHub's raw host throttles strangers, and is often blocked in mainland China, where the second answers.
FILE_HOSTS = (
    "https://raw.githubusercontent.com/{repository}/{commit}/{path}",
    "https://fastly.jsdelivr.net/gh/{repository}@{commit}/{path}",
)
ARCHIVE_HOST = "https://github.com"
WORTH_AN_ARCHIVE = 50  # missing files
MAX_UNPACKED_BYTES = 1_000_000_000
RETRY_SECONDS = 15
# After one of these, every further file would fail alike.
_HOPELESS = ("data.offline", "data.unreachable", "data.slow", "data.throttled", "data.unwritable")

_resting_until: dict[tuple[Path, str | None, bool], float] = {}
_examples: dict[Path, tuple[Example, ...]] = {}
_fetching: defaultdict[PublicFile, threading.Lock] = defaultdict(threading.Lock)


def read(file: PublicFile, progress: Progress | None = None) -> bytes:
    """The file's checked content, fetched first if it is missing or damaged.

    Raises `LawBenchError` if it cannot be had.

    >>> import json
    >>> from lawbench_core.plugin import public_files, read_file
    >>> len(json.loads(read_file(public_files("lawbench")["data/one_shot/1-2.json"])))
    500
    """
    with _fetching[file]:
        content = read_stored(file)
        if content is None:
            content = _obtain(file, progress or _announce)
            store(file, content)
        return content


def fetch(file: PublicFile, progress: Progress | None = None) -> Path:
    read(file, progress)
    return file.local_path


def fetch_many(
    files: Sequence[PublicFile], progress: Progress | None = None, *, archive: bool = False
) -> dict[PublicFile, DataUnavailable]:
    """Fetch the files that are missing or damaged. Returns those that could not be had, each with the cause.

    `archive` is for files that are much of one repository: one request brings them, if the host offers that.
    """
    progress = progress or quietly
    wanted = [file for file in files if read_stored(file) is None]
    if archive and len(wanted) >= WORTH_AN_ARCHIVE and uses_network():
        wanted = _left_by_archive(wanted, progress)
    queue, done, failures, stopping = iter(wanted), [], {}, threading.Event()

    def work() -> None:
        while not stopping.is_set() and (file := next(queue, None)):
            try:
                store(file, _obtain(file, quietly, stopping))
                done.append(file)
            except DataUnavailable as error:
                if not stopping.is_set():
                    failures[file] = error
                if error.message.key in _HOPELESS or getattr(error, "is_transient", False):
                    stopping.set()

    # Daemons, since a pool's threads would keep a server that is closing alive through a host's Retry-After.
    count = min(len(wanted), hosts.AT_ONCE if uses_network() else 1)
    threads = [threading.Thread(target=work, daemon=True) for _ in range(count)]
    for thread in threads:
        thread.start()
    try:
        for thread in threads:
            while thread.is_alive():
                progress(say("data.fetching"), len(done), len(wanted))
                thread.join(0.1)
    finally:
        stopping.set()
    untried = set(wanted) - set(done) - set(failures)
    cause = [*failures.values()][-1] if failures else DataUnavailable("data.slow", file=say("data.fetching"))
    return failures | dict.fromkeys(untried, cause)


@contextmanager
def unpacked(repository: str, revision: str) -> Iterator[Path]:
    """A folder with a repository's files at a branch or commit. The caller checks them."""
    from tempfile import TemporaryDirectory

    name = f"{repository}/{revision}"
    if (mirror := settings.mirror()) and not _is_address(mirror):
        if not (folder := _folder(mirror) / name).is_dir():
            raise DataUnavailable("data.not_in_mirror", file=name, cause=os.strerror(errno.ENOENT))
        yield folder
        return
    with TemporaryDirectory() as temporary:
        for path, content in _archived(repository, revision, _announce):
            if (target := Path(temporary, path).resolve()).is_relative_to(Path(temporary).resolve()):
                _write(target, content, name)
        yield Path(temporary)


def uses_network() -> bool:
    return not settings.offline() and _is_address(settings.mirror() or ARCHIVE_HOST)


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
        if error.message.key != "data.throttled":  # the host has said itself for how long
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
    _check(file, content)
    _write(file.local_path, content, file.path)


def _check(file: PublicFile, content: bytes) -> None:
    if not file.matches(content):
        if file.size is not None and len(content) < file.size:
            raise DataUnavailable("data.cut", file=file.path, got=len(content), size=file.size)
        raise DataUnavailable("data.altered", file=file.path)


def _write(path: Path, content: bytes, name: str) -> None:
    try:
        write_atomically(path, content, durable=False)  # a file that a crash damages is fetched again
    except OSError as error:
        raise DataUnavailable("data.unwritable", file=name, cause=error.strerror) from error


def _obtain(file: PublicFile, progress: Progress, stopping: threading.Event | None = None) -> bytes:
    mirror = settings.mirror()
    if mirror and not _is_address(mirror):
        return _copy(file, mirror)
    if settings.offline():
        raise DataUnavailable("data.offline", file=file.path)
    if mirror:
        urls = [f"{mirror.rstrip('/')}/{quote(file.address)}"]
    else:
        parts = {"repository": file.repository, "commit": file.commit, "path": quote(file.path)}
        urls = [host.format_map(parts) for host in FILE_HOSTS]
    return hosts.get(urls, file.path, file.size, progress, partial(_check, file), stopping)


def _copy(file: PublicFile, mirror: str) -> bytes:
    try:
        with (_folder(mirror) / file.address).open("rb") as stream:
            return stream.read((file.size or hosts.MAX_DOWNLOAD_BYTES) + 1)
    except OSError as error:
        raise DataUnavailable("data.not_in_mirror", file=file.path, cause=error.strerror) from error


def _is_address(mirror: str) -> bool:
    return mirror.lower().startswith(("http://", "https://"))


def _folder(mirror: str) -> Path:
    if mirror.lower().startswith("file://"):
        from urllib.request import url2pathname

        mirror = url2pathname(urlsplit(mirror).path)
    return Path(mirror).expanduser()


def _left_by_archive(files: Sequence[PublicFile], progress: Progress) -> list[PublicFile]:
    """Store what the repository's archive has whole. The rest must be asked for one by one."""
    left = {file.path: file for file in files}
    with suppress(DataUnavailable):
        for path, content in _archived(files[0].repository, files[0].commit, progress, left):
            if left[path].matches(content):
                _write(left[path].local_path, content, path)
                del left[path]
    return list(left.values())


def _archived(
    repository: str, revision: str, progress: Progress, only: Collection[str] | None = None
) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file in a repository's archive."""
    import tarfile
    import zlib

    name = f"{repository}/archive/{quote(revision)}.tar.gz"
    if settings.offline():
        raise DataUnavailable("data.offline", file=name)
    packed = hosts.get([f"{(settings.mirror() or ARCHIVE_HOST).rstrip('/')}/{name}"], name, None, progress)
    try:
        with tarfile.open(fileobj=io.BytesIO(packed), mode="r:gz", encoding="utf-8") as archive:
            for member in archive:
                if member.offset_data + member.size > MAX_UNPACKED_BYTES:
                    raise DataUnavailable("data.bad_archive", file=name)
                path = member.name.partition("/")[2]  # all stand in one folder, named for the commit
                if member.isfile() and (only is None or path in only):
                    yield path, (archive.extractfile(member) or io.BytesIO()).read()
    except (tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise DataUnavailable("data.bad_archive", file=name) from error


def quietly(name: str, done: int, total: int) -> None:
    return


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
        file: folder / place
        for source in source_names()
        for file in public_files(source).values()
        for place in (file.path, file.address, file.stored_as, f"downloads/{file.stored_as}")
        if os.path.isfile(folder / place)  # noqa: PTH113, as Path raises for a name that is too long
    }
    if not found:
        raise InputError("data.nothing_to_import", folder=str(folder))
    return found


def import_file(file: PublicFile, path: Path) -> None:
    try:
        with path.open("rb") as stream:
            content = stream.read(2 * (file.size or hosts.MAX_DOWNLOAD_BYTES))
    except OSError as error:
        raise DataUnavailable("data.unreadable", file=str(path), cause=error.strerror) from error
    # Git on Windows changes line ends when it checks a clone out.
    unchanged = content.replace(b"\r\n", b"\n")
    content = unchanged if file.matches(unchanged) else content
    if content != read_stored(file):
        store(file, content)
