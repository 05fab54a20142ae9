"""How well the split `mini` stands for the whole: python -m tests.benchmarks.mini_split

`--draw` prints the split as it was first drawn. It is fixed, so the bundled file must never be written again.
"""

import hashlib
import json
import sys
from statistics import fmean

from scipy.stats import spearmanr

import lawbench_core as lb
from lawbench_core import catalog
from lawbench_core.leaderboard import item_table
from lawbench_core.leaderboard.audit.faults import find_faults

SEED, ITEMS_A_TASK = 3, 10
TASKS = [task.id for task in catalog.get_suite("lawbench").tasks]


def draw():
    """A seeded random sample, without flagged golds, repeated cases, or items that no model was asked."""
    cases, chosen = set(), {}
    for task in TASKS:
        examples = lb.load(task, "zero_shot")
        flagged = {item.split("/")[2] for fault in find_faults(task, "zero_shot") for item in fault.items}
        asked = any(map(item_table.values, examples))
        chosen[task] = []
        for example in sorted(examples, key=lambda e: hashlib.sha256(f"{SEED} {e.id}".encode()).digest()):
            sound = example.item.own not in flagged and (item_table.values(example) or not asked)
            if sound and catalog.case_of(example) not in cases and len(chosen[task]) < ITEMS_A_TASK:
                cases.add(catalog.case_of(example))
                chosen[task].append(example.item.own)
        chosen[task].sort(key=int)
    return chosen


def agreement(reading):
    """Spearman's correlation and the mean error, over the models' means of the tasks that both have."""
    whole, mini = (item_table.table_of("lawbench").cells(split, reading) for split in ("zero_shot", "mini"))
    pairs = [
        [fmean(side[model][task][0] for task in TASKS if task in mini[model]) for side in (whole, mini)]
        for model in mini
    ]
    return spearmanr(pairs).statistic, fmean(abs(a - b) for a, b in pairs)


if __name__ == "__main__":
    if "--draw" in sys.argv:
        print(json.dumps(draw()).replace("], ", "],\n "))
    else:
        for reading in ("official", "corrected"):
            correlation, error = agreement(reading)
            print(f"{reading}: Spearman {correlation:.3f}, mean error {100 * error:.2f} points")
