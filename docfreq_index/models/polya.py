"""A mixture of Polya distributions, after Sadamitsu, Yamamoto and Utiyama."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import reduce
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from docfreq_index.arrays import Floats, Ints, Sparse, offsets, owners
from docfreq_index.errors import InputError, did_you_mean
from docfreq_index.models.cells import Cells
from docfreq_index.models.histograms import as_counts
from docfreq_index.models.numerics import group_lengths, log_total
from docfreq_index.models.polya_df import Component
from docfreq_index.models.polya_fit import fit_once, weights_of
from docfreq_index.storage import File, Format

_FORMAT = Format("Polya mixture", 1)
_SAVED_VALUES = ("n_components", "max_iter", "tol", "n_init", "converged_", "n_iter_")
_SAVED_ARRAYS = ("alpha_", "weights_", "labels_", "lengths_", "documents_")
_MOST_TERMS_BY_INCLUSION = 6
_CANCELLED = 1e-7  # a difference this small beside its parts has too few digits left


class ConvergenceWarning(UserWarning):
    """A fit stopped at `max_iter`."""


@dataclass(eq=False)
class PolyaMixture:
    """P(k1..kn) = Σ λi · Polya(k1..kn; αi), over a matrix of documents by terms.

    Terms are given by column. The fit starts from k-means, and smooths each component toward a
    shared prior that is set by leave-one-out likelihood, so there is nothing to tune.

    Attributes:
        max_iter: Rounds after which the fit stops with a `ConvergenceWarning`.
        random_state: Fixes the fit, on any number of threads.
        tol: Stop when a round changes the log-likelihood of a token by less than this.
        n_init: Fits from different starts, of which the best is kept.
        alpha_: α, components × terms.
        weights_: λ.
        labels_: The component of each training document.
        lengths_, documents_: Typical lengths, and how many training documents have each:
            components × lengths.
    """

    n_components: int = 100
    _: KW_ONLY
    max_iter: int = 100
    tol: float = 1e-4
    n_init: int = 1
    random_state: int | np.random.Generator | None = None

    alpha_: Floats = field(init=False, repr=False)
    weights_: Floats = field(init=False, repr=False)
    labels_: Ints = field(init=False, repr=False)
    lengths_: Ints = field(init=False, repr=False)
    documents_: Floats = field(init=False, repr=False)
    converged_: bool = field(init=False, repr=False)
    n_iter_: int = field(init=False, repr=False)

    if not TYPE_CHECKING:  # where it would make any name pass

        def __getattr__(self, name):
            hint = " until fit is called" if name in self.__dataclass_fields__ else ""
            raise AttributeError(f"PolyaMixture has no attribute {name!r}{hint}")

    def fit(self, matrix: Sparse, y: object = None) -> Self:
        """Fit to a dense or sparse matrix of counts. `y` is for scikit-learn, and is ignored."""
        counts = as_counts(matrix)
        if min(self.n_components, self.max_iter, self.n_init) < 1:
            raise InputError("n_components, max_iter and n_init must each be 1 or more")
        if not counts.nnz:
            raise InputError("there are no tokens to fit a Polya mixture to")
        rng = np.random.default_rng(self.random_state)
        fits = (
            fit_once(counts, self.n_components, self.max_iter, self.tol, rng)
            for _ in range(self.n_init)
        )
        best = max(fits, key=lambda fit: fit.score)
        self.alpha_, self.labels_ = best.alpha, best.labels
        self.n_iter_, self.converged_ = best.n_iter, best.converged
        self.weights_ = weights_of(best.labels, self.n_components)
        groups, lengths = group_lengths(counts.sum(axis=1, dtype=np.int64))
        self.lengths_ = np.rint(lengths).astype(np.int64)
        self.documents_ = np.zeros((self.n_components, len(lengths)))
        np.add.at(self.documents_, (best.labels, groups), 1)
        if not best.converged:
            message = f"the fit had not settled after {self.max_iter} rounds; raise max_iter or tol"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def fit_predict(self, matrix: Sparse, y: object = None) -> Ints:
        """`fit`, and then `predict` on the same documents."""
        return self.fit(matrix).predict(matrix)

    def predict(self, matrix: Sparse) -> Ints:
        """The likeliest component of each document."""
        return np.asarray(self._log_joint(matrix).argmax(axis=1))

    def predict_proba(self, matrix: Sparse) -> Floats:
        """P(component given document): documents × components."""
        joint = self._log_joint(matrix)
        return np.exp(joint - log_total(joint)[:, None])

    def score_samples(self, matrix: Sparse) -> Floats:
        """ln P of each document's tokens given their number, with no multinomial coefficient."""
        return log_total(self._log_joint(matrix))

    def score(self, matrix: Sparse, y: object = None) -> float:
        """The mean of `score_samples`. Higher is better."""
        return float(self.score_samples(matrix).mean())

    def perplexity(self, matrix: Sparse) -> float:
        """exp(−Σ `score_samples` / tokens). Lower is better."""
        n_tokens = as_counts(matrix).sum()
        if not n_tokens:
            raise InputError("documents with no tokens have no perplexity")
        return float(np.exp(-self.score_samples(matrix).sum() / n_tokens))

    def sample(self, n_documents: int = 1) -> tuple[Sparse, Ints]:
        """New documents, with lengths like those of their components, and those components."""
        rng = np.random.default_rng(self.random_state)
        shares = self.documents_.ravel() / self.documents_.sum()
        labels, groups = np.divmod(
            rng.choice(len(shares), n_documents, p=shares), len(self.lengths_)
        )
        return draw_documents(self.alpha_, labels, self.lengths_[groups], rng), labels

    def df(self, *columns: int) -> float:
        """df(w1..wn), equation 3: how many of the training documents should have every term."""
        return float(self._df(self._checked([list(dict.fromkeys(columns))]))[0])

    def pair_df(self, first: Ints, second: Ints) -> Floats:
        """`df` of many pairs."""
        pairs = self._checked(np.column_stack([first, second]))
        same = pairs[:, 0] == pairs[:, 1]
        df = np.empty(len(pairs))
        df[same], df[~same] = self._df(pairs[same, :1]), self._df(pairs[~same])
        return df

    def df_exactly(self, counts: Mapping[int, ArrayLike]) -> Floats:
        """df(k1..kn; w1..wn), equation 1, from a count or an array of counts for each column."""
        columns = self._checked(list(counts))
        k = np.stack(np.broadcast_arrays(*counts.values()), axis=-1)
        return self._total(lambda c: c.df_exactly(c.alpha[columns], k))

    def df_total(self, k: ArrayLike, *columns: int) -> Floats:
        """df(k; w1..wn), equation 2: every term, and k occurrences in all. 0 for k < n."""
        chosen, totals = self._checked(list(dict.fromkeys(columns))), np.asarray(k)
        return self._total(lambda c: c.df_total(c.alpha[chosen], totals))

    def df_within(self, component: int, lengths: Ints, columns: Ints | None = None) -> Floats:
        """df of all terms, or of some, among documents of these lengths from one component."""
        groups, typical = group_lengths(np.asarray(lengths))
        alpha = self.alpha_[component]
        documents = Component(alpha, np.rint(typical).astype(np.int64), np.bincount(groups))
        return documents.df_any(alpha if columns is None else alpha[columns])

    def at_mean_length(self) -> Self:
        """A copy that predicts as the paper does, with every document of the mean length."""
        model, n_documents = copy(self), self.documents_.sum()
        model.lengths_ = np.array([round((self.documents_ @ self.lengths_).sum() / n_documents)])
        model.documents_ = n_documents * self.weights_[:, None]
        return model

    def save(self, file: File) -> None:
        """Write the fitted model to a path or a binary file."""
        header = {name: np.asarray(getattr(self, name)).item() for name in _SAVED_VALUES}
        _FORMAT.save(file, header, {name: getattr(self, name) for name in _SAVED_ARRAYS})

    @classmethod
    def load(cls, file: File, *, random_state: int | np.random.Generator | None = None) -> Self:
        """Read what `save` wrote."""
        header, arrays = _FORMAT.load(file)
        model = cls(random_state=random_state)
        vars(model).update(header | arrays)
        return model

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as scikit-learn's `clone` and searches ask for them."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    def set_params(self, **params: Any) -> Self:
        """Change some of the constructor's arguments."""
        for name in params.keys() - self.get_params():
            hint = did_you_mean(name, self.get_params())
            raise InputError(f"PolyaMixture has no parameter {name!r}{hint}")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        counts = InputTags(sparse=True, positive_only=True)
        return Tags("density_estimator", TargetTags(required=False), input_tags=counts)

    def _log_joint(self, matrix: Sparse) -> Floats:
        counts, n_terms = as_counts(matrix), self.alpha_.shape[1]
        if counts.shape[1] != n_terms:
            raise InputError(f"the matrix has {counts.shape[1]} terms, and the model {n_terms}")
        return Cells(counts).log_likelihoods(self.alpha_) + np.log(self.weights_)

    def _checked(self, columns: ArrayLike) -> Ints:
        array, n_terms = np.asarray(columns), self.alpha_.shape[1]
        if array.dtype.kind not in "iu" or np.any((array < 0) | (array >= n_terms)):
            raise InputError(f"give terms by their columns, from 0 to {n_terms - 1}")
        return array

    def _components(self) -> Iterator[Component]:
        for alpha, documents in zip(self.alpha_, self.documents_, strict=True):
            if documents.any():
                yield Component(alpha, self.lengths_[documents > 0], documents[documents > 0])

    def _total(self, frequency: Callable[[Component], Floats]) -> Floats:
        return reduce(np.add, map(frequency, self._components()))

    def _df(self, tuples: Ints) -> Floats:
        """Inclusion and exclusion where that is quick and keeps its digits, and else the series."""
        added, taken = np.zeros((2, len(tuples)))
        if tuples.shape[1] <= _MOST_TERMS_BY_INCLUSION:
            added, taken = self._total(lambda c: c.df_by_inclusion(c.alpha[tuples]))
        df = added - taken
        for row in np.flatnonzero(df <= _CANCELLED * added):
            df[row] = sum(c.df_by_series(c.alpha[tuples[row]]) for c in self._components())
        return np.asarray(df)


def draw_documents(alpha: Floats, labels: Ints, lengths: Ints, rng: np.random.Generator) -> Sparse:
    """The counts of documents of given components and lengths, drawn from Polya's urn.

    Token j is drawn afresh with probability A/(A + j), and else repeats an earlier token.
    """
    document = owners(lengths)
    component, start = labels[document], offsets(lengths)[document]
    place, total = np.arange(len(document)) - start, alpha.sum(axis=1)
    ball = rng.random(len(document)) * (total[component] + place)
    source = start + np.minimum(ball, place).astype(np.int64)
    fresh = np.flatnonzero(ball >= place)
    while not np.array_equal(source, further := source[source]):
        source = further
    terms = np.zeros(len(document), np.int32)
    for index, row in enumerate(alpha):
        tokens = fresh[component[fresh] == index]
        terms[tokens] = rng.choice(len(row), len(tokens), p=row / row.sum())
    ones = np.ones(len(document), np.int32)
    return sp.csr_array((ones, (document, terms[source])), (len(lengths), alpha.shape[1]))
