"""A small Polya mixture of what a corpus is about, and the terms that it cannot explain."""

import warnings
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import bdtrc

from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.detect.term_tests import q_values
from docfreq_index.detect.topic_model import TopicModel
from docfreq_index.models import PolyaMixture
from docfreq_index.models.clusters import profiles
from docfreq_index.models.polya import ConvergenceWarning

_MOST_COMPONENTS = 20
_DOCUMENTS_A_COMPONENT = 50
_MOST_DOCUMENTS = 4_000
_MOST_TERMS = 5_000


class Topics:
    """A mixture fitted to a matrix's first rows, and to its columns of highest `df`.

    Attributes:
        labels: The component of each row.
        q: For each column, the q-value of its df being above the prediction in some component.
    """

    def __init__(self, matrix: Sparse, df: Ints) -> None:
        self._columns = np.sort(np.argsort(-df, kind="stable")[:_MOST_TERMS])
        self._mixture, self._matrix = None, matrix
        self.labels: Ints = np.zeros(matrix.shape[0], np.int64)
        self.q: Floats = np.ones(matrix.shape[1])
        matrix = matrix[:, self._columns]
        training = matrix[:_MOST_DOCUMENTS]
        if training.nnz:
            size = np.clip(training.shape[0] // _DOCUMENTS_A_COMPONENT, 1, _MOST_COMPONENTS)
            with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
                self._mixture = PolyaMixture(int(size), tol=1e-3, random_state=0).fit(training)
            self.labels = self._mixture.predict(matrix)
            self.q[self._columns] = _beyond(self._mixture, matrix, self.labels)

    def is_topical(self, documents: Ints) -> bool:
        """Whether these documents are far more alike than any, by component or by their words.

        The mixture of a small corpus has too few components to tell by itself.
        """
        if _coincidence(self.labels[documents]) >= 2 * self._usual_coincidence + 1 / len(documents):
            return True
        # Any n documents are up to about 1 + 2 / √n times as alike as all are.
        beyond_chance = max(1 + 3 / np.sqrt(len(documents)), 1.3)
        return bool(_likeness(self._profiles[documents]) >= beyond_chance * self._usual_likeness)

    def portable(self, terms: Sequence[str]) -> TopicModel | None:
        """The mixture by itself, given the term of each of the matrix's columns."""
        if self._mixture is None:
            return None
        return TopicModel(self._mixture, [terms[each] for each in self._columns])

    @cached_property
    def _usual_coincidence(self) -> float:
        return _coincidence(self.labels)

    @cached_property
    def _profiles(self) -> Sparse:
        return profiles(self._matrix)

    @cached_property
    def _usual_likeness(self) -> float:
        return _likeness(self._profiles)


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


def _likeness(vectors: Sparse) -> float:
    """The mean cosine of two different rows."""
    n, total = vectors.shape[0], vectors.sum(axis=0)
    return float((total @ total - vectors.data @ vectors.data) / (n * (n - 1)))


def _coincidence(labels: Ints) -> float:
    sizes = np.bincount(labels)
    return float(sizes @ (sizes - 1) / (len(labels) * (len(labels) - 1)))
