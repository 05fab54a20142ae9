import json
import os
import subprocess
import sys

import uv

from tests.support import ROOT, lawbench

EXAMPLE = ROOT / "examples" / "lawbench-maxims"
SOUND = """
from pathlib import Path
from lawbench_core.plugin import Score, Suite, Task

class Own(Suite):
    id = __name__
    tasks = (Task(__name__ + "-1", __name__, "level", "text", "metric"),)
    readings = {"plain": lambda *_: Score("scored", 1.0, "metric")}
    assets = Path(__file__).parent

SUITE = Own()
"""
NAMES = 'name.en = "Own"\ntask.{name}-1.name.en = "One"\n'
# By plug-in: the files that differ from a sound one's, and what the warning must say.
REFUSED = {
    "no_import": ({"__init__.py": "import absent_module"}, "absent_module"),
    "quits": ({"__init__.py": "raise SystemExit(3)"}, "SystemExit"),
    "no_suite": ({"__init__.py": "SUITE = 1"}, "instance of Suite"),
    "same_task": ({"__init__.py": SOUND.replace('__name__ + "-1"', '"1-2"')}, "1-2"),
    "same_as_text": ({"__init__.py": SOUND.replace("__name__", '"core"')}, "core"),
    "slash": ({"__init__.py": SOUND.replace('"-1"', '"/1"')}, "only letters"),
    "unnamed": ({"text/unnamed.toml": 'name.en = "Own"'}, "task.unnamed-1.name"),
    "bad_text": ({"text/bad_text.toml": "name = "}, "TOMLDecodeError"),
}
KEPT = {
    "bad_pages": ({"pages.py": "1 / 0"}, "ZeroDivisionError"),
    "bad_router": ({"pages.py": "router = 1"}, "bad_router.pages"),
    "bad_commands": ({"commands.py": "def register("}, "SyntaxError"),
    "no_register": ({"commands.py": ""}, "register"),
}
USE = """
from fastapi.testclient import TestClient
from lawbench_core import cli
from lawbench_core.ui.server import create_app

with TestClient(create_app(playground=False), "http://127.0.0.1") as client:
    for path in ("/leaderboard?lang=zh", "/leaderboard?suite=bad_pages", "/scoring/pad"):
        assert client.get(path).status_code == 200, path
cli.build()(["tasks", "--json"], standalone_mode=False)
"""


def python(*arguments, path):
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (ROOT, path))), "PYTHONUTF8": "1"}
    return subprocess.run(
        [sys.executable, *arguments], env=env, cwd=ROOT, capture_output=True, encoding="utf-8", check=False
    )


def test_the_example_is_installed_and_works_everywhere(tmp_path):
    assert lawbench("tasks", "--suite", "maxims").returncode == 2
    install = ["pip", "install", "--offline", "--no-cache", "--no-deps", "--no-build-isolation", "--quiet"]
    subprocess.run(
        [uv.find_uv_bin(), *install, "--python", sys.executable, "--target", tmp_path / "site", EXAMPLE],
        check=True,
    )
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'journey'}"]
    ran = python("-m", "pytest", *options, "tests/plugins/journey.py", path=tmp_path / "site")
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_no_line_of_ours_names_the_example():
    ours = [*(ROOT / "lawbench_core").rglob("*.py"), *(ROOT / "assets").rglob("*.*")]
    assert not [path for path in ours if b"maxims" in path.read_bytes() or b"maxim-" in path.read_bytes()]


def test_a_faulty_plug_in_is_named_once_and_the_rest_works(tmp_path):
    for name, (files, _) in (REFUSED | KEPT).items():
        for file, text in {
            "__init__.py": SOUND,
            f"text/{name}.toml": NAMES.format(name=name),
            **files,
        }.items():
            (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / file).write_text(text, encoding="utf-8")
        (record := tmp_path / f"{name}-1.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: 1\n", encoding="utf-8")
        (record / "entry_points.txt").write_text(
            f"[lawbench.suites]\n{name} = {name}:SUITE", encoding="utf-8"
        )

    ran = python("-c", USE, path=tmp_path)
    assert ran.returncode == 0, ran.stderr
    tasks = json.loads(ran.stdout.partition("\n")[2])  # after the organiser's password
    assert {task["suite"] for task in tasks} == {"lawbench", "citation", "rubric", "exam", *KEPT}
    for name, (_, cause) in (REFUSED | KEPT).items():
        [warning] = [line for line in ran.stderr.splitlines() if f"plug-in {name}" in line]
        assert cause in warning
