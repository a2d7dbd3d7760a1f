"""Fitting a Polya mixture, by EM in which each document belongs to one component at a time.

A Polya distribution is an urn: each token repeats an earlier one of its document, or is drawn
afresh in proportion to α. So α's shape follows a component's fresh draws, and its sum their
number. A component has too few of them to know every word, and borrows from a prior that all
share. Each document is judged with its own draws left out, which sets that prior from the training
data and keeps a document from holding itself in a component.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.special import digamma

from docfreq_index import progress
from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.models.cells import Cells
from docfreq_index.models.clusters import cluster, profiles, revive
from docfreq_index.models.numerics import log_rising, log_total

_REVIVING_ROUNDS = 8  # after which a dead component stays dead, so that the fit can settle
_UNSEEN = 0.1  # draws credited to every term in the prior, so that none is impossible


@dataclass(frozen=True)
class MixtureFit:
    """The outcome of one run. `score` is the left-out log-likelihood of a token."""

    alpha: Floats
    labels: Ints
    score: float
    n_iter: int
    converged: bool


def fit_once(
    counts: Sparse, n_components: int, max_iter: int, tol: float, rng: np.random.Generator
) -> MixtureFit:
    """Run from a k-means start until the score moves by less than `tol`."""
    vectors = profiles(counts)
    labels = cluster(vectors, n_components, rng)
    urns = _Urns(counts, n_components)
    # With this noise, the best component is a draw from the posterior. It is made once, so that
    # the draws settle.
    noise = rng.gumbel(size=(len(labels), n_components)).astype(np.float32)
    previous = -np.inf
    with progress.task("Fitting the Polya mixture") as advance:
        for n_iter in range(1, max_iter + 1):
            joint = urns.refit(labels) + np.log(weights_of(labels, n_components))
            score = float(log_total(joint).sum() / urns.cells.lengths.sum())
            converged = abs(score - previous) < tol
            if converged or n_iter == max_iter:
                break
            previous, labels = score, (joint + noise).argmax(axis=1)
            if n_iter <= _REVIVING_ROUNDS:
                for dead, parent in revive(vectors, labels, n_components, rng):
                    urns.alpha[dead] = urns.alpha[parent]
            advance(1)
    return MixtureFit(urns.balanced_alpha(), labels, score, n_iter, converged)


def weights_of(labels: Ints, n_components: int) -> Floats:
    """λ. Half a document more in each component keeps an empty one possible."""
    sizes = np.bincount(labels, minlength=n_components) + 0.5
    return np.asarray(sizes / sizes.sum())


class _Urns:
    """The components' α and fresh draws, as components × terms, and the prior that they share."""

    def __init__(self, counts: Sparse, n_components: int) -> None:
        self.cells = Cells(counts, np.float32)
        df = np.bincount(counts.indices, minlength=counts.shape[1]) + _UNSEEN
        shape = df / df.sum()
        self.prior = shape * len(df) / 10
        self.alpha = np.tile(shape * 2 * self.cells.lengths.mean(), (n_components, 1))
        self.draws: Floats = np.zeros(self.alpha.shape)

    def refit(self, labels: Ints) -> Floats:
        """Update α. Returns documents × components: ln P(document), with its own draws left out."""
        entries = _Entries(self.cells, labels, self.alpha.shape)
        draws = entries.fresh_draws(self.alpha)
        by_term = np.bincount(entries.place, entries.documents * draws, self.alpha.size)
        self.draws = np.asarray(by_term.reshape(self.alpha.shape), np.float64)
        by_component = self.draws.sum(axis=1)
        by_document = entries.total(draws)
        others_of_term = (by_term[entries.place] - draws).clip(0)
        others = (by_component[labels] - by_document).clip(0)

        prior, weight = self.prior[entries.term], self.prior.sum()
        for _ in range(3):
            borrowed = draws * prior / (prior + others_of_term)
            lent = np.bincount(entries.term, entries.documents * borrowed, len(self.prior))
            weight = (lent.sum() + 1) / (by_document / (others + weight)).sum()
            weight = min(weight, by_component.sum())  # it knows no more than the corpus does
            rate = weight / (lent + _UNSEEN).sum()
            # Without its own loan, or a rare word would vouch for itself and the weight run away.
            prior = rate * (lent[entries.term] - borrowed + _UNSEEN)
        self.prior = rate * (lent + _UNSEEN)

        scale = self._precisions(labels, by_component) / (by_component + weight)
        self.alpha = (self.draws + self.prior) * scale[:, None]

        alpha_left_out = (others_of_term + self.prior[entries.term]) * scale[entries.component]
        own = entries.total(entries.log_rising(alpha_left_out))
        own = own - log_rising((others + weight) * scale[labels], self.cells.lengths)
        del entries
        log_likelihoods = self.cells.log_likelihoods(self.alpha)
        log_likelihoods[np.arange(len(labels)), labels] = own
        return log_likelihoods

    def balanced_alpha(self) -> Floats:
        """α rescaled so that each term expects the fresh draws that it has in the whole corpus.

        Smoothing moves weight from common terms to rare ones, which would skew every df.
        """
        total = self.alpha.sum(axis=1, keepdims=True)
        shapes, by_component = self.alpha / total, self.draws.sum(axis=1, keepdims=True)
        for _ in range(3):
            shapes *= (self.draws.sum(axis=0) + 0.5) / (by_component * shapes).sum(axis=0)
            shapes /= shapes.sum(axis=1, keepdims=True)
        return np.asarray(shapes * total)

    def _precisions(self, labels: Ints, draws: Floats) -> Floats:
        """Move each A = Σ α toward where Σ A·(ψ(A + length) − ψ(A)) is the fresh draws seen."""
        total = self.alpha.sum(axis=1)
        for _ in range(4):
            rates = digamma(total[labels] + self.cells.lengths) - digamma(total)[labels]
            total *= (draws + 1) / (total * np.bincount(labels, rates, len(total)) + 1)
        return np.asarray(total)


