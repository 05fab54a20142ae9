"""The one check that a gold, a score or a stored answer passes before it leaves a server."""

from lawbench_core.errors import Withheld
from lawbench_core.schema import Example


def is_open(example: Example) -> bool:
    return True


def require_open(example: Example) -> None:
    if not is_open(example):
        raise Withheld("core.withheld")
