"""Libraries that come only with an extra."""

from importlib.util import find_spec

from lawbench_core.errors import LawBenchError

_MODULES = {"env": "ors", "parquet": "pyarrow"}


def require_extra(extra: str) -> None:
    if find_spec(_MODULES[extra]) is None:
        raise LawBenchError("env.missing_extra", extra=extra)
