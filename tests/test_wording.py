import re
from string import Formatter

import pytest

from lawbench_core import catalog
from lawbench_core.resources import ASSETS
from lawbench_core.wording import LANGUAGES, entries, say
from tests.support import ROOT

AREAS = sorted(path.stem for path in (ASSETS / "text").glob("*.toml"))
KEY_IN_USE = re.compile(
    r"""\b(?:message|Message|say|t|\w+Error|DataUnavailable|Withheld)\(\s*["'](\w+\.[\w.-]+)["']\s*[,)]"""
)


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_take_the_same_values(area):
    for key, forms in entries(area).items():
        assert set(forms) == set(LANGUAGES), key
        zh, en = ({field for _, field, _, _ in Formatter().parse(forms[form]) if field} for form in LANGUAGES)
        assert zh == en or key.endswith(".instruction"), key


def test_every_key_in_use_has_text():
    known = {key for area in AREAS for key in entries(area)}
    sources = [*(ROOT / "lawbench_core").rglob("*.py"), *(ASSETS / "templates").rglob("*.*")]
    used = {key for path in sources for key in KEY_IN_USE.findall(path.read_text(encoding="utf-8"))}
    assert len(used) > 50 and used - known == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_task_is_named_and_described(language):
    for task in catalog.tasks():
        keys = (f"{task.suite}.level.{task.level}", f"{task.suite}.metric.{task.metric}")
        assert all(say(text, language) for text in (task.name, task.description, *keys))


def test_every_kind_of_fault_has_a_heading():
    areas = ("audit.fault.", "audit.kind.")
    faults, kinds = ({k.removeprefix(area) for k in entries("audit") if k.startswith(area)} for area in areas)
    assert faults == kinds != set()
