"""Packs: our own files of examples. The starter pack is bundled; others live under the home folder."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from lawbench_core import resources, settings
from lawbench_core.data import decoding, json_document, pack_format
from lawbench_core.data.atomic import write_atomically
from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import InputError, excerpt
from lawbench_core.schema import Example, Task

STARTER = "starter"
_RESERVED = (STARTER, "unknown")  # `catalog.install_pack` refuses the suites' splits too


@dataclass(frozen=True, eq=False)
class _Stored:
    pack: Pack
    version: str
    tasks: frozenset[str]


def names(task_id: str | None = None) -> list[str]:
    """The packs at hand, or those that have items of one task. A damaged pack does not hide the others."""
    found = [STARTER, *(path.stem for path in sorted(_installed().glob("*.json")))]
    return [name for name in found if task_id is None or has(name, task_id)]


def published(task_id: str | None = None) -> list[str]:
    """`names`, without the private ones, whose names are secrets too."""
    return [name for name in names(task_id) if not is_withheld(name)]


def has(name: str, task_id: str) -> bool:
    """`name in names(task_id)`, without a look at the other packs."""
    if name == STARTER:
        return _path(STARTER, task_id).is_file()
    with suppress(InputError):
        return is_name(name) and task_id in _open(_path(name, task_id)).tasks
    return False


def is_name(name: str) -> bool:
    """Whether it names a split or a pack, and not a file."""
    return bool(re.fullmatch(pack_format.NAME, name))


def name_for(file: str) -> str:
    """For a pack that is made from this file."""
    return re.sub(r"[^\w-]+", "-", Path(file).stem).strip("-")[:64]


def exists(name: str) -> bool:
    try:
        return name == STARTER or _path(name, "").is_file()
    except (OSError, ValueError):
        return False


def read(name: str, task_id: str = "") -> Pack:
    """A pack by name or path. The starter pack has one file a task, so it needs the task."""
    return _open(_path(name, task_id)).pack


def examples(name: str, task: Task) -> tuple[Example, ...]:
    if found := _instructed(_open(_path(name, task.id)), task.id, task.instruction):
        return found
    raise InputError("data.pack.lacks_task", pack=excerpt(name), task=task.id)


@lru_cache(maxsize=64)
def _instructed(stored: _Stored, task_id: str, instruction: str) -> tuple[Example, ...]:
    return tuple(
        example if example.instruction else replace(example, instruction=instruction)
        for example in stored.pack.examples
        if example.task == task_id
    )


def version(name: str, task_id: str) -> str:
    return _open(_path(name, task_id)).version


def write(pack: Pack, path: Path) -> None:
    write_atomically(path, _encode(pack))


def install(pack: Pack, *, withheld: bool = False) -> Path:
    """Make a pack available by name. Runs and studies store its ids, so an installed pack never changes."""
    if pack.name.casefold() in _RESERVED:
        raise InputError("data.pack.reserved", pack=pack.name)
    content, path = _encode(pack), _installed() / f"{pack.name}.json"
    if path.exists() and path.read_bytes() != content:
        raise InputError("data.pack.taken", pack=pack.name)
    if withheld:  # first, so that it is never open
        write_atomically(_withheld_mark(pack.name), b"")
    write_atomically(path, content)
    return path


def remove(name: str) -> None:
    """Studies keep their own copies of its items."""
    if name != STARTER and name in names():
        _path(name, "").unlink(missing_ok=True)
        release(name)


def withhold(name: str) -> None:
    """Make a pack private. The mark is an empty file beside it, since a pack itself never changes."""
    if not _may_be_installed(name) or not exists(name):
        raise InputError("data.pack.bad_name", name=excerpt(name))
    write_atomically(_withheld_mark(name), b"")


def release(name: str) -> None:
    if is_withheld(name):
        _withheld_mark(name).unlink(missing_ok=True)


def is_withheld(name: str) -> bool:
    return _may_be_installed(name) and _withheld_mark(name).exists()


def _may_be_installed(name: str) -> bool:
    return name.casefold() not in _RESERVED and is_name(name)


def _withheld_mark(name: str) -> Path:
    return _installed() / f"{name}.withheld"


def _encode(pack: Pack) -> bytes:
    document = pack_format.dump(pack)
    pack_format.parse(document, pack.name)  # never write what could not be read back
    # A lone surrogate comes out as its JSON escape.
    content = json.dumps(document, ensure_ascii=False, indent=1).encode("utf-8", "backslashreplace") + b"\n"
    decoding.check_size(len(content), pack.name)
    return content


def _installed() -> Path:
    return settings.home() / "packs"


def _path(name: str, task_id: str) -> Path:
    if name == STARTER:
        return resources.find(STARTER, f"{task_id}.json")
    return _installed() / f"{name}.json" if is_name(name) else Path(name)


def _open(path: Path) -> _Stored:
    try:
        status = path.stat()
        return _parse_file(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError("data.unreadable", file=path.name, cause=error.strerror) from error


@lru_cache(maxsize=64)
def _parse_file(path: Path, changed: int, size: int) -> _Stored:
    document = json_document.parse(decoding.decode(decoding.read_bytes(path), path.name), path.name)
    pack = pack_format.parse(document, path.name)
    digest = hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
    return _Stored(pack, digest[:7], frozenset(example.task for example in pack.examples))