class _Entries:
    """Each (component, term, count) that some documents have, as parallel arrays."""

    def __init__(self, cells: Cells, labels: Ints, shape: tuple[int, ...]) -> None:
        n_components, n_terms = shape
        holders, n_cells = cells.holders, len(cells.term)
        columns = np.repeat(labels * n_cells, np.diff(holders.indptr))
        columns += holders.indices
        self._holders = sp.csr_array(
            (holders.data, columns, holders.indptr), (len(labels), n_components * n_cells)
        )
        self._values = self._holders.sum(axis=0)
        self._used = np.flatnonzero(self._values > 0)
        self.documents = self._values[self._used]
        self.component, cell = np.divmod(self._used, n_cells)
        self.term = cells.term[cell].astype(np.intp)
        self.place = self.component * n_terms + self.term  # in the flattened α
        self._repeated = np.flatnonzero(cells.count[cell] > 1)
        self._count = cells.count[cell[self._repeated]]

    def total(self, values: Floats) -> Floats:
        """For each document, the sum of a value over its entries."""
        self._values[self._used] = values
        return np.asarray(self._holders @ self._values, np.float64)

    def fresh_draws(self, alpha: Floats) -> Floats:
        """α·(ψ(α + k) − ψ(α)): how many of the k occurrences are expected not to be repeats."""
        draws, a = np.ones(len(self.place)), alpha.ravel()[self.place[self._repeated]]
        draws[self._repeated] = a * (digamma(a + self._count) - digamma(a))
        return draws

    def log_rising(self, alpha: Floats) -> Floats:
        """`log_rising(α, k)` of each entry, which for most is ln α."""
        logs = np.log(alpha)
        logs[self._repeated] = log_rising(alpha[self._repeated], self._count)
        return logs
