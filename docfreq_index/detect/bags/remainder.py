"""A corpus as the search sees it: what the parts found so far have left of it."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

import numpy as np

from docfreq_index.arrays import Ints, Sparse, ranges
from docfreq_index.counts import Counts
from docfreq_index.detect.matching.by_counts import Bags
from docfreq_index.detect.matching.part import Part

LONG = 75  # bits of surprise, about seven words: more than any name or idiom holds
NOTICED = 0.02  # of the corpus: a line in fewer documents must be LONG
WIDE = 0.25  # of the corpus: no stock phrase stands exactly once in so many documents

type Shape = Literal["wide", "passage"]


@dataclass(frozen=True)
class Found:
    """A part, and how it stands in the corpus.

    Attributes:
        shape: Why it counts as a template.
        documents: Its carriers.
        sizes: Its tokens in each carrier.
        room: The tokens that earlier parts had left in each carrier.
    """

    part: Part
    shape: Shape
    documents: Ints
    sizes: Ints
    room: Ints

    @property
    def size(self) -> float:
        """Its tokens in a typical carrier."""
        return float(np.median(self.sizes))


class Remainder:
    """The counts of the terms that are common enough to be in a template.

    Attributes:
        df: Of each term, in the corpus as it was.
        lengths, cf: The tokens left in each document, and of each term.
        suspect: The terms that some per-term test has flagged.
    """

    def __init__(self, counts: Counts, min_documents: int, flagged: Container[str]) -> None:
        self.min_documents = min_documents
        frequent = np.flatnonzero(counts.term_df >= min_documents).tolist()
        columns = sorted(frequent, key=counts.terms.__getitem__)  # so that their order is moot
        self.terms = [counts.terms[column] for column in columns]
        matrix = counts.matrix[:, columns]
        self.suspect = np.array([term in flagged for term in self.terms], bool)
        self.df, self.cf = counts.term_df[columns], counts.term_cf[columns]
        self.lengths = counts.lengths.copy()
        self.bags = Bags(matrix, counts.lengths)
        entries = self.bags.left.copy()
        entries.data = np.arange(entries.nnz, dtype=entries.indptr.dtype)
        self._postings = entries.tocsc()

    @property
    def many(self) -> float:
        """The documents that it takes for a short line to count wherever it stands."""
        return max(NOTICED * len(self), 3 * self.min_documents)

    def __len__(self) -> int:
        return len(self.lengths)

    def matrix(self) -> Sparse:
        """A copy of the counts that are left."""
        matrix = self.bags.left.copy()
        matrix.eliminate_zeros()
        return matrix

    def holders(self, term: int) -> Ints:
        """The documents in which some occurrence of the term is left."""
        own = slice(*self._postings.indptr[term : term + 2])
        return np.asarray(
            self._postings.indices[own][self.bags.left.data[self._postings.data[own]] > 0]
        )

    def common(self, documents: Ints, share: float) -> Ints:
        """The terms that are left in at least this share of some documents."""
        left = self.bags.left
        entries = ranges(
            left.indptr[documents], left.indptr[documents + 1] - left.indptr[documents]
        )
        df = np.bincount(left.indices[entries[left.data[entries] > 0]])
        return np.flatnonzero(df >= share * len(documents))

    def candidates(self, terms: Ints) -> Ints:
        """The documents that could carry a part: those with most of its rarest terms."""
        rarest = terms[np.argsort(self.df[terms], kind="stable")[:5]]
        bounds = self._postings.indptr
        holders = [self._postings.indices[bounds[term] : bounds[term + 1]] for term in rarest]
        return np.flatnonzero(2 * np.bincount(np.concatenate(holders)) > len(rarest))

    def subtract(self, documents: Ints, terms: Ints, block: Ints) -> None:
        self.bags.subtract(documents, terms, block)
        self.lengths[documents] -= block.sum(axis=1)
        self.cf[terms] -= block.sum(axis=0)
