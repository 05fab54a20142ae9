"""How often the 95% intervals hold the true value, and how often equal models are called different.

python tests/benchmarks/interval_coverage.py [--trials 1000]
"""

import argparse
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from lawbench_core import catalog
from lawbench_core.results.answer_sets import ItemScore
from lawbench_core.statistics.resampling import paired_differences, score_intervals


def right_or_wrong(rng, cases, skill):
    ease = rng.random(cases)
    return {"1-2": [np.c_[rng.random(cases) < ease * own, np.ones(cases)] for own in skill]}


def pooled_edits(rng, cases, skill):
    errors = 1 + rng.poisson(1, cases)
    found = [rng.binomial(errors, own / 2) for own in skill]
    return {"2-1": [np.c_[tp, rng.poisson(0.7, cases), errors - tp] for tp in found]}


def shared_cases(rng, cases, skill):
    """Three tasks that ask the same cases, on which a model is nearly as good in each."""
    grasp = [rng.beta(2 * own, 1, cases) for own in skill]
    return {
        task: [np.c_[0.9 * own + 0.1 * rng.random(cases), np.ones(cases)] for own in grasp]
        for task in ("3-1", "3-4", "3-5")
    }


def simulate(world, cases, trials, skill=(0.9, 0.7)):
    """The coverage of A's score and of A - B, and the share of p-values below 0.05."""
    rng = np.random.default_rng(0)
    population = world(rng, 400_000, skill)
    a, b = (
        np.mean(
            [
                catalog.get_task(task).pooling.combine(sides[side].sum(axis=0))
                for task, sides in population.items()
            ]
        )
        for side in (0, 1)
    )
    outcomes = []
    for _ in range(trials):
        items = {
            task: [
                [ItemScore(str(n), str(n), 0, tuple(row)) for n, row in enumerate(side.tolist())]
                for side in sides
            ]
            for task, sides in world(rng, cases, skill).items()
        }
        score = score_intervals({task: sides[0] for task, sides in items.items()}, {"all": list(items)})[
            "all"
        ]
        pairs = {task: list(zip(*sides, strict=True)) for task, sides in items.items()}
        gap = paired_differences(pairs, {"mean": list(pairs)})["mean"]
        outcomes.append(
            (score[0] <= a <= score[1], gap.interval[0] <= a - b <= gap.interval[1], gap.p < 0.05)
        )
    return np.mean(outcomes, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    print(f"{'items':16}{'cases':>6}{'score':>8}{'A - B':>8}{'false alarms':>14}")
    for world in (right_or_wrong, pooled_edits, shared_cases):
        for cases in (20, 500):
            score, difference, _ = simulate(world, cases, trials)
            alarms = simulate(world, cases, trials, (0.8, 0.8))[2]
            print(f"{world.__name__:16}{cases:6}{score:8.1%}{difference:8.1%}{alarms:14.1%}", flush=True)
