"""docs/limits.md is true and whole, and input just past each limit meets what it says."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module

import pytest

from lawbench_core.errors import InputError
from lawbench_core.studies import definition_file
from tests.hardening.limit_table import documented, in_code
from tests.support import ROOT

GROUPS = [f"tests.hardening.past_{name}" for name in ("files", "studies", "serving")]

# Constants that refuse nothing that a user gives, with the reason.
NOT_MET = {
    "data.download.MAX_DOWNLOAD_BYTES": "only pinned files are downloaded",
    "deployment.space.MAX_FILE_BYTES": "a check on the files of this project",
    "env.remote.MAX_PROCESSES": "the size of a pool",
    "metrics.rouge.MAX_TRACED_PAIRS": "only highlighting is left out",
    "answers.loading.MAX_SETS_IN_UPLOAD": "part of the limit on an upload's answers",
    "studies.analysis.grade_book.MAX_ITEM_COLUMNS": "layout",
    "studies.analysis.spread.MAX_BARS": "layout",
    "graders.explaining.MAX_CELL_LENGTH": "layout",
    "ui.middleware.MAX_CACHED_BYTES": "the size of a cache",
    "ui.pages.leaderboard.radar.MAX_ROWS": "layout",
    "ui.pages.organiser.reports.figure.MAX_MODELS": "layout",
    "ui.pages.organiser.rights.MAX_FORM_FIELDS": "more than a form with the most items has",
}


def test_the_table_has_the_values_of_the_code():
    assert documented() == {name: in_code(name) for name in documented()}


def test_every_limit_is_in_the_table():
    package, found = ROOT / "lawbench_core", set()
    for path in package.rglob("*.py"):
        module = ".".join(path.relative_to(package).with_suffix("").parts).removesuffix(".__init__")
        names = re.findall(r"(?m)^((?:[A-Z]+_)*MAX_\w+)(?:: \w+)? = ", path.read_text(encoding="utf-8"))
        found |= {f"{module}.{name}" for name in names}
    assert found - documented().keys() == NOT_MET.keys()


def test_every_row_has_a_case():
    assert {name for group in GROUPS for name in import_module(group).CASES} == documented().keys()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")
@pytest.mark.parametrize("group", GROUPS)
def test_just_past_each_limit(group, tmp_path):
    # Each thread of a numerical library reserves memory that counts against the cap.
    env = {**os.environ, "PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "tests.hardening.capped", group]
    child = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, encoding="utf-8")
    outcomes = {
        name: (said, crashed) for name, said, crashed, _ in map(json.loads, child.stdout.splitlines())
    }
    wrong = {}
    for name, (_, expected) in import_module(group).CASES.items():
        said, crashed = outcomes.get(name, (f"ended by {child.returncode}: {child.stderr}", True))
        if crashed or expected not in said:
            wrong[name] = said[-600:]
    assert not wrong, json.dumps(wrong, ensure_ascii=False, indent=1)


@pytest.mark.parametrize(
    "text",
    [
        "title: &t [*t]",
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
    ],
)
def test_aliases_cannot_blow_up_a_definition(text):
    with pytest.raises(InputError, match="limit of 10,000,000 characters"):
        definition_file.from_bytes(text.encode(), "study.yaml")
