"""The beta-binomial: a binomial whose rate varies between documents as a beta distribution."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import digamma, gammaln, xlog1py, xlogy

from docfreq_index.arrays import Floats, Ints
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.numerics import log_ways, positive_root
from docfreq_index.models.term_model import Method, TermModel


@dataclass(frozen=True)
class BetaBinomial(TermModel):
    """P(k) = C(n, k) · B(α + k, β + n − k) / B(α, β).

    The fit by moments matches the mean and the variance.

    Attributes:
        n: The mean length of a document, or one more than the term's highest count if that is more.
        p: α/(α + β), the term's rate.
        precision: α + β. Infinite, the binomial limit, for a term that is not overdispersed.
    """

    name = "beta-binomial"

    n: Ints
    p: Floats
    precision: Floats

    @property
    def alpha(self) -> Floats:
        """α = p · precision."""
        return np.where(self.p > 0, self.precision, 0) * self.p

    @property
    def beta(self) -> Floats:
        """β = (1 − p) · precision."""
        return self.precision * (1 - self.p)

    @classmethod
    def _fit(cls, histograms: Histograms, method: Method) -> Self:
        mean_length = round(histograms.n_tokens / histograms.n_documents)
        n = np.maximum(mean_length, histograms.highest + 1)
        p = histograms.mean / n
        inflation = histograms.variance / (n * p * (1 - p))  # 1 + (n − 1)/(α + β + 1)
        spread = np.flatnonzero(inflation > 1 + 1e-9)
        precision = np.full(len(p), np.inf)
        precision[spread] = ((n - inflation) / (inflation - 1))[spread]
        if method == "likelihood":
            alpha, beta = _most_likely(histograms[spread], n[spread], (p * precision)[spread])
            p[spread], precision[spread] = alpha / (alpha + beta), alpha + beta
        return cls(n, p, precision)

    def _log_pmf(self, k: Ints) -> Floats:
        n, others = self.n, (self.n - k).clip(0)
        spread = log_ways(self.alpha, k) + log_ways(self.beta, others) - log_ways(self.precision, n)
        choices = gammaln(n + 1) - gammaln(k + 1) - gammaln(others + 1)
        binomial = choices + xlogy(k, self.p) + xlog1py(others, -self.p)
        return np.where(k > n, -np.inf, np.where(np.isinf(self.precision), binomial, spread))


def _most_likely(histograms: Histograms, n: Ints, guess: Floats) -> tuple[Floats, Floats]:
    """α and β: a search for α, along the β that is best for each."""
    N, term, at_least = histograms.n_documents, histograms.term, histograms.at_least
    before, after = histograms.k - 1.0, (n[term] - histograms.k).astype(np.float64)
    odds = n / histograms.mean - 1  # β/α, which hardly depends on α

    def harmonic(x: Floats) -> Floats:
        return np.asarray(N * (digamma(x + n) - digamma(x)))

    def best_beta(alpha: Floats) -> Floats:
        beta = alpha * odds
        for _ in range(3):
            loss = histograms.total(at_least / (beta[term] + after))
            beta *= ((harmonic(beta) - harmonic(alpha + beta)) / loss).clip(0.5, 2)
        return beta

    def slope(alpha: Floats) -> Floats:
        """Of the log-likelihood, as α and β grow together."""
        beta = best_beta(alpha)
        own = alpha * histograms.total(at_least / (alpha[term] + before))
        others = beta * (harmonic(beta) - histograms.total(at_least / (beta[term] + after)))
        return (1 + alpha) * (own + others - (alpha + beta) * harmonic(alpha + beta))

    alpha = positive_root(slope, guess)
    return alpha, best_beta(alpha)
