"""The few figures that have been published. None is a whole row, so they are shown but not ranked."""

import json
from dataclasses import dataclass
from functools import cache

from lawbench_core.resources import ASSETS


@dataclass(frozen=True)
class Published:
    model: str | None  # None for the best of the paper's 21 models, which differs by category
    figures: dict[str, float]
    standing: str  # a key under citation.standing
    source: str


@cache
def published() -> tuple[Published, ...]:
    return tuple(
        Published(**row) for row in json.loads((ASSETS / "citation" / "published.json").read_bytes())
    )
