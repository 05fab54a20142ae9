"""The results that the organiser has added for everyone, kept in the store."""

import hashlib
import json

from lawbench_core.errors import InputError
from lawbench_core.suites.citation.results import result_file
from lawbench_core.suites.citation.results.result_file import Result

VERSION = 1
_PREFIX = "citation_result:"


def rows() -> dict[str, Result]:
    """By an id that is safe in a link."""
    from lawbench_core.store import server_values

    found = {}
    for key in server_values.keys(_PREFIX):
        if stored := server_values.get(key):
            if stored["version"] > VERSION:
                raise InputError("citation.page.newer")
            found[key.removeprefix(_PREFIX)] = result_file.parse(stored["result"], key)
    return found


def row_id(result: Result) -> str:
    """A model has one row for each split and scorer."""
    return hashlib.sha256(json.dumps([result.model, *result.scale]).encode()).hexdigest()[:16]


def add(result: Result) -> None:
    from lawbench_core.store import server_values

    document = result_file.dump(result)
    result_file.parse(document, result.model)  # never keep what could not be read back
    server_values.put(_PREFIX + row_id(result), {"version": VERSION, "result": document})


def remove(row: str) -> None:
    from lawbench_core.store import server_values

    if row in rows():
        server_values.remove(_PREFIX + row)
