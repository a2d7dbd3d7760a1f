"""One term's counts beside its models', from whatever a source has kept of them."""

from dataclasses import dataclass

import numpy as np

from docfreq_index.analysis.explanation import Explanation
from docfreq_index.analysis.tally import LAST_K
from docfreq_index.arrays import Floats, Ints
from docfreq_index.models import BetaBinomial, Histograms, Katz, NegativeBinomial, Poisson
from docfreq_index.models.term_model import TermModel
from docfreq_index.report import figures
from docfreq_index.report.figures import OBSERVED, TOPICS, Curves, Figure

_MODELS: dict[str, type[TermModel]] = {
    "Katz": Katz,
    "Poisson": Poisson,
    "Negative binomial": NegativeBinomial,
    "Beta-binomial": BetaBinomial,
}


@dataclass(frozen=True)
class Spectrum:
    """The documents with k occurrences of a term, for k from 0; the last is for that k or more."""

    observed: Ints
    modelled: Curves
    decay: float

    def repeat_curve(self) -> Figure:
        return figures.repeat_curve(self.observed, self.decay)

    def distribution(self) -> Figure:
        curves = {OBSERVED: self.observed, **self.modelled}
        return figures.distribution(
            curves, 0, int(self.observed.sum()), "Occurrences in a document, k"
        )


def counted(histograms: Histograms) -> list[Spectrum]:
    """The spectrum of each term, with every model of one term."""
    N, decay = histograms.n_documents, Katz.fit(histograms).decay
    observed = with_rest(histograms.df_exactly(LAST_K - 1), N)
    tables = {
        name: with_rest(N * model.fit(histograms).pmf(LAST_K - 1), N)
        for name, model in _MODELS.items()
    }
    return [
        Spectrum(row.astype(int), {name: tables[name][term] for name in tables}, decay[term])
        for term, row in enumerate(observed)
    ]


def explained(explanation: Explanation, fuller: Spectrum | None) -> Spectrum:
    """What an analysis keeps of a term, with the models of `fuller` if that has the same counts."""
    modelled = {"Katz": np.array(explanation.katz)}
    if fuller and fuller.observed.tolist()[1:] == explanation.observed[1:]:
        modelled |= fuller.modelled
    if explanation.polya:
        modelled[TOPICS] = np.array(explanation.polya)
    return Spectrum(np.array(explanation.observed), modelled, 1 - explanation.df / explanation.cf)


def with_rest(documents: Floats | Ints, total: float) -> Floats:
    """One more place on the last axis, for the documents that the others leave out."""
    rest = np.maximum(total - documents.sum(axis=-1, keepdims=True), 0)
    return np.concatenate([documents, rest], axis=-1)
