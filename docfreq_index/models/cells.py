"""A matrix of counts recoded so that a Polya likelihood is one sparse product."""

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Floats, Sparse, offsets, owners
from docfreq_index.models.histograms import count_cells
from docfreq_index.models.numerics import log_rising
from docfreq_index.parallel import cores, map_in_threads

_WORTH_THREADS = 20_000_000  # multiplications
_MOST_COMPONENTS_AT_ONCE = 64


class Cells:
    """The distinct (term, count) pairs of a matrix, which are far fewer than its entries.

    Attributes:
        term, count: Those of each cell, sorted.
        holders: CSR, documents × cells, 1 where a document has the cell.
        lengths: Tokens in each document.
    """

    def __init__(self, counts: Sparse, dtype: type[np.floating] = np.float64) -> None:
        highest, slots = count_cells(counts)
        starts = offsets(highest)
        used = np.bincount(slots, minlength=starts[-1]) > 0
        cells = (np.cumsum(used, dtype=counts.indices.dtype) - 1)[slots]

        self.term = owners(highest)[used]
        self.count = np.flatnonzero(used) - starts[self.term] + 1
        self.holders = sp.csr_array(
            (np.ones(len(cells), dtype), cells, counts.indptr), (counts.shape[0], len(self.term))
        )
        self.lengths = np.asarray(counts.sum(axis=1), np.int64)
        self._distinct_lengths, self._which_length = np.unique(self.lengths, return_inverse=True)

        rank = np.arange(len(self.term)) - np.searchsorted(self.term, self.term)
        self._ranks = [np.flatnonzero(rank == r) for r in range(1, rank.max(initial=0) + 1)]
        self._previous = np.where(rank > 0, np.roll(self.count, 1), 0).astype(dtype)[:, None]
        self._jumps = np.flatnonzero(self.count > self._previous[:, 0] + 1)

    def log_likelihoods(self, alpha: Floats) -> Floats:
        """Documents × components: ln P(document), without the multinomial coefficient.

        That is Σ log_rising(α_w, k_w) − log_rising(Σ α, length), with α as components × terms.
        """
        n_blocks = -(-len(alpha) // _MOST_COMPONENTS_AT_ONCE)
        if self.holders.nnz * len(alpha) < _WORTH_THREADS:
            return np.hstack([self._block(block) for block in np.array_split(alpha, n_blocks)])
        n_blocks = min(max(n_blocks, cores()), len(alpha))
        return np.hstack(list(map_in_threads(self._block, np.array_split(alpha, n_blocks))))

    def _block(self, alpha: Floats) -> Floats:
        # Each cell adds its own factors to those of the term's cell before it: mostly just one.
        table = np.ascontiguousarray(alpha.T, self.holders.dtype)[self.term]
        table += self._previous
        jumps = self._jumps
        leaps = log_rising(table[jumps], self.count[jumps, None] - self._previous[jumps])
        np.log(table, out=table)
        table[jumps] = leaps
        for cells in self._ranks:
            table[cells] += table[cells - 1]
        by_length = log_rising(alpha.sum(axis=1), self._distinct_lengths[:, None])
        return np.asarray(self.holders @ table - by_length[self._which_length])
