"""A small Polya mixture of what a corpus is about, and the terms that it cannot explain."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import bdtrc

from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.detect.term_tests import q_values
from docfreq_index.detect.topic_model import TopicModel
from docfreq_index.models import PolyaMixture
from docfreq_index.models.polya import ConvergenceWarning

_MOST_COMPONENTS = 20
_DOCUMENTS_A_COMPONENT = 50
_MOST_DOCUMENTS = 4_000
_MOST_TERMS = 5_000


@dataclass(frozen=True)
class Topics:
    """A mixture over some columns of a matrix, and the component of each of its rows."""

    mixture: PolyaMixture
    columns: Ints
    labels: Ints

    @classmethod
    def fit(cls, matrix: Sparse, df: Ints) -> Self | None:
        """Fit to the first rows, and to the columns of highest `df`. None if they are all empty."""
        columns = np.sort(np.argsort(-df, kind="stable")[:_MOST_TERMS])
        matrix = matrix[:, columns]
        training = matrix[:_MOST_DOCUMENTS]
        if not training.nnz:
            return None
        n_components = int(
            np.clip(training.shape[0] // _DOCUMENTS_A_COMPONENT, 1, _MOST_COMPONENTS)
        )
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            mixture = PolyaMixture(n_components, tol=1e-3, random_state=0).fit(training)
        return cls(mixture, columns, mixture.predict(matrix))

    def beyond(self, matrix: Sparse) -> Floats:
        """The q-value of each column's df being above the prediction in some component.

        The component must lack the term in at most half as many documents as predicted, so that
        in a large corpus a slight misfit is not taken for a template.
        """
        modelled = matrix[:, self.columns]
        p = np.ones((self.mixture.n_components, len(self.columns)))
        for component in np.unique(self.labels):
            documents = modelled[self.labels == component]
            n = documents.shape[0]
            df = np.bincount(documents.indices, minlength=len(self.columns))
            most = np.flatnonzero(2 * df >= n)
            predicted = self.mixture.df_within(component, documents.sum(axis=1), most)
            halfway = (1 + predicted.clip(0, n) / n) / 2
            p[component, most] = bdtrc(df[most] - 1, n, (predicted.clip(0, n) / n + halfway) / 2)
        q = np.ones(matrix.shape[1])
        q[self.columns] = q_values((p.min(axis=0) * len(p)).clip(max=1))
        return q

    def is_topical(self, documents: Ints) -> bool:
        """Whether two of these documents are far likelier to share a component than any two."""
        return _coincidence(self.labels[documents]) >= 2 * _coincidence(self.labels) + 1 / len(
            documents
        )

    def portable(self, terms: Sequence[str]) -> TopicModel:
        """The mixture by itself, given the term of each of the matrix's columns."""
        return TopicModel(self.mixture, [terms[column] for column in self.columns])


def _coincidence(labels: Ints) -> float:
    sizes = np.bincount(labels)
    return float(sizes @ (sizes - 1) / (len(labels) * (len(labels) - 1)))
