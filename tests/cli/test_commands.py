import json

import pytest

from tests.support import lawbench


def test_tasks_as_json():
    listed = json.loads(lawbench("tasks", "--suite", "lawbench", "--json").stdout)
    assert (len(listed), len({task["metric"] for task in listed})) == (20, 11)
    assert listed[0] == {"id": "1-1", "suite": "lawbench", "name": "Article recitation", "metric": "rouge_l"}


def test_a_table_prints_under_an_ascii_locale():
    shown = lawbench("tasks", env={"PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii", "LC_ALL": "C"})
    assert shown.returncode == 0 and "Criminal damages" in shown.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ("tasks", "--suite", "nope"),
        ("tasks", "--nope"),
        ("data", "import", "nowhere"),
        ("data", "fetch", "--model", "x"),
    ],
)
def test_bad_input_exits_2_with_one_line(arguments):
    failed = lawbench(*arguments)
    assert (failed.returncode, failed.stdout, len(failed.stderr.splitlines())) == (2, "", 1)
