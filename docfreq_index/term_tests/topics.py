"""A small Polya mixture of what a corpus is about, and the terms that it cannot explain."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import repeat
from typing import Self

import numpy as np
from scipy.special import bdtrc

from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.counts.matrix import with_columns
from docfreq_index.models import PolyaMixture
from docfreq_index.models.polya import ConvergenceWarning
from docfreq_index.term_tests.verdicts import q_values

MOST_COMPONENTS = 12
MOST_DOCUMENTS, MOST_TOKENS = 2_000, 300_000  # to fit on: coarse topics need no more
_DOCUMENTS_A_COMPONENT = 25
_MOST_TERMS = 5_000


@dataclass(frozen=True)
class TopicModel:
    """A mixture fitted to the text that is not template, and the term of each of its columns."""

    mixture: PolyaMixture
    terms: list[str]

    @classmethod
    def fit(cls, matrix: Sparse, terms: Sequence[str], floor: int) -> Self | None:
        """Fit to the columns of highest df. None if none is in `floor` documents."""
        df = np.bincount(matrix.indices, minlength=len(terms))
        columns = sorted(np.flatnonzero(df >= floor).tolist(), key=terms.__getitem__)
        columns = sorted(columns, key=lambda column: -df[column])[:_MOST_TERMS]
        if not columns:
            return None
        size = np.clip(matrix.shape[0] // _DOCUMENTS_A_COMPONENT, 1, MOST_COMPONENTS)
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            mixture = PolyaMixture(int(size), tol=1e-3, random_state=0).fit(matrix[:, columns])
        return cls(mixture, [terms[column] for column in columns])

    def labels(self, matrix: Sparse, terms: Iterable[str]) -> Ints:
        """The likeliest component of each row of a matrix whose columns are these terms."""
        return self.mixture.predict(self._renumbered(matrix, terms))

    def beyond(self, matrix: Sparse, terms: Iterable[str], rate: float) -> dict[str, float]:
        """The q-value of each term whose df is above the prediction in some component."""
        matrix = self._renumbered(matrix, terms)
        q = _beyond(self.mixture, matrix, self.mixture.predict(matrix))
        return {self.terms[column]: float(q[column]) for column in np.flatnonzero(q <= rate)}

    def pmf(self, term: str, max_k: int) -> Floats | None:
        """P(a document has the term k times), for k = 0..max_k. None for a term left out."""
        if term not in self.terms:
            return None
        df = self.mixture.df_exactly({self.terms.index(term): np.arange(max_k + 1)})
        return np.asarray(df / self.mixture.documents_.sum())

    def to_bytes(self) -> Ints:
        buffer = BytesIO()
        self.mixture.save(buffer)
        return np.frombuffer(buffer.getvalue(), np.uint8)

    @classmethod
    def from_bytes(cls, stored: Ints, terms: list[str]) -> Self:
        return cls(PolyaMixture.load(BytesIO(stored.tobytes())), terms)

    def _renumbered(self, matrix: Sparse, terms: Iterable[str]) -> Sparse:
        ours = np.fromiter(map(self._columns.get, terms, repeat(-1)), np.int32)
        return with_columns(matrix[:, np.flatnonzero(ours >= 0)], ours[ours >= 0], len(self.terms))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}


def coincidence(sizes: Ints) -> Floats:
    """For each row of documents by topic, the chance that two of them have the same topic."""
    n = sizes.sum(axis=1)
    return np.asarray((sizes * (sizes - 1.0)).sum(axis=1) / np.maximum(n * (n - 1.0), 1))


def _beyond(mixture: PolyaMixture, matrix: Sparse, labels: Ints) -> Floats:
    """The test allows a quarter fewer documents without the term than the mixture predicts.

    In a large corpus a slight misfit would otherwise be taken for a template.
    """
    p = np.ones(mixture.alpha_.shape)
    for component in np.unique(labels):
        documents = matrix[labels == component]
        n = documents.shape[0]
        df = np.bincount(documents.indices, minlength=matrix.shape[1])
        most = np.flatnonzero(2 * df >= n)
        absent = 1 - mixture.df_within(component, documents.sum(axis=1), most).clip(0, n) / n
        p[component, most] = bdtrc(df[most] - 1, n, 1 - 0.75 * absent)
    return q_values((p.min(axis=0) * len(p)).clip(max=1))
