"""Which single-term model describes each term best."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from docfreq_index.arrays import Floats
from docfreq_index.models.beta_binomial import BetaBinomial
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.katz import Katz
from docfreq_index.models.negative_binomial import NegativeBinomial, Poisson
from docfreq_index.models.term_model import Method, TermModel


@dataclass(frozen=True)
class GoodnessOfFit:
    """One model, and two measures for each term. Lower is better in both.

    Attributes:
        deviance: G² = 2·Σ observed · ln(observed/expected), over df_exactly(k).
        aic: Akaike's criterion, which also charges for each parameter.
    """

    model: TermModel
    deviance: Floats
    aic: Floats


def compare_models(histograms: Histograms, method: Method = "moments") -> dict[str, GoodnessOfFit]:
    """Fit every single-term model, and measure how well each fits. The keys are their names."""
    kinds: list[type[TermModel]] = [Poisson, Katz, NegativeBinomial, BetaBinomial]
    models = [kind.fit(histograms, method) for kind in kinds]
    N, exactly = histograms.n_documents, histograms.exactly
    without = N - histograms.df
    perfect = histograms.total(xlogy(exactly, exactly / N)) + xlogy(without, without / N)

    def measured(model: TermModel) -> GoodnessOfFit:
        log_likelihood = model.log_likelihood(histograms)
        deviance = np.maximum(2 * (perfect - log_likelihood), 0)
        return GoodnessOfFit(model, deviance, 2 * (model.n_parameters - log_likelihood))

    return {model.name: measured(model) for model in models}
