"""Try the home folder, the data, the store and the endpoint, contacting only what the settings name."""

import asyncio
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from lawbench_core import catalog, settings
from lawbench_core.data import download
from lawbench_core.data.sources import public_files, source_names
from lawbench_core.errors import LawBenchError, excerpt
from lawbench_core.models import hosting
from lawbench_core.models.client import Client
from lawbench_core.models.endpoint import OPENAI, Endpoint, normal_url
from lawbench_core.models.failures import ModelError
from lawbench_core.models.naming import host_endpoint, judge_endpoint
from lawbench_core.models.parameters import is_about_token_limit
from lawbench_core.schema import Message
from lawbench_core.store import database, location, snapshots
from lawbench_core.studies import organising
from lawbench_core.wording import message

Status = Literal["ok", "warning", "error"]

LOW_DISK_MB = 200
CALL_SECONDS = 30.0
_SPACE_PORTS = (None, 80, 443, 8080)


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    found: Message
    advice: Message | None


def findings() -> Iterator[Finding]:
    for check in (_home, _data, _store, _snapshots, _endpoint, _hosting):
        yield from check()


def _finding(name: str, status: Status, **values: object) -> Finding:
    """`name` is `<check>.<case>`. Whatever is not in order has advice beside its text."""
    key = f"deployment.doctor.{name}"
    advice = None if status == "ok" else message(f"{key}.advice", **values)
    return Finding(name.partition(".")[0], status, message(key, **values), advice)


def _home() -> Iterator[Finding]:
    home = settings.home()
    if cause := _unwritable(home):
        yield _finding("home.unwritable", "error", folder=str(home), cause=cause)
    elif (free := shutil.disk_usage(_nearest_existing(home)).free // 1_000_000) < LOW_DISK_MB:
        yield _finding("home.full", "warning", folder=str(home), free=free)
    else:
        yield _finding("home.ready", "ok", folder=str(home))


def _data() -> Iterator[Finding]:
    known = [file for source in source_names() for file in public_files(source).values()]
    damaged = [file for file in known if download.is_stored(file) and download.read_stored(file) is None]
    if damaged:
        yield _finding("data.damaged", "error", count=len(damaged), file=str(damaged[0].local_path))
    usual = catalog.get_suite().usual_files()
    missing = [file for file in usual if not download.is_stored(file)]
    counts = {"missing": len(missing), "total": len(usual)}
    if not missing:
        if not damaged:
            yield _finding("data.whole", "ok", **counts)
    elif settings.mirror():
        try:
            download.read(min(missing, key=lambda file: file.size or 0), download.quietly)
        except LawBenchError as error:
            yield _finding("data.bad_mirror", "error", cause=error.message)
        else:
            yield _finding("data.mirror", "ok")
    else:
        yield _finding("data.offline" if settings.offline() else "data.missing", "warning", **counts)


def _store() -> Iterator[Finding]:
    if not location.exists():
        yield _finding("store.none", "ok")
        return
    try:
        password = database.parse_url(given).password if (given := settings.database_url()) else None
    except LawBenchError:
        yield _finding("store.bad_url", "error")
        return
    try:
        file = database.current().file
        with database.writing() as connection:
            connection.exec_driver_sql("DELETE FROM alembic_version WHERE 1 = 0")  # needs the right to write
        with database.reading() as connection:
            health = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() if file else "ok"
        if health == "ok":
            count = len(organising.list_studies())
            yield _finding("store.ready", "ok", place=str(file or "PostgreSQL"), count=count)
        else:
            yield _finding("store.failed", "error", cause=excerpt(health, 200))
    except LawBenchError as error:
        cause = str(error).replace(password, "[password]") if password else str(error)
        yield _finding("store.failed", "error", cause=cause)


def _snapshots() -> Iterator[Finding]:
    folder = settings.snapshot_folder()
    if folder and (cause := _unwritable(folder.absolute())):
        yield _finding("snapshots.unwritable", "error", folder=str(folder), cause=cause)
    elif folder and not folder.exists():
        yield _finding("snapshots.absent", "warning", folder=str(folder))
    elif snapshots.at_risk():
        yield _finding("snapshots.at_risk", "warning")
    elif folder:
        yield _finding("snapshots.ready", "ok", folder=str(folder))


def _endpoint() -> Iterator[Finding]:
    try:
        if (
            settings.on_space()
            and urlsplit(normal_url(settings.base_url() or OPENAI)).port not in _SPACE_PORTS
        ):
            yield _finding("endpoint.port", "warning")
        endpoint = host_endpoint()
    except LawBenchError as error:
        yield _finding("endpoint.failed", "error", cause=error.message)
        return
    if endpoint is None:
        yield _finding("endpoint.none", "ok")
        return
    if cause := asyncio.run(_failure_of(endpoint)):
        yield _finding("endpoint.failed", "error", cause=cause)
        return
    yield _finding("endpoint.ready", "ok", model=endpoint.without_key(endpoint.model), url=endpoint.base_url)
    try:
        judge = judge_endpoint()
        cause = asyncio.run(_failure_of(judge)) if judge and judge != endpoint else None
    except LawBenchError as error:
        cause = error.message
    if cause:
        yield _finding("endpoint.judge", "warning", cause=cause)


async def _failure_of(endpoint: Endpoint, max_tokens: int | None = 16) -> Message | None:
    try:
        async with Client(endpoint, max_tokens=max_tokens, deadline=CALL_SECONDS) as client:
            await client.complete("Reply with OK.")
    except ModelError as error:
        # A reasoning model runs out of so few tokens, or will not begin with them.
        if max_tokens and is_about_token_limit(error):
            return await _failure_of(endpoint, None)
        if error.kind not in ("empty", "only_reasoning"):
            return error.message
    return None


def _hosting() -> Iterator[Finding]:
    for read in (settings.visitor_cap, settings.daily_cap):
        try:
            read()
        except LawBenchError as error:
            yield _finding("settings.cap", "error", cause=error.message)
    try:
        hosting.allowed_endpoints(exposed=True)
    except LawBenchError as error:
        yield _finding("settings.allowed", "error", cause=error.message)
    if not (settings.public_url() or "http://").lower().startswith(("http://", "https://")):
        yield _finding("settings.public_url", "error")
    if settings.public_host() and not settings.admin_password():
        yield _finding("settings.no_password", "warning")


def _nearest_existing(folder: Path) -> Path:
    return next((path for path in (folder, *folder.parents) if path.exists()), folder)


def _unwritable(folder: Path) -> str | None:
    """Why no file can be made in the folder, or where it would be created."""
    try:
        with tempfile.TemporaryFile(dir=_nearest_existing(folder), buffering=0) as trial:
            trial.write(b"\0")
    except OSError as error:
        return error.strerror or type(error).__name__
    return None
