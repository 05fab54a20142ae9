"""Each task's scale under the official reading: the gold itself, trivial answers and the published models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lawbench_core import catalog, scoring
from lawbench_core.data import download
from lawbench_core.leaderboard.baselines import Baseline, baselines
from lawbench_core.leaderboard.published import published_scores
from lawbench_core.schema import Aggregate
from lawbench_core.suites.lawbench import files


@dataclass(frozen=True)
class Scale:
    task: str
    split: str
    gold: Aggregate  # each gold, submitted as its own answer
    baselines: tuple[Baseline, ...]  # best first
    models: Mapping[str, float]  # published scores, best first; none for a pack

    @property
    def models_beaten(self) -> int:
        """How many published models score less than the best trivial answer."""
        return sum(score < self.baselines[0].score for score in self.models.values())


def measure_scale(task_id: str, split: str) -> Scale:
    examples = catalog.load(task_id, split)
    own = [scoring.score_example(example, example.gold, "official", explain=False) for example in examples]
    trivial = tuple(replace(baseline, scores=()) for baseline in baselines(task_id, split, "official"))
    gold = scoring.aggregate(task_id, own, split, "official")
    return Scale(task_id, split, gold, trivial, _published(task_id, split))


def _published(task_id: str, split: str) -> dict[str, float]:
    if split not in files.SPLITS or not download.obtainable(files.results_file(split)):
        return {}
    scores = {model: cells[task_id][0] for model, cells in published_scores(split).cells.items()}
    return dict(sorted(scores.items(), key=lambda entry: -entry[1]))
