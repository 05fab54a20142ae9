"""What the published models' scores say of the data: items that none gets right, and cells out of line."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, linear_regression, median

from lawbench_core.leaderboard import item_table
from lawbench_core.leaderboard.rules import Scores
from lawbench_core.schema import Example

# A cell is out of line if it is this far above what the model's other tasks predict, by both measures.
LEAST_POINTS = 0.20
LEAST_DEVIATIONS = 4
_FEWEST_MODELS = 20
_MAD_TO_DEVIATION = 1.4826


def nobody_gets(examples: Sequence[Example]) -> list[Example]:
    """Those on which no model earns anything, even with its answer taken as it was meant."""
    return [example for example in examples if item_table.difficulty(example) == 1]


def out_of_line(task_id: str, scores: Mapping[str, Scores]) -> Iterator[tuple[str, float, float]]:
    """Models, each with its score and the one that a line through all the models predicts for it."""
    scores = {model: own for model, own in scores.items() if task_id in own and len(own) > 1}
    if len(scores) < _FEWEST_MODELS:
        return
    elsewhere = [fmean(score for task, score in own.items() if task != task_id) for own in scores.values()]
    here = [own[task_id] for own in scores.values()]
    slope, intercept = linear_regression(elsewhere, here)
    gaps = [score - slope * rest - intercept for score, rest in zip(here, elsewhere, strict=True)]
    deviation = _MAD_TO_DEVIATION * median(abs(gap - median(gaps)) for gap in gaps)
    for model, score, gap in zip(scores, here, gaps, strict=True):
        if gap >= max(LEAST_POINTS, LEAST_DEVIATIONS * deviation):
            yield model, score, score - gap
