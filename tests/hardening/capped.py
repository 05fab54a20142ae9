"""Runs a module's cases under caps: `python -m tests.hardening.capped MODULE` prints a JSON line for each."""

import json
import math
import os
import re
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

from lawbench_core.errors import LawBenchError
from tests.support import ROOT

MEMORY_BYTES = 1_000_000_000
CPU_SECONDS = 15  # for each case, with its imports and the making of its input


def documented():
    """The value of each row of docs/limits.md, by its first cell."""
    text, units = (
        (ROOT / "docs" / "limits.md").read_text(encoding="utf-8"),
        {"kB": 10**3, "MB": 10**6, "MiB": 2**20},
    )
    rows = re.findall(r"(?m)^\| ([^|]+) \| ([\d,]+) ?(\w*)[^|]*\|[^|]+\|$", text)
    return {name: int(number.replace(",", "")) * units.get(unit, 1) for name, number, unit in rows}


class Cases(dict):
    def past(self, row, expected):
        """Marks a function of a row's value. What it raises or returns must hold `expected`."""

        def register(case):
            self[row] = case, expected
            return case

        return register


def main(module):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    limits, (_, hard) = documented(), resource.getrlimit(resource.RLIMIT_CPU)
    for row, (case, _) in import_module(module).CASES.items():
        began = time.process_time()
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(began) + CPU_SECONDS, hard))
        os.environ["LAWBENCH_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
        try:
            said, crashed = str(case(limits[row])), False
        except LawBenchError as error:
            said, crashed = str(error), False
        except Exception:
            said, crashed = traceback.format_exc(), True
        print(json.dumps([row, said, crashed, round(time.process_time() - began, 1)]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
