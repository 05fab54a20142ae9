"""Where the assets are: the bundled ones, and those that plug-ins bring."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the folder inside the package; a checkout has it beside the package.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets" / "text").is_dir() else _PACKAGE.parent / "assets"

FOLDERS = [ASSETS]  # the catalogue adds those of plug-ins


def find(*parts: str) -> Path:
    """The first folder's file of that name; if there is none, where the bundled one would be."""
    paths = [folder.joinpath(*parts) for folder in FOLDERS]
    return next(filter(Path.is_file, paths), paths[0])
