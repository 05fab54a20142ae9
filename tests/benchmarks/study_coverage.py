"""How often a study's 95% intervals hold the true value, and how often an equal model is called different.

python tests/benchmarks/study_coverage.py [--trials 1000]

People and items are drawn anew in each trial. `items only` is the usual interval, which takes the people as
fixed.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from scipy.special import expit

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from lawbench_core.studies.analysis.estimates import Cells, critical

# People, items a task, tasks, people an item.
DESIGNS = [(3, 20, 1, 3), (8, 40, 1, 8), (8, 40, 1, 3), (20, 100, 1, 1), (30, 10, 1, 30), (12, 10, 4, 4)]
DESIGNS += [(100, 5, 1, 100), (30, 1, 10, 30)]


def right_or_wrong(rng, advantage, edits):
    return (rng.random(advantage.shape) < expit(advantage + 0.4)) * 1.0, np.ones(advantage.shape)


def near_ceiling(rng, advantage, edits):
    return right_or_wrong(rng, advantage + 2.6, edits)


def graded(rng, advantage, edits):
    return expit(advantage / 2 - 1 + rng.normal(0, 0.5, advantage.shape)), np.ones(advantage.shape)


def pooled_edits(rng, advantage, edits):
    hits = rng.binomial(edits, expit(advantage))
    return 1.25 * hits, 1.25 * hits + rng.poisson(0.7, advantage.shape) + 0.25 * (edits - hits)


KINDS = (right_or_wrong, near_ceiling, graded, pooled_edits)
SKILL = 0.8  # the spread of people, beside 1 for items


def draw(rng, kind, design):
    """A study, and a model that is as good as people are on average."""
    people, size, tasks, per_item = design
    items = size * tasks
    ease, edits, skill = rng.normal(size=items), 1 + rng.poisson(1, items), rng.normal(0, SKILL, people)
    item = np.repeat(np.arange(items), per_item)
    person = rng.random((items, people)).argsort(axis=1)[:, :per_item].ravel()
    cells = Cells(person, item, item, item // size, *kind(rng, ease[item] + skill[person], edits[item]))
    return cells, kind(rng, ease + rng.normal(0, SKILL, items), edits)


def measure(kind, design, trials, seed=0):
    rng, many = np.random.default_rng(seed), 400_000
    earned, possible = kind(rng, rng.normal(0, np.hypot(1, SKILL), many), 1 + rng.poisson(1, many))
    truth, rows = earned.sum() / possible.sum(), []
    for _ in range(trials):
        cells, model = draw(rng, kind, design)
        own, gap = cells.estimate(), cells.against(*model)
        above, below = np.bincount(cells.item, cells.earned), np.bincount(cells.item, cells.possible)
        error = np.std(above - own.score * below, ddof=1) / below.mean() / len(above) ** 0.5
        low, high = own.interval
        naive = abs(own.score - truth) <= critical(len(above) - 1) * error
        rows.append((low <= truth <= high, high - low, naive, gap.p < 0.05))
    return dict(zip(("coverage", "width", "items_only", "false_alarms"), np.mean(rows, axis=0), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    print(f"{'scores':15}people items tasks   k  coverage   width  items only  false alarms")
    for kind in KINDS:
        for design in DESIGNS:
            if kind is pooled_edits and design[2] > 1:  # a study has only one such task
                continue
            sizes = "{:6}{:6}{:6}{:4}".format(*design)
            figures = "{:10.1%}{:8.3f}{:12.1%}{:14.1%}".format(*measure(kind, design, trials).values())
            print(f"{kind.__name__:15}{sizes}{figures}", flush=True)


if __name__ == "__main__":
    main()
