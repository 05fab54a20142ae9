"""Python before 3.11.5, such as Debian 12's, mismatches a possessive repeat of a group: `(?:ab)++`.

It gives wrong scores and no error. An atomic group, `(?>(?:ab)+)`, means the same and works there.
"""

import pkgutil
import re
from importlib import import_module
from re import _compiler, _constants, _parser

import pytest

import lawbench_core
from tests.support import ROOT

ON_A_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+(?!,-)")  # and not in a list of punctuation
ROOMS = ("data", "importing", "law", "metrics", "readers", "results", "suites")


def repeats_a_group(node):
    match node:
        case (_constants.POSSESSIVE_REPEAT, (_, _, body)) if not _compiler._simple(body):
            return True
        case _parser.SubPattern() | list() | tuple():
            return any(map(repeats_a_group, node))
    return False


@pytest.mark.parametrize("pattern", ["x(?:ab)++", "(?:x|(a|bc){0,3}+)", "(?=(?:ab)?+)"])
def test_both_checks_find_one(pattern):
    assert ON_A_GROUP.search(pattern) and repeats_a_group(_parser.parse(pattern))


def test_none_is_written():
    sources = [path for folder in ("lawbench_core", "examples") for path in (ROOT / folder).rglob("*.py")]
    assert [path for path in sources if ON_A_GROUP.search(path.read_text(encoding="utf-8"))] == []


def test_none_is_put_together_from_parts():
    names = (found.name for found in pkgutil.walk_packages(lawbench_core.__path__, "lawbench_core."))
    modules = [import_module(name) for name in names if name.split(".")[1] in ROOMS]
    patterns = {own for module in modules for own in vars(module).values() if isinstance(own, re.Pattern)}
    assert len(patterns) > 100
    assert [own for own in patterns if repeats_a_group(_parser.parse(own.pattern, own.flags))] == []
