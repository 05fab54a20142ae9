import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lawbench_core.results.answer_sets import ItemScore
from lawbench_core.statistics import resampling
from lawbench_core.statistics.resampling import holm, paired_differences, score_intervals
from tests.benchmarks import interval_coverage as worlds


def items(values, case=str):
    return [ItemScore(str(n), case(n), 0, (value, 1.0)) for n, value in enumerate(values)]


def width(interval):
    return interval[1] - interval[0]


@pytest.mark.parametrize("world", [worlds.right_or_wrong, worlds.pooled_edits, worlds.shared_cases])
def test_intervals_cover_the_truth(world, monkeypatch):
    monkeypatch.setattr(resampling, "RESAMPLES", 400)
    monkeypatch.setattr(resampling, "PAIRED_RESAMPLES", 400)
    score, difference, alarms = worlds.simulate(world, 50, 250, (0.8, 0.8))
    # Three standard errors of 250 trials on each side.
    assert 0.908 < score < 0.992 and 0.908 < difference < 0.992 and alarms < 0.092


def test_an_interval_agrees_with_the_exact_binomial_one():
    exact = stats.binomtest(276, 500).proportion_ci()
    assert score_intervals({"1-2": items([1] * 276 + [0] * 224)}, {})["1-2"] == pytest.approx(
        exact, abs=0.005
    )
    exact = stats.binomtest(10, 10).proportion_ci()
    assert score_intervals({"1-2": items([1] * 10)}, {})["1-2"] == pytest.approx(exact)


def test_tasks_that_share_cases_do_not_narrow_the_mean():
    own, means = [n % 2 for n in range(400)], {"mean": ["3-4", "3-5"]}
    shared = score_intervals({"3-4": items(own), "3-5": items(own)}, means)
    apart = score_intervals({"3-4": items(own), "3-5": items(own, "other {}".format)}, means)
    assert width(shared["mean"]) == pytest.approx(width(shared["3-4"]), rel=0.03)
    assert width(apart["mean"]) == pytest.approx(width(shared["mean"]) / 2**0.5, rel=0.1)


def test_a_mean_has_an_interval_only_if_every_task_is_accounted_for():
    known, means = {"1-2": items([0, 1] * 250)}, {"mean": ["1-2", "2-9"]}
    assert "mean" not in score_intervals(known, means)
    both = score_intervals(known, means, {"2-9": (0.5, 500)})
    assert width(both["mean"]) == pytest.approx(width(both["1-2"]) / 2**0.5, rel=0.1)


def test_the_p_value_agrees_with_mcnemars_exact_test():
    a, b = items([1] * 20 + [0] * 10 + [1] * 70), items([0] * 20 + [1] * 10 + [1] * 70)
    result = paired_differences({"1-2": list(zip(a, b, strict=True))})["1-2"]
    assert result.difference == pytest.approx(0.1)
    assert result.p == pytest.approx(stats.binomtest(20, 30).pvalue, abs=0.01)
    same = paired_differences({"1-2": list(zip(a, a, strict=True))}, {"mean": ["1-2"]})["mean"]
    assert (same.difference, same.interval, same.p) == (0, (0, 0), 1)


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=2, max_size=8))
def test_swapping_the_sides_mirrors_the_result(values):
    a, b = (items(side) for side in zip(*values, strict=True))
    one, other = (
        paired_differences({"1-1": list(zip(*sides, strict=True))})["1-1"] for sides in ((a, b), (b, a))
    )
    assert one.interval[0] <= one.difference <= one.interval[1]
    assert (-one.interval[1], -one.interval[0], one.p) == pytest.approx((*other.interval, other.p), abs=1e-9)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
