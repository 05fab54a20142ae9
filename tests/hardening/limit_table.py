"""The table in docs/limits.md."""

import re
from importlib import import_module

from tests.support import ROOT

_UNITS = {"kB": 10**3, "MB": 10**6, "MiB": 2**20}


def documented():
    """Each row's value, by its constant."""
    text = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\|[^|]+\| ([\d,]+) ?(\w*)[^|]*\|[^|]+\| `([\w.]+)` \|$", text)
    return {name: int(number.replace(",", "")) * _UNITS.get(unit, 1) for number, unit, name in rows}


def in_code(name):
    module, _, constant = name.rpartition(".")
    value = getattr(import_module(f"lawbench_core.{module}"), constant)
    if isinstance(value, str):  # a pattern
        return max(length for length in range(1000) if re.fullmatch(value, "a" * length))
    if isinstance(value, dict):  # by path
        return max(value.values())
    return value() if callable(value) else value
