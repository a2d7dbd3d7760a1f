from dataclasses import astuple

import numpy as np
import pytest
import scipy.sparse as sp
from scipy import linalg, optimize, signal, special, stats

from docfreq_index import Counts
from docfreq_index.term_tests.once_each import scattered_df
from docfreq_index.term_tests.repeats import _non_decreasing
from docfreq_index.term_tests.verdicts import judge_terms, q_values

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

N, TERMS = 1500, 1000


def varied_lengths(rng):
    return 5 + rng.gamma(2, 60, N).astype(int)


def katz(rng):
    alpha, beta = rng.uniform(0.02, 1, TERMS), np.exp(rng.uniform(-2, 2, TERMS))
    table = (rng.geometric(1 / (1 + beta), (N, TERMS)) - 1) * (rng.random((N, TERMS)) < alpha)
    return table, table.sum(axis=1)


def negative_binomial(rng, lengths=None):
    lengths = np.full(N, 120) if lengths is None else lengths
    r, rate = np.exp(rng.uniform(-3, 6, TERMS)), np.exp(rng.uniform(-9, -3, TERMS))
    return rng.poisson(rng.gamma(r, lengths[:, None] * rate / r)), lengths


def scaled_by_length(rng):
    return negative_binomial(rng, varied_lengths(rng))


def assert_calibrated(tests, n_terms):
    """No p-value is small more often than it claims, give or take chance."""
    for p in tests.repeats_p, tests.once_p:
        for level in 0.05, 0.01, 0.001:
            assert (p <= level).sum() <= stats.binom.isf(0.001, n_terms, level)
    assert not tests.flagged.any()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("draw", [katz, negative_binomial, scaled_by_length])
def test_natural_counts_are_not_flagged(draw, seed):
    table, lengths = draw(np.random.default_rng(seed))
    assert_calibrated(judge_terms(table, lengths), (table.sum(axis=0) >= 10).sum())


@pytest.fixture(scope="module")
def docstrings():
    modules = linalg, optimize, signal, special, stats
    found = {getattr(module, name).__doc__ for module in modules for name in module.__all__}
    return Counts.from_texts(sorted(filter(None, found)))


def test_real_text_is_flagged_only_until_it_is_shuffled(docstrings):
    lengths = docstrings.lengths
    assert judge_terms(docstrings.matrix, lengths).flagged[docstrings.column("examples")]
    for seed in range(5):
        columns = np.random.default_rng(seed).permutation(docstrings.order)
        rows = np.repeat(np.arange(len(lengths)), lengths)
        shuffled = sp.csr_array((np.ones(len(rows), int), (rows, columns)))
        assert_calibrated(judge_terms(shuffled, lengths), (docstrings.term_cf >= 10).sum())


def test_planted_terms_are_found_by_the_right_test():
    rng = np.random.default_rng(0)
    table, lengths = scaled_by_length(rng)
    carriers, real = rng.random(N) < 0.5, rng.poisson(lengths / 1000)
    few = rng.random(N) < 0.04
    planted = [carriers, carriers + real, 3 * few, 4 * few + real]
    tests = judge_terms(np.column_stack([*planted, table]), lengths)
    assert np.flatnonzero(tests.flagged).tolist() == [0, 1, 2, 3]
    assert (tests.once_q[:4] < 0.01).tolist() == [True, True, False, False]
    assert (tests.repeats_q[2:4] < 0.01).all()
    truth = [1, carriers.sum() / planted[1].sum(), 1, 4 * few.sum() / planted[3].sum()]
    assert tests.share[:2] == pytest.approx(truth[:2], abs=0.04)
    assert tests.share[2:4] == pytest.approx(truth[2:], abs=0.15)
    assert not tests.share[4:].any()


def test_the_order_of_rows_and_columns_does_not_matter(docstrings):
    rng = np.random.default_rng(0)
    rows, columns = map(rng.permutation, docstrings.matrix.shape)
    before = judge_terms(docstrings.matrix, docstrings.lengths)
    after = judge_terms(docstrings.matrix[rows][:, columns], docstrings.lengths[rows])
    for old, new in zip(astuple(before), astuple(after), strict=True):
        assert np.allclose(old[columns], new, atol=0)


@pytest.mark.parametrize("table", [np.zeros((0, 0)), np.zeros((4, 2)), [[12]], [[1]] * 30])
def test_corpora_with_nothing_to_judge(table):
    table = np.array(table, int)
    assert (judge_terms(table, table.sum(axis=1)).q == 1).all()


def test_the_parts_equal_scipys():
    rng = np.random.default_rng(0)
    p = rng.random(200) ** 3
    assert q_values(p) == pytest.approx(stats.false_discovery_control(p))

    trials = rng.integers(1, 50, (30, 8))
    successes = rng.binomial(trials, 0.5)
    for fitted, s, t in zip(_non_decreasing(successes, trials), successes, trials, strict=True):
        assert fitted == pytest.approx(optimize.isotonic_regression(s / t, weights=t).x)

    lengths, cf = np.array([0, 2, 2, 9, 40]), np.array([1, 7, 53])
    expected = [stats.hypergeom.sf(0, 53, n, lengths[1:]).sum() for n in cf]
    assert scattered_df(cf, lengths) == pytest.approx(expected)
