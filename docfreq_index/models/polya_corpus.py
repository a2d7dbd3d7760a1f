"""A Polya mixture of a whole corpus, in a time that does not grow with its size."""

from collections.abc import Iterable
from warnings import catch_warnings

import numpy as np

from docfreq_index.arrays import Ints, Sparse
from docfreq_index.counts import Counts
from docfreq_index.models.polya import ConvergenceWarning, PolyaMixture

_VOCABULARY, _COMPONENTS = 20_000, 100  # as in the paper
_DOCUMENTS_A_COMPONENT = 30
_SAMPLE = 30_000
_WITNESSES = 30  # documents with a given term that join the sample, if it has fewer


def fit_corpus(
    counts: Counts, terms: Iterable[str] = (), n_components: int | None = None
) -> tuple[PolyaMixture, dict[str, int]]:
    """A mixture of the commonest terms, and of the given ones however rare; and their columns.

    The given terms have the first columns. A large corpus is sampled, whatever the order of its
    documents, and the predictions are for all of them.
    """
    given = list(dict.fromkeys(map(counts.column, terms)))
    columns = list(dict.fromkeys([*given, *counts.commonest(_VOCABULARY).tolist()]))
    by_content = np.argsort(counts.content_hashes)
    rows = by_content[_sample(counts.matrix[:, given][by_content])]
    matrix = counts.matrix[rows][:, columns]

    n_components = n_components or min(_COMPONENTS, len(rows) // _DOCUMENTS_A_COMPONENT + 1)
    with catch_warnings(action="ignore", category=ConvergenceWarning):
        model = PolyaMixture(n_components, tol=1e-3, random_state=0).fit(matrix)
    scale = len(counts) / len(rows)
    model.documents_ *= scale
    # The given terms become as common as they are in the corpus, whatever their luck in the sample.
    sampled_df = matrix[:, : len(given)].count_nonzero(axis=0)
    model.alpha_[:, : len(given)] *= counts.term_df[given].clip(1) / (scale * sampled_df).clip(1)
    return model, {counts.terms[column]: own for own, column in enumerate(columns)}


def _sample(given: Sparse) -> Ints:
    """Evenly spaced rows, and enough more to show where each of these columns occurs."""
    rows = _spaced(np.arange(given.shape[0]), _SAMPLE)
    scarce = given[:, given[rows].count_nonzero(axis=0) < _WITNESSES].T.tocsr()
    for holders in np.split(scarce.indices, scarce.indptr[1:-1]):
        rows = np.union1d(rows, _spaced(holders, _WITNESSES))
    return rows


def _spaced(rows: Ints, most: int) -> Ints:
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]
