"""Runs a module's cases under caps: `python -m tests.hardening.capped MODULE` prints a JSON line for each."""

import json
import math
import os
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

from lawbench_core.errors import LawBenchError
from tests.hardening.limit_table import documented

MEMORY_BYTES = 1_000_000_000
CPU_SECONDS = 15  # for each case, with its imports and the making of its input


class Cases(dict):
    def past(self, constant, expected):
        """Marks a function of the limit. What it raises or returns must hold `expected`."""

        def register(case):
            self[constant] = case, expected
            return case

        return register


def main(module):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    limits, (_, hard) = documented(), resource.getrlimit(resource.RLIMIT_CPU)
    for constant, (case, _) in import_module(module).CASES.items():
        began = time.process_time()
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(began) + CPU_SECONDS, hard))
        os.environ["LAWBENCH_HOME"] = tempfile.mkdtemp(dir=Path.cwd())
        try:
            said, crashed = str(case(limits[constant])), False
        except LawBenchError as error:
            said, crashed = str(error), False
        except Exception:
            said, crashed = traceback.format_exc(), True
        print(json.dumps([constant, said, crashed, round(time.process_time() - began, 1)]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
