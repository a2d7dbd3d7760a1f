"""The report's plots as Plotly figures, for any term or pair."""

import plotly.graph_objects as go

from docfreq_index.counts import Counts
from docfreq_index.errors import InputError
from docfreq_index.models import Histograms
from docfreq_index.report.figures import Figure, as_text
from docfreq_index.report.pairs import PairModel
from docfreq_index.report.spectra import Spectrum, counted


class Plots:
    """Plots of one corpus. Words pass through its analyzer, and an unknown one is an `InputError`.

    The first plot of a pair fits a Polya mixture, which takes seconds; later ones share it.
    """

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self._model: PairModel | None = None

    def repeat_curve(self, word: str) -> go.Figure:
        """P(k+1 given k), against the level line of the Katz model."""
        term = self.counts.term(word)
        return _titled(self._spectrum(term).repeat_curve(), f"Repeat curve of {term}")

    def term_df(self, word: str) -> go.Figure:
        """df(k; w), against each model of one term."""
        term = self.counts.term(word)
        return _titled(self._spectrum(term).distribution(), f"df(k) of {term}")

    def joint_counts(self, first: str, second: str, *, modelled: bool = False) -> go.Figure:
        """df(k1, k2; a, b) as a table, observed or by the mixture."""
        a, b = self._pair(first, second)
        title = f"Documents by their counts, {'by the mixture' if modelled else 'observed'}"
        return _titled(self._fitted(a, b).joint_counts(a, b, modelled), title)

    def pair_df(self, first: str, second: str) -> go.Figure:
        """df(k; a, b), against the mixture and against independent negative binomials."""
        a, b = self._pair(first, second)
        return _titled(self._fitted(a, b).totals(a, b), f"df(k) of {a} and {b}")

    def pair_scatter(self) -> go.Figure:
        """Predicted against observed df(a, b), for random pairs of common terms."""
        return _titled(self._fitted().scatter(), "Predicted against observed pair df")

    def _spectrum(self, term: str) -> Spectrum:
        return counted(Histograms(self.counts.matrix)[[self.counts.column(term)]])[0]

    def _pair(self, first: str, second: str) -> tuple[str, str]:
        a, b = self.counts.term(first), self.counts.term(second)
        if a == b:
            raise InputError(f"a pair takes two different terms, and both of these are {a!r}")
        return a, b

    def _fitted(self, *terms: str) -> PairModel:
        if self._model is None or any(term not in self._model.columns for term in terms):
            self._model = PairModel(self.counts, terms)
        return self._model


def _titled(figure: Figure, title: str) -> go.Figure:
    heading = {"text": as_text(title), "x": 0.02, "y": 0.97}
    return go.Figure(figure).update_layout(
        template="none",
        title=heading,
        margin={"t": 80},
        modebar={"remove": ["sendChartToCloud"]},  # it would upload the corpus's terms
    )
