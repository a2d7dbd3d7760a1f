import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from docfreq_index.errors import InputError
from docfreq_index.models import Histograms, Katz, paper_rule, peak_k, repeat_probabilities


def with_df_at_least(*curves):
    """Histograms of terms whose df_at_least(1), (2), ... are given."""
    documents = np.arange(2000)[:, None]
    return Histograms(np.column_stack([(documents < curve).sum(axis=1) for curve in curves]))


@given(arrays(np.int16, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 9)))
def test_histograms_equal_brute_force(table):
    histograms, cube, k = Histograms(table), table.T[:, :, None], np.arange(7)
    assert np.array_equal(histograms.df_exactly(6), (cube == k).sum(axis=1))
    assert np.array_equal(histograms.df_at_least(6), (cube >= k).sum(axis=1))
    assert np.array_equal(histograms.cdf(6), (cube - k + 1).clip(0).sum(axis=1))
    assert np.array_equal(histograms.cf, table.sum(axis=0))
    assert np.allclose(histograms.variance, table.var(axis=0))
    assert np.array_equal(histograms[[-1, 0]].df_at_least(6), histograms.df_at_least(6)[[-1, 0]])


def test_stored_zeros_and_split_entries_are_merged_in_a_copy():
    matrix = sp.csr_array(([1, 2, 0], [0, 0, 1], [0, 3]), (1, 2))
    assert Histograms(matrix).df_exactly(3).tolist() == [[0, 0, 0, 1], [1, 0, 0, 0]]
    assert matrix.nnz == 3


@pytest.mark.parametrize("table", [[[0.5]], [[-1]], [[np.nan]], [[np.inf]], [1, 2]])
def test_what_is_not_a_table_of_counts_is_refused(table):
    with pytest.raises(InputError, match="whole counts"):
        Histograms(np.array(table))


def test_pmf_is_equation_1():
    model, k = Katz.fit(with_df_at_least([500, 300, 100, 50])), np.arange(6)
    alpha, beta = model.alpha[0], model.beta[0]
    expected = (1 - alpha) * (k == 0) + alpha / (beta + 1) * (beta / (beta + 1)) ** k
    assert model.pmf(5)[0] == pytest.approx(expected)
    assert model.decay[0] == pytest.approx(450 / 950)


def test_terms_that_never_repeat_or_never_occur():
    model = Katz.fit(with_df_at_least([500], [0]))
    assert model.alpha.tolist() == [np.inf, 0]
    assert model.pmf(2) == pytest.approx(np.array([[0.75, 0.25, 0], [1, 0, 0]]))


def test_repeat_probabilities_end_at_zero_over_zero():
    histograms = with_df_at_least([100, 20, 10])
    expected = [0.05, 0.2, 0.5, 0, np.nan]
    assert repeat_probabilities(histograms, 4)[0] == pytest.approx(expected, nan_ok=True)
    assert peak_k(histograms).tolist() == [2]


def test_the_papers_rule():
    rule = paper_rule(
        with_df_at_least(
            [1000, 300, 120, 60, 36, 25, 20, 18],  # rises
            [1280, 640, 320, 160, 80, 40, 20, 10],  # level
            [1000, 300, 120, 100, 30, 15, 8, 4],  # peaks at 3
            [1000, 300, 120, 100, 9, 4, 2, 1],  # too few with five
        )
    )
    assert rule.eligible.tolist() == [True, True, True, False]
    assert rule.flagged.tolist() == [False, False, True, False]
    assert rule.peak_k.tolist() == [7, 7, 3, 3]
