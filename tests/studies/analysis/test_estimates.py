import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lawbench_core.statistics.agreement import interval_alpha, nominal_alpha
from lawbench_core.studies.analysis import planning
from lawbench_core.studies.analysis.estimates import Cells
from tests.benchmarks import study_coverage

# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, twelve units.
UNITS = [[1] * 3, [2, 2, 3, 2], [3] * 4, [3] * 4, [2] * 4, [1, 2, 3, 4], [4] * 4, [1, 1, 2, 1], [2] * 4]
UNITS += [[5] * 3, [1] * 2, [3]]
# Shrout and Fleiss (1979), table 2, as judges by targets. Its mean squares are 11.24, 32.49 and 1.02.
RATINGS = np.array([[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]], float)


def crossed(scores, cases=None, tasks=None):
    person, item = (own.ravel() for own in np.indices(scores.shape))
    case = item if cases is None else np.array(cases)[item]
    task = 0 * item if tasks is None else np.array(tasks)[item]
    return Cells(person, item, case, task, scores.ravel() * 1.0, np.ones(scores.size))


def test_alpha_of_the_published_example():
    assert nominal_alpha(UNITS) == pytest.approx(0.743, abs=5e-4)
    assert interval_alpha(UNITS) == pytest.approx(0.849, abs=5e-4)


@given(st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=5), min_size=1, max_size=10))
def test_alpha_equals_an_independent_library(units):
    table = np.array([unit + [np.nan] * (5 - len(unit)) for unit in units]).T
    varied = len({value for unit in units if len(unit) > 1 for value in unit}) > 1
    for level, alpha in (("nominal", nominal_alpha), ("interval", interval_alpha)):
        expected = pytest.approx(krippendorff.alpha(table, level_of_measurement=level)) if varied else None
        assert alpha(units) == expected


def test_variance_components_of_the_published_example():
    expected = (11.24 - 1.02) / 4, (32.49 - 1.02) / 6, 1.02
    assert planning.components(RATINGS) == pytest.approx(expected, abs=0.005)


def test_the_paired_test_has_the_two_way_clustered_variance():
    rng = np.random.default_rng(3)
    scores = rng.random((9, 1)) / 2 + rng.random((1, 60)) / 4 + rng.random((9, 60)) / 4
    model = rng.random(60) / 2
    gaps = scores - model
    people, items, answers = (stats.sem(own) ** 2 for own in (gaps.mean(1), gaps.mean(0), gaps.ravel()))
    variance = people + items - answers
    t = stats.t(variance**2 / (people**2 / 8 + items**2 / 59))
    gap = crossed(scores).against(model, np.ones(60))
    assert gap.p == pytest.approx(2 * t.sf(abs(gaps.mean()) / variance**0.5))
    assert gap.interval == pytest.approx(gaps.mean() + np.array(t.interval(0.95)) * variance**0.5)


def test_with_identical_people_it_is_the_usual_paired_t_test():
    own, model = np.random.default_rng(4).random((2, 40))
    gap = crossed(np.tile(own, (5, 1))).against(model, np.ones(40))
    assert gap.p == pytest.approx(stats.ttest_rel(own, model).pvalue)


def test_more_items_do_not_make_up_for_few_people_nor_the_other_way():
    scores = np.tile([[0.2], [0.5], [0.8]], (1, 500))
    for cells in (crossed(scores), crossed(scores.T)):
        low, high = cells.estimate().interval
        assert low < 0.2 and high > 0.8


def test_items_of_one_case_count_as_one():
    scores = np.random.default_rng(5).random((1, 12)) + np.zeros((6, 1))
    twice = crossed(np.tile(scores, 2), cases=[*range(12)] * 2)
    assert twice.estimate().interval == pytest.approx(crossed(scores).estimate().interval)


def test_items_weigh_the_same_however_many_answered_and_so_do_tasks():
    cells = crossed(np.array([[1, 0, 1], [1, 0, 1], [1, 0, 1]]), tasks=[0, 0, 1])
    assert cells.where((cells.item != 1) | (cells.person == 0)).estimate().score == pytest.approx(0.75)


@given(
    st.integers(1, 4), st.integers(1, 5), st.integers(0, 999), st.sampled_from([(0, 1), (1,), (-0.4, 0.3)])
)
def test_any_study_has_an_interval_around_its_score_or_none(people, items, seed, values):
    rng = np.random.default_rng(seed)
    cells = crossed(rng.choice(values, (people, items)), tasks=rng.integers(3, size=items))
    own, gap = cells.estimate(), cells.against(rng.choice(values, items), np.ones(items))
    if min(people, items) == 1:
        assert own.interval is gap.interval is gap.p is None
    else:
        assert own.interval[0] <= own.score <= own.interval[1] <= 1 and own.interval[0] < own.interval[1]
        assert gap.interval[0] <= gap.difference <= gap.interval[1] and 0 < gap.p <= 1


@pytest.mark.parametrize("kind", [study_coverage.right_or_wrong, study_coverage.pooled_edits])
def test_intervals_cover_where_those_over_items_alone_do_not(kind):
    found = study_coverage.measure(kind, (8, 40, 1, 8), trials=300)
    assert 0.92 <= found["coverage"] <= 0.99 and found["items_only"] < 0.88 and found["false_alarms"] < 0.08


def test_a_planned_study_comes_out_as_wide_as_planned():
    spread = planning.Spread("1-1", 500, 3, items=0.01, people=0.004, rest=0.012)
    design, rng, widths = planning.smallest([spread], 0.08, 3, 10), np.random.default_rng(6), []
    item = np.repeat(np.arange(design.items_per_task), 3)
    for _ in range(60):
        person = rng.permutation(len(item)) % design.people
        parts = rng.normal(0, 0.1, item.max() + 1)[item] + rng.normal(0, 0.004**0.5, design.people)[person]
        scores = 0.5 + parts + rng.normal(0, 0.012**0.5, len(item))
        widths.append(
            np.ptp(Cells(person, item, item, 0 * item, scores, np.ones(len(item))).estimate().interval)
        )
    assert design.enough and np.mean(widths) == pytest.approx(0.08, rel=0.08)
