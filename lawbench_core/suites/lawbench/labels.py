"""The benchmark's label lists."""

import json

from lawbench_core.resources import ASSETS

_LISTS = json.loads((ASSETS / "lawbench" / "labels.json").read_bytes())

LABELS: dict[str, tuple[str, ...]] = {key: tuple(v) for key, v in _LISTS.items() if isinstance(v, list)}
CHARGES_ONLY_IN_GOLD = LABELS["3-3_only_in_gold"]
