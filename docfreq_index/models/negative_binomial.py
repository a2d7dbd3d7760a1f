"""The Poisson distribution, and the negative binomial: one whose mean varies as a gamma."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln, xlogy

from docfreq_index.arrays import Floats, Ints
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.numerics import log_ways, positive_root
from docfreq_index.models.term_model import Method, TermModel


@dataclass(frozen=True)
class NegativeBinomial(TermModel):
    """P(k) = C(r + k − 1, k) · P^k / (1 + P)^(r + k), with mean r·P and variance r·P·(1 + P).

    The fit by moments matches the mean and the documents without the term, or the variance if
    there are none. A term that is not overdispersed has P = 0, the Poisson limit.
    """

    name = "negative binomial"

    mean: Floats
    P: Floats

    @property
    def r(self) -> Floats:
        """mean/P. Infinite at the Poisson limit."""
        r = np.full(len(self.P), np.inf)
        np.divide(self.mean, self.P, out=r, where=self.P > 0)
        return r

    @classmethod
    def _fit(cls, histograms: Histograms, method: Method) -> Self:
        by_variance = np.nan_to_num(histograms.variance / histograms.mean - 1)
        by_variance[by_variance < 1e-9] = 0
        solve = _match_df if method == "moments" else _most_likely
        return cls(histograms.mean, solve(histograms, by_variance))

    def _log_pmf(self, k: Ints) -> Floats:
        spread = log_ways(self.r, k) + xlogy(k, self.P) - (self.r + k) * np.log1p(self.P)
        return np.where(self.P > 0, spread, Poisson(self.mean)._log_pmf(k))


def _match_df(histograms: Histograms, by_variance: Floats) -> Floats:
    """P/ln(1 + P) = (cf/N) / −ln(1 − df/N). A term in every document is left to its variance."""
    ratio = histograms.mean / -np.log1p(-histograms.df / histograms.n_documents)
    spread = ratio > 1
    P = np.where(histograms.df == histograms.n_documents, by_variance, 0)
    P[spread] = positive_root(
        lambda P: np.log(ratio[spread] * np.log1p(P) / P), 2 * (ratio[spread] - 1)
    )
    return P


def _most_likely(histograms: Histograms, by_variance: Floats) -> Floats:
    """Σ df_at_least(k)/(r + k − 1) = N·ln(1 + mean/r), which only overdispersion solves."""
    spread = np.flatnonzero(by_variance)
    some = histograms[spread]
    mean, before = some.mean, some.k - 1.0

    def slope(r: Floats) -> Floats:
        gain = some.total(some.at_least / (r[some.term] + before))
        return np.asarray((1 + r) * np.log(gain / (some.n_documents * np.log1p(mean / r))))

    P = np.zeros(len(by_variance))
    P[spread] = mean / positive_root(slope, mean / by_variance[spread])
    return P


@dataclass(frozen=True)
class Poisson(TermModel):
    """P(k) = mean^k · e^−mean / k!, with mean = cf/N by either method."""

    name = "poisson"
    n_parameters = 1

    mean: Floats

    @classmethod
    def _fit(cls, histograms: Histograms, method: Method) -> Self:
        return cls(histograms.mean)

    def _log_pmf(self, k: Ints) -> Floats:
        return np.asarray(xlogy(k, self.mean) - self.mean - gammaln(k + 1))
