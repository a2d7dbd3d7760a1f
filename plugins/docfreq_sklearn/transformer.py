"""The step between `CountVectorizer` and whatever follows it."""

import warnings
from typing import Any, Self

import scipy.sparse as sp

from docfreq_index import Analysis, Counts, Settings, analyze
from docfreq_index.errors import CorpusTooSmallError, needs_extra

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data


class TemplateFilter(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Subtract the counts that templates explain, and keep every real use of the same words.

    Parameters:
        min_documents: Fewest documents that make a template; by default 5 to 10, by size.
        settings: Any other settings. Words in them need `terms`.
        terms: The word of each column, if the vectorizer's vocabulary is fixed beforehand.

    Attributes:
        analysis_: What `fit` found, or None if there were too few documents to judge.
        terms_: The name of each column in `analysis_`; by default as `get_feature_names_out`.
    """

    def __init__(
        self, min_documents: int | None = None, settings: Settings | None = None, terms: Any = None
    ) -> None:
        self.min_documents = min_documents
        self.settings = settings
        self.terms = terms

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the templates in a matrix of counts, documents × terms."""
        X = self._validated(X, reset=True)
        settings = self.settings or Settings()
        named = self.terms is not None or hasattr(self, "feature_names_in_")
        if (settings.protect or settings.add) and not named:
            raise ValueError("protect and add name words, so `terms` must name the columns")
        self.terms_ = list(self.get_feature_names_out() if self.terms is None else self.terms)
        if self.min_documents is not None:
            settings = settings.replace(min_documents=self.min_documents)
        self.analysis_ = analysis_if_possible(self._counts(X), settings)
        return self

    def transform(self, X: Any) -> Any:
        """The counts without their template occurrences, as sparse or dense as they came."""
        check_is_fitted(self)
        X = self._validated(X, reset=False)
        if self.analysis_ is None:
            return X.copy()
        template = self.analysis_.match(self._counts(X)).matrix.astype(X.dtype)
        return X - (template if sp.issparse(X) else template.toarray())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.input_tags.categorical = True  # which has the estimator checks give whole numbers
        tags.transformer_tags.preserves_dtype = ["float64", "float32", "int64"]
        return tags

    def _validated(self, X: Any, reset: bool) -> Any:
        X = validate_data(self, X, accept_sparse="csr", reset=reset)
        check_non_negative(X, type(self).__name__)
        return X

    def _counts(self, X: Any) -> Counts:
        return Counts(X, self.terms_)


def analysis_if_possible(counts: Counts, settings: Settings) -> Analysis | None:
    """A fold that is too small must not end a whole search for parameters."""
    try:
        return analyze(counts, settings)
    except CorpusTooSmallError as error:
        warnings.warn(f"nothing will be filtered: {error}", stacklevel=3)
        return None
