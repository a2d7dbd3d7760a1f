"""From texts to weighted counts, in place of `CountVectorizer`."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import scipy.sparse as sp

from docfreq_index import Counts, Settings
from docfreq_index.errors import needs_extra
from docfreq_index.text import as_analyzer
from docfreq_sklearn.transformer import analysis_if_possible

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted


class WeightedVectorizer(TransformerMixin, BaseEstimator):
    """Count words, each for less the more documents share the passage that it is in.

    This takes texts because passages need word order, which a matrix of counts has lost.

    Parameters:
        settings: The analyzer, and how templates are found.

    Attributes:
        analysis_: What `fit` found, or None if there were too few documents to judge.
        vocabulary_: The column of each term, in alphabetical order.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self._fit(self._counts(X))
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Any:
        self._fit(counts := self._counts(X))
        return self._weighted(counts)

    def transform(self, X: Iterable[str]) -> Any:
        """A sparse matrix of floats, documents × terms. Words new since `fit` are dropped."""
        check_is_fitted(self)
        return self._weighted(self._counts(X))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _counts(self, texts: Iterable[str]) -> Counts:
        settings = self.settings or Settings()
        analyzer = as_analyzer(settings.analyzer, settings.parts_of_speech)
        return Counts.from_texts(texts, analyzer=analyzer)

    def _fit(self, counts: Counts) -> None:
        self.analysis_ = analysis_if_possible(counts, self.settings or Settings())
        self.vocabulary_ = {term: column for column, term in enumerate(sorted(counts.terms))}

    def _weighted(self, counts: Counts) -> Any:
        weighted = self.analysis_.weighted(counts) if self.analysis_ else counts.matrix
        known = [column for column, term in enumerate(counts.terms) if term in self.vocabulary_]
        moves = np.ones(len(known)), (known, [self.vocabulary_[counts.terms[n]] for n in known])
        return weighted @ sp.csr_array(moves, (len(counts.terms), len(self.vocabulary_)))
