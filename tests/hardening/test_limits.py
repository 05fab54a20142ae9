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
from tests.hardening.capped import documented
from tests.hardening.limit_names import NOT_MET, ROWS, SENTENCES
from tests.support import ROOT

GROUPS = [f"tests.hardening.past_{name}" for name in ("files", "studies", "serving")]


def value_of(constant):
    module, _, name = constant.rpartition(".")
    return getattr(import_module(f"lawbench_core.{module}"), name)


def test_every_limit_in_the_code_is_accounted_for():
    package = ROOT / "lawbench_core"
    found = [
        ".".join([*path.relative_to(package).with_suffix("").parts, name])
        for path in package.rglob("*.py")
        for name in re.findall(r"(?m)^(_?(?:[A-Z]+_)*MAX_\w+)(?:: \w+)? = ", path.read_text(encoding="utf-8"))
    ]
    assert sorted(found) == sorted(name for name in (*ROWS, *SENTENCES, *NOT_MET) if "MAX_" in name)


def test_each_limit_has_the_value_of_its_own_row():
    rows = documented()
    assert {name: value_of(name) for name in ROWS} == {name: rows[row] for name, row in ROWS.items()}


def test_each_limit_outside_the_table_has_the_value_of_its_own_sentence():
    missing = {}
    for name, (page, words) in SENTENCES.items():
        sentence = words.format(n=value_of(name), mb=value_of(name) / 10**6)
        if sentence not in " ".join((ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8").split()):
            missing[name] = sentence
    assert missing == {}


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
