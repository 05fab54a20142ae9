"""`first/` holds the interface of release b0d8519 and files that it stored. Nothing in it may be edited."""

import shutil
from pathlib import Path

import pytest

FIRST = Path(__file__).with_name("first")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of what the release stored, as the current folder and the home folder."""
    copy = shutil.copytree(FIRST, tmp_path / "first")
    runs = copy / "home" / "known_runs.json"
    runs.write_text(runs.read_text(encoding="utf-8").replace("RELEASE", copy.as_posix()), encoding="utf-8")
    monkeypatch.setenv("LAWBENCH_HOME", str(copy / "home"))
    monkeypatch.chdir(copy)
    return copy
