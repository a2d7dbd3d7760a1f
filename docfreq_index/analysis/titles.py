"""The templates of titles: a prefix or suffix such as "— Scrapy 2.8.0 documentation".

Many titles start alike because of what they are about, as with a brand or "How to". So an affix is
a template only if nearly all titles have it, or if it comes and goes with a template of the text,
as a site's name does with its menu. Ranking demotes these; nothing ever cuts them.
"""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import scipy.sparse as sp

from docfreq_index.analysis.analysis import Analysis
from docfreq_index.analysis.weights import Weights, matrix_of
from docfreq_index.arrays import Ints, Sparse, offsets, owners, ranges
from docfreq_index.counts import Counts
from docfreq_index.counts.hashing import mixed

_NEARLY_ALL = 0.8
_LONGEST = 16  # terms


@dataclass(frozen=True)
class Affixes:
    """The prefixes and suffixes that are template, each as a hash of its terms and its side."""

    keys: Ints

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def find(cls, titles: Counts | None, analysis: Analysis) -> Self:
        """From the titles of the documents that were analysed."""
        if titles is None or titles.order is None or not len(titles.order):
            return cls(np.empty(0, np.uint64))
        rows, _, keys = _affixes(titles)
        distinct, columns, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        # Copies of one title would make an affix of any part of it.
        originals = np.isin(rows, np.unique(titles.content_hashes, return_index=True)[1])
        enough = analysis.settings.min_documents or 0
        common = np.bincount(columns[originals], minlength=len(distinct)) >= enough
        holders = sp.csr_array((np.ones(len(rows)), (rows, columns)), (len(titles), len(distinct)))
        distinct, sizes, holders = distinct[common], sizes[common], holders[:, common]

        groups = _groups(titles, analysis)
        both = (groups @ holders).tocoo()
        larger = np.maximum(groups.sum(axis=1)[both.row], sizes[both.col])
        return cls(distinct[np.unique(both.col[both.data >= _NEARLY_ALL * larger])])

    def weigh(self, titles: Counts) -> Weights:
        """Cut the affixes of any titles whose word order is known. No title is emptied."""
        _, spans, keys = _affixes(titles)
        found = np.isin(keys, self.keys)
        mask = np.zeros(titles.lengths.sum(), bool)
        mask[ranges(*spans[found].T)] = True
        rows = owners(titles.lengths)
        mask &= (np.bincount(rows[mask], minlength=len(titles)) < titles.lengths)[rows]
        return Weights.cut(matrix_of(titles, np.flatnonzero(mask), mask.astype(np.int32)), mask)


def _affixes(titles: Counts) -> tuple[Ints, Ints, Ints]:
    """Every prefix and suffix of every title: its row, its first token and size, and its key."""
    hashes, bounds = titles.term_hashes[titles.order], offsets(titles.lengths)
    found = []
    for is_suffix in False, True:
        rows = np.arange(len(titles))
        keys: Ints = np.full(len(titles), is_suffix, np.uint64)
        for size in range(1, _LONGEST + 1):
            long_enough = titles.lengths[rows] >= size
            rows, keys = rows[long_enough], keys[long_enough]
            first = bounds[rows + 1] - size if is_suffix else bounds[rows]
            keys = mixed(keys + hashes[first if is_suffix else first + size - 1])
            found.append((rows, np.column_stack([first, np.full_like(first, size)]), keys))
    rows, spans, keys = map(np.concatenate, zip(*found, strict=True))
    return rows, spans, keys


def _groups(titles: Counts, analysis: Analysis) -> Sparse:
    """Groups × documents: all that have a title, and then those that carry each template."""
    row_of = {id: row for row, id in enumerate(titles.ids) if titles.lengths[row]}
    carriers = (each.documents for each in analysis.templates if each.status == "filtered")
    groups = [[row_of[id] for id in ids if id in row_of] for ids in (row_of, *carriers)]
    bounds = offsets(np.array(list(map(len, groups))))
    rows = np.fromiter(chain.from_iterable(groups), np.int64)
    return sp.csr_array((np.ones(len(rows)), rows, bounds), (len(groups), len(titles)))
