import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from docfreq_index.experiment.significance import compare, holm


@pytest.mark.parametrize("n", [2, 5, 200])
def test_tests_and_intervals_are_scipys(n):
    rng = np.random.default_rng(n)
    baseline = rng.random(n)
    systems = baseline + rng.normal([[-0.05], [0], [0.1]], 0.2, (3, n))
    for own, found in zip(systems, compare(baseline, systems), strict=True):
        expected = stats.ttest_rel(own, baseline)
        assert found.p == pytest.approx(expected.pvalue)
        assert (found.low, found.high) == pytest.approx(expected.confidence_interval())
        assert (found.better, found.worse) == (sum(own > baseline), sum(own < baseline))


@given(st.lists(st.floats(0, 0.1), min_size=1, max_size=8), st.floats(0.001, 0.2))
def test_holm_rejects_what_the_step_down_procedure_does(p, level):
    rejected = []
    for step, index in enumerate(np.argsort(p)):
        if p[index] * (len(p) - step) >= level:
            break
        rejected.append(index)
    assert np.flatnonzero(holm(np.array(p)) < level).tolist() == sorted(rejected)


def test_changes_that_do_not_vary():
    baseline = np.array([0.1, 0.2, 0.3])
    same, shifted = compare(baseline, np.array([[0.1, 0.2, 0.1 + 0.2], baseline + 0.25]))
    assert same == (0, 0, 0, 0, 0, 1, 1)
    assert shifted == (0.25, 0.25, 0.25, 3, 0, 0, 0)


def test_one_query_has_no_test():
    assert compare(np.array([0.5]), np.array([[1.0]])) == [(0.5, None, None, 1, 0, None, None)]
