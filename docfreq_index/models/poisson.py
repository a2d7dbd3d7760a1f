"""The Poisson distribution: a term with no bursts at all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln, xlogy

from docfreq_index.arrays import Floats, Ints
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.term_model import Method, TermModel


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
