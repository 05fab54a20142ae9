"""The scores that LawBench's authors published."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass

from lawbench_core.data import download
from lawbench_core.resources import ASSETS
from lawbench_core.suites.lawbench import files

# The original scorer always reports 0 for this task, through a misspelt key.
_RATE_NEVER_COUNTED = "2-6"


@dataclass(frozen=True)
class Published:
    """By model and task, the score and the abstention rate where it is known."""

    cells: dict[str, dict[str, tuple[float, float | None]]]
    only_best_five: bool = False


def published_scores(split: str) -> Published:
    """All models' if the results have been downloaded; else the five best, which are bundled."""
    if split not in files.SPLITS:
        return Published({})
    content = download.read_stored(files.results_file(split))
    if content is None:
        best = json.loads((ASSETS / "lawbench" / "best_five.json").read_bytes())[split]
        return Published({m: {task: (score, None) for task, score in best[m].items()} for m in best}, True)
    cells: dict[str, dict[str, tuple[float, float | None]]] = defaultdict(dict)
    for row in csv.DictReader(content.decode("utf-8").splitlines()):
        rate = None if row["task"] == _RATE_NEVER_COUNTED else float(row["abstention_rate"])
        cells[row["model_name"]][row["task"]] = float(row["score"]), rate
    return Published(dict(cells))
