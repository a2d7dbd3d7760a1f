import numpy as np
import pytest
from scipy import optimize, stats

from docfreq_index.errors import InputError
from docfreq_index.models import (
    BetaBinomial,
    Histograms,
    Katz,
    NegativeBinomial,
    Poisson,
    compare_models,
)

METHODS = ["moments", "likelihood"]
K = np.arange(30)


@pytest.fixture(scope="module")
def table():
    """Overdispersed terms, and a last one that brings the mean length to about 200."""
    rng = np.random.default_rng(0)
    r, mean = np.array([0.02, 0.3, 2, 8, 0.5]), np.array([0.05, 0.5, 1, 4, 6])
    bursty = rng.negative_binomial(r, r / (r + mean), (4000, 5))
    return np.column_stack([bursty, np.full(4000, 190)])


@pytest.mark.parametrize(
    ("cf", "df", "expected"),
    [
        (7623, 3467, [0.064751, 1.198731, 0.025987, 2.986857]),
        (2985, 1807, [0.046623, 0.651909, 0.020276, 1.499019]),
        (2922, 1781, [0.046441, 0.640651, 0.020239, 1.470042]),
    ],
)
def test_table_2(cf, df, expected):
    column = np.bincount(np.arange(cf) % df, minlength=98_211)
    histograms = Histograms(column[:, None])
    katz, spread = Katz.fit(histograms), NegativeBinomial.fit(histograms)
    found = np.concatenate([katz.alpha, katz.beta, spread.r, spread.P])
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_probabilities_equal_scipys(table, method):
    histograms = Histograms(table)[[0, 1, 2, 3, 4]]
    plain, nb, bb = (
        kind.fit(histograms, method) for kind in (Poisson, NegativeBinomial, BetaBinomial)
    )
    for model, truth in [
        (plain, stats.poisson(plain.mean)),
        (nb, stats.nbinom(nb.r, 1 / (1 + nb.P))),
        (bb, stats.betabinom(bb.n, bb.alpha, bb.beta)),
    ]:
        assert model.pmf(29) == pytest.approx(truth.pmf(K[:, None]).T)
        assert model.log_likelihood(histograms) == pytest.approx(truth.logpmf(table[:, :5]).sum(0))


def test_moments_are_matched(table):
    histograms = Histograms(table)[[0, 1, 2, 3, 4]]
    bb = BetaBinomial.fit(histograms)
    mean, variance = stats.betabinom(bb.n, bb.alpha, bb.beta).stats()
    assert bb.n.tolist() == [round(table.sum(axis=1).mean())] * 5
    assert mean == pytest.approx(table[:, :5].mean(axis=0))
    assert variance == pytest.approx(table[:, :5].var(axis=0))
    absent = NegativeBinomial.fit(histograms).pmf(0)[:, 0]
    assert absent == pytest.approx((table[:, :5] == 0).mean(axis=0))


@pytest.mark.parametrize("column", range(5))
def test_no_optimiser_finds_a_likelier_fit(table, column):
    histograms = Histograms(table)[[column]]
    k, documents = np.unique(table[:, column], return_counts=True)
    n = BetaBinomial.fit(histograms).n[0]
    for kind, log_pmf in [
        (NegativeBinomial, lambda r, P: stats.nbinom.logpmf(k, r, 1 / (1 + P))),
        (BetaBinomial, lambda a, b: stats.betabinom.logpmf(k, n, a, 100 * b)),
    ]:
        best = optimize.minimize(
            lambda x, log_pmf=log_pmf: -documents @ log_pmf(*np.exp(x)),
            [0, 0],
            method="Nelder-Mead",
        )
        ours = kind.fit(histograms, "likelihood").log_likelihood(histograms)[0]
        assert ours == pytest.approx(-best.fun, abs=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_terms_that_are_not_overdispersed_get_the_limit(method):
    histograms = Histograms(np.tile([[1, 2, 0, 20], [0, 2, 0, 21]], (50, 1)))[[0, 1, 2]]
    nb, bb = NegativeBinomial.fit(histograms, method), BetaBinomial.fit(histograms, method)
    assert np.isinf([nb.r, bb.precision]).all()
    assert nb.pmf(29) == pytest.approx(stats.poisson.pmf(K, [[0.5], [2], [0]]))
    assert bb.pmf(29) == pytest.approx(stats.binom.pmf(K, 23, np.array([[0.5], [2], [0]]) / 23))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [[[3]], [[0, 0]], [[1, 0], [9, 0]], [[0, 1], [0, 1], [5000, 1]]])
def test_odd_corpora_have_finite_fits(rows, method):
    for fit in compare_models(Histograms(np.array(rows)), method).values():
        assert np.isfinite([fit.aic, fit.deviance]).all()
        assert (fit.model.pmf(20).sum(axis=1) <= 1 + 1e-9).all()


def test_the_comparison_prefers_the_true_model():
    rng, n = np.random.default_rng(1), 20_000
    drawn = {
        "poisson": rng.poisson(2, n),
        "katz": rng.geometric(0.3, n) * (rng.random(n) < 0.2),
        "negative binomial": rng.negative_binomial(2, 0.15, n),
    }
    fits = compare_models(Histograms(np.column_stack(list(drawn.values()))), "likelihood")
    for column, name in enumerate(drawn):
        assert min(fits, key=lambda other: fits[other].aic[column]) == name
    observed = np.bincount(drawn["katz"])
    expected = n * fits["katz"].model.pmf(len(observed) - 1)[1]
    deviance = 2 * stats.entropy(observed, expected) * n + 2 * n * np.log(n / expected.sum())
    assert fits["katz"].deviance[1] == pytest.approx(deviance)


def test_independent_totals_equal_enumeration():
    a, b = stats.poisson(1.5), stats.poisson(0.4)
    expected = [sum(a.pmf(j) * b.pmf(k - j) for j in range(1, k)) for k in range(8)]
    assert Poisson(np.array([1.5, 0.4])).independent_total(7) == pytest.approx(expected)


def test_mistakes_are_named():
    with pytest.raises(InputError, match="'mle'"):
        Katz.fit(Histograms(np.ones((2, 2))), "mle")
    with pytest.raises(InputError, match="no documents"):
        Katz.fit(Histograms(np.ones((0, 2))))
