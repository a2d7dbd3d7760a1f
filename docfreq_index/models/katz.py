"""Katz's K mixture, and the rule that Fujihara, Takase and Umemura build on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import xlogy

from docfreq_index.arrays import Bools, Floats, Ints
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.term_model import Method, TermModel

_LAST_K = 7


@dataclass(frozen=True)
class Katz(TermModel):
    """P(k) = (1 − α)·[k = 0] + α/(β + 1) · (β/(β + 1))^k.

    The fit by moments is also the most likely one. The model is held as P(k ≥ 1) and β, which
    stay finite for a term that never repeats.

    Attributes:
        presence: df/N.
        beta: β = (cf − df)/df, the repeats in a document that has the term.
    """

    name = "katz"

    presence: Floats
    beta: Floats

    @property
    def alpha(self) -> Floats:
        """α = (cf/N)/β. Infinite for a term that never repeats."""
        mean = self.presence * (self.beta + 1)
        return np.divide(mean, self.beta, out=np.where(mean > 0, np.inf, 0), where=self.beta > 0)

    @property
    def decay(self) -> Floats:
        """β/(β + 1) = (cf − df)/cf: the model's repeat probability, the same at every k."""
        return self.beta / (self.beta + 1)

    @classmethod
    def _fit(cls, histograms: Histograms, method: Method) -> Self:
        cf, df = histograms.cf, histograms.df
        return cls(df / histograms.n_documents, (cf - df) / np.maximum(df, 1))

    def _log_pmf(self, k: Ints) -> Floats:
        present = np.log(self.presence) - np.log1p(self.beta) + xlogy(k - 1, self.decay)
        return np.where(k == 0, np.log1p(-self.presence), present)


def repeat_probabilities(histograms: Histograms, max_k: int = _LAST_K) -> Floats:
    """P(k+1 given k) = df_at_least(k+1)/df_at_least(k): terms × k, for k = 0..max_k.

    NaN where no document has k occurrences.
    """
    df = histograms.df_at_least(max_k + 1)
    with np.errstate(invalid="ignore"):
        return df[:, 1:] / df[:, :-1]


def peak_k(histograms: Histograms, max_k: int = _LAST_K) -> Ints:
    """The k in 1..max_k at which each term's repeat probability is highest; of ties, the last."""
    curves = np.nan_to_num(repeat_probabilities(histograms, max_k), nan=-1)
    return np.asarray(max_k - curves[:, :0:-1].argmax(axis=1))


@dataclass(frozen=True)
class PaperRule:
    """What the paper's procedure says of each term.

    Attributes:
        eligible: Ten documents or more have the term at least five times.
        flagged: It is eligible, and its repeat probability falls somewhere in k = 1..7.
        peak_k: Where that probability is highest.
    """

    eligible: Bools
    flagged: Bools
    peak_k: Ints


def paper_rule(histograms: Histograms) -> PaperRule:
    """Flag the terms whose repeat probability does not rise monotonically.

    A tie is not a fall, since the Katz curve itself is level. A curve ends where it is 0/0.
    """
    eligible = histograms.df_at_least(5)[:, 5] >= 10
    falls = np.diff(repeat_probabilities(histograms)[:, 1:]) < 0
    return PaperRule(eligible, eligible & falls.any(axis=1), peak_k(histograms))
