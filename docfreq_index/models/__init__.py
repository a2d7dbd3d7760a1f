"""The papers' models of how terms occur in documents: arrays in, arrays out."""

from docfreq_index.models.beta_binomial import BetaBinomial
from docfreq_index.models.comparison import compare_models
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.katz import Katz, paper_rule, peak_k, repeat_probabilities
from docfreq_index.models.negative_binomial import NegativeBinomial, Poisson
from docfreq_index.models.polya import ConvergenceWarning, PolyaMixture

__all__ = [
    "BetaBinomial",
    "ConvergenceWarning",
    "Histograms",
    "Katz",
    "NegativeBinomial",
    "Poisson",
    "PolyaMixture",
    "compare_models",
    "paper_rule",
    "peak_k",
    "repeat_probabilities",
]
