"""In how many documents each term occurs k times: all that a single-term model is fitted to."""

from copy import copy

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Floats, Ints, Sparse, offsets, owners, ranges
from docfreq_index.errors import InputError


def as_counts(matrix: Sparse) -> Sparse:
    """Any dense or sparse table of counts as CSR, with one positive entry a cell."""
    counts = sp.csr_array(matrix)
    values = counts.data
    least = values.min(initial=1)
    whole = values.dtype.kind in "biu" or np.all(np.isfinite(values) & (values == np.rint(values)))
    if counts.ndim != 2 or least < 0 or not whole:
        raise InputError("expected a matrix, documents × terms, of whole counts of 0 or more")
    if least == 0 or values.dtype not in (np.int32, np.int64) or not counts.has_canonical_format:
        counts = counts.astype(np.int64)
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts


def count_cells(counts: Sparse) -> tuple[Ints, Ints]:
    """Each term's highest count, and each entry's place when every term has cells 1..highest."""
    highest = np.zeros(counts.shape[1], counts.dtype)
    np.maximum.at(highest, counts.indices, counts.data)
    cells = (offsets(highest) - 1)[counts.indices]
    cells += counts.data
    return highest.astype(np.int64), cells


class Histograms:
    """The distribution of each column's counts over the rows of a matrix.

    One paper's df(k) counts documents with exactly k occurrences and the other's those with at
    least k, so each has its own name here.

    Attributes:
        n_documents: N.
        n_tokens: The sum of the whole matrix.
        df: Documents with each term.
        cf: Occurrences of each term.
        highest: Each term's highest count in one document.
        term, k, exactly, at_least: Parallel arrays with a cell for each term and each k from 1 to
            its highest count: the documents with exactly k occurrences, and with at least k.
    """

    def __init__(self, matrix: Sparse) -> None:
        counts = as_counts(matrix)
        self.n_documents: int = counts.shape[0]
        self.n_tokens = int(counts.data.sum(dtype=np.int64))
        highest, cells = count_cells(counts)
        self._hold(highest, np.bincount(cells, minlength=highest.sum()))

    def __getitem__(self, columns: Ints | list[int]) -> Histograms:
        """Those of some of the terms."""
        some, highest = copy(self), self.highest[columns]
        some._hold(highest, self.exactly[ranges(offsets(self.highest)[:-1][columns], highest)])
        return some

    def _hold(self, highest: Ints, exactly: Ints) -> None:
        self.highest, self.exactly, self.term = highest, exactly, owners(highest)
        starts, before = offsets(highest), offsets(exactly)
        self.k = np.arange(1, len(exactly) + 1) - starts[self.term]
        self.at_least = before[starts[1:]][self.term] - before[:-1]
        self.df = self.total(self.exactly).astype(np.int64)
        self.cf = self.total(self.exactly * self.k).astype(np.int64)

    @property
    def mean(self) -> Floats:
        """cf/N."""
        return self.cf / self.n_documents

    @property
    def variance(self) -> Floats:
        """The variance of each term's count over all documents."""
        return self.total(self.exactly * self.k**2) / self.n_documents - self.mean**2

    def total(self, cells: Floats | Ints) -> Floats:
        """For each term, the sum of a value over its cells."""
        return np.bincount(self.term, cells, len(self.highest)).astype(np.float64)

    def df_exactly(self, max_k: int) -> Ints:
        """Documents with exactly k occurrences: terms × k, for k = 0..max_k."""
        return self._table(self.n_documents - self.df, self.exactly, max_k)

    def df_at_least(self, max_k: int) -> Ints:
        """Documents with k occurrences or more: terms × k, for k = 0..max_k."""
        return self._table(self.n_documents, self.at_least, max_k)

    def cdf(self, max_k: int) -> Ints:
        """cdf(k) = Σ df_at_least(i) over i ≥ k: terms × k, for k = 0..max_k. cdf(1) is cf."""
        at_least = self.df_at_least(max_k)
        before = at_least.cumsum(axis=1) - at_least
        return np.asarray((self.n_documents + self.cf)[:, None] - before)

    def _table(self, first: Ints | int, cells: Ints, max_k: int) -> Ints:
        table = np.zeros((len(self.df), max_k + 1), np.int64)
        table[:, 0] = first
        shown = self.k <= max_k
        table[self.term[shown], self.k[shown]] = cells[shown]
        return table
