"""The Polya paper's figures for pairs of terms, and a choice of pairs that show something."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from docfreq_index.analysis import Analysis
from docfreq_index.arrays import Floats, Ints
from docfreq_index.counts import Counts
from docfreq_index.models import Histograms, NegativeBinomial
from docfreq_index.models.polya_corpus import fit_corpus
from docfreq_index.report import figures
from docfreq_index.report.figures import INDEPENDENCE, MIXTURE, OBSERVED, Figure
from docfreq_index.report.spectra import with_rest

_COMMON, _SCATTER_PAIRS = 1_000, 1_000
_TABLE_SIZE, _LAST_TOTAL = 8, 12


class PairModel:
    """A Polya mixture of the whole text, templates and all, that knows terms by name."""

    def __init__(self, counts: Counts, terms: Iterable[str] = ()) -> None:
        """Fit to the commonest terms, and to the given ones however rare."""
        self.counts = counts
        self.mixture, self.columns = fit_corpus(counts, terms)

    def joint_counts(self, a: str, b: str, modelled: bool) -> Figure:
        k = np.arange(_TABLE_SIZE)
        table: Floats | Ints
        if modelled:
            cells = {self.columns[a]: k[:, None], self.columns[b]: k}
            table = self.mixture.df_exactly(cells)
        else:
            table = self.counts.df_exactly({a: k[:, None], b: k})
        return figures.joint_counts(table, a, b, len(self.counts))

    def totals(self, a: str, b: str) -> Figure:
        counts, N, k = self.counts, len(self.counts), np.arange(2, _LAST_TOTAL)
        own = self.columns[a], self.columns[b]
        alone = NegativeBinomial.fit(
            Histograms(counts.matrix[:, [counts.column(a), counts.column(b)]])
        )
        curves = {
            OBSERVED: with_rest(counts.df_total(k, a, b), counts.df(a, b)),
            MIXTURE: with_rest(self.mixture.df_total(k, *own), self.mixture.df(*own)),
            INDEPENDENCE: with_rest(
                N * alone.independent_total(k[-1])[2:], N * float((1 - alone.pmf(0)).prod())
            ),
        }
        highest = max(1, *(int(curve.max()) for curve in curves.values()))
        return figures.distribution(curves, 2, highest, "Occurrences of the two in all, k")

    def scatter(self) -> Figure:
        """Random pairs of common terms, less those that never meet, which a log axis lacks."""
        counts, common = self.counts, self.counts.commonest(_COMMON)
        every = np.column_stack(np.triu_indices(len(common), 1))
        pairs = np.random.default_rng(0).permutation(every)[:_SCATTER_PAIRS]
        observed = counts.pair_df(*common[pairs].T)
        pairs = pairs[observed > 0]
        own = np.array([self.columns[counts.terms[column]] for column in common])
        predicted = {
            INDEPENDENCE: counts.term_df[common[pairs]].prod(axis=1) / len(counts),
            MIXTURE: self.mixture.pair_df(*own[pairs].T),
        }
        labels = [f"{counts.terms[i]} + {counts.terms[j]}" for i, j in common[pairs].tolist()]
        return figures.pair_scatter(observed[observed > 0], predicted, labels)


def pair_figures(analysis: Analysis, counts: Counts) -> dict[str, Any]:
    """The figures of the page's Models section."""
    kinds = dict.fromkeys(_natural_pairs(analysis, counts, 3), "ordinary words")
    kinds |= dict.fromkeys(_template_pairs(analysis, counts, 3), "template wording")
    model = PairModel(counts, (term for pair in kinds for term in pair))
    pairs = [
        {
            "label": f"{a} + {b} ({kind})",
            "observed": model.joint_counts(a, b, modelled=False),
            "modelled": model.joint_counts(a, b, modelled=True),
            "totals": model.totals(a, b),
        }
        for (a, b), kind in kinds.items()
    ]
    return {"pairs": pairs, "scatter": model.scatter(), "components": model.mixture.n_components}


def _template_pairs(analysis: Analysis, counts: Counts, limit: int) -> list[tuple[str, str]]:
    """The two main terms of each of the largest templates."""
    terms = (
        [term for term in template.terms if term in counts.columns]
        for template in analysis.templates
        if template.status != "shared"
    )
    return list(islice(((each[0], each[1]) for each in terms if len(each) > 1), limit))


def _natural_pairs(analysis: Analysis, counts: Counts, limit: int) -> list[tuple[str, str]]:
    """Words that go together, of the common ones that repeat most, as a text's subject does."""
    suspects = {suspect.term for suspect in analysis.suspects}
    df, N = counts.term_df, len(counts)
    common = [
        c for c in counts.commonest(_COMMON) if df[c] < N / 5 and counts.terms[c] not in suspects
    ]
    columns = sorted(common, key=lambda c: df[c] / counts.term_cf[c])[:100]
    present = counts.matrix[:, columns].astype(bool).astype(np.int32)
    both = np.triu((present.T @ present).toarray(), 1)
    # MI_df, weighted so that it does not favour rare pairs.
    strength = both * np.log2(np.maximum(N * both / np.outer(df[columns], df[columns]), 1))
    pairs: list[tuple[str, str]] = []
    while len(pairs) < limit and strength.any():
        i, j = np.unravel_index(strength.argmax(), strength.shape)
        pairs.append((counts.terms[columns[i]], counts.terms[columns[j]]))
        strength[[i, j]] = strength[:, [i, j]] = 0
    return pairs
