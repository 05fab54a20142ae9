import subprocess
import sys

import pytest
from importlinter.cli import lint_imports

from tests.support import ROOT

HEAVY = {"gradio", "pandas", "openai", "scipy", "sqlalchemy", "eyecite", "pypdfium2", "fastapi"}
DICTIONARIES = {"numpy", "jieba", "rjieba", "cn2an", "opencc", "pydantic", "httpx", "httpx2"}


def test_imports_point_one_way():
    assert lint_imports(str(ROOT / "pyproject.toml"), no_cache=True) == 0


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "from lawbench_core import cli; cli.build()(['--help'], standalone_mode=False)",
            HEAVY | DICTIONARIES,
        ),
        ("import lawbench_core as lb; lb.score('1-2', 'B', 'B')", HEAVY | DICTIONARIES),
        ("import lawbench_core as lb; lb.score('1-1', '法', '法'); lb.score('2-1', '法', '发', '罚')", HEAVY),
    ],
)
def test_nothing_heavy_is_imported_unused(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert unwanted & set(ran.stderr.split()) == set()
