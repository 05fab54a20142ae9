"""A user's file that is one JSON document."""

import json
from collections.abc import Callable
from typing import Any

from lawbench_core.errors import InputError, excerpt


def parse(text: str, file: str, field_of: Callable[[str], str] | None = None) -> Any:
    """With `field_of`, each key stands for a field, and an object that gives one twice is refused."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in pairs:
            if (field := (field_of or str)(key)) in fields:
                raise InputError("data.repeated_field", file=file, field=excerpt(key))
            fields[field] = value
        return fields

    try:
        return json.loads(text.rstrip("\x1a"), strict=False, object_pairs_hook=field_of and once_each)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError("data.pack.not_json", file=file, cause=excerpt(error, 100)) from error
