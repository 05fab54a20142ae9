"""Take public files from a folder instead of the network."""

import os
from collections.abc import Iterator
from pathlib import Path

from lawbench_core.data import download
from lawbench_core.data.sources import PublicFile, public_files, source_names
from lawbench_core.errors import DataUnavailable, InputError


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
            content = stream.read(2 * (file.size or download.MAX_DOWNLOAD_BYTES))
    except OSError as error:
        raise DataUnavailable("data.unreadable", file=str(path), cause=error.strerror) from error
    # Git on Windows changes line ends when it checks a clone out.
    unchanged = content.replace(b"\r\n", b"\n")
    download.store(file, unchanged if file.matches(unchanged) else content)


def _places(folder: Path, file: PublicFile) -> Iterator[Path]:
    yield folder / file.path
    yield folder / file.address
    yield folder / file.stored_as
    yield folder / "downloads" / file.stored_as
