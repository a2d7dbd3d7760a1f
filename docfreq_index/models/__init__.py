"""The papers' models of how terms occur in documents: arrays in, arrays out."""

from docfreq_index.models.beta_binomial import BetaBinomial
from docfreq_index.models.comparison import GoodnessOfFit, compare_models
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.katz import Katz, PaperRule, paper_rule, peak_k, repeat_probabilities
from docfreq_index.models.negative_binomial import NegativeBinomial, Poisson
from docfreq_index.models.polya import ConvergenceWarning, PolyaMixture
from docfreq_index.models.polya_corpus import fit_corpus
from docfreq_index.models.term_model import TermModel

__all__ = [
    "BetaBinomial",
    "ConvergenceWarning",
    "GoodnessOfFit",
    "Histograms",
    "Katz",
    "NegativeBinomial",
    "PaperRule",
    "Poisson",
    "PolyaMixture",
    "TermModel",
    "compare_models",
    "fit_corpus",
    "paper_rule",
    "peak_k",
    "repeat_probabilities",
]
