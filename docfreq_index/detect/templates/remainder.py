"""A corpus as the search sees it: what the parts found so far have left of it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from docfreq_index.arrays import Ints, Sparse, ranges
from docfreq_index.counts import Counts
from docfreq_index.detect.by_counts import Bags
from docfreq_index.detect.part import Part
from docfreq_index.detect.term_tests import judge_terms
from docfreq_index.settings import Settings

LONG = 75  # bits of surprise, about seven words: more than any name or idiom holds
NOTICED = 0.02  # of the corpus: a line in fewer documents must be LONG, or keep its place
WIDE = 0.25  # of the corpus: no stock phrase stands exactly once in so many documents

Shape = Literal["wide", "frame", "table", "passage", "placed", "notice"]


@dataclass(frozen=True)
class Found:
    """A part, and how it stands in the corpus.

    Attributes:
        shape: Why it counts as a template.
        documents: Its carriers.
        sizes: Its tokens in each carrier.
        room: The tokens that earlier parts had left in each carrier.
        closes: Whether it reaches the end of its carriers.
        late: Whether it keeps to their last third, as a footer with links below it does.
        attached: Whether it stands by text that earlier parts have claimed.
        pieces: In how many separate places a carrier has it.
        example: Its wording.
    """

    part: Part
    shape: Shape
    documents: Ints
    sizes: Ints
    room: Ints
    closes: bool = False
    late: bool = False
    attached: bool = True
    pieces: int = 1
    example: str | None = None

    @property
    def size(self) -> float:
        """Its tokens in a typical carrier."""
        return float(np.median(self.sizes))


def frequent_terms(counts: Counts, min_documents: int) -> Ints:
    """The columns that could be in a template, sorted by term so that their order is moot."""
    frequent = np.flatnonzero(counts.term_df >= min_documents).tolist()
    return np.array(sorted(frequent, key=counts.terms.__getitem__), np.int64)


class Remainder:
    """The counts of some columns, numbered in the given order.

    Attributes:
        df, whole_cf: Of each term, in the corpus as it was.
        lengths, cf: The tokens left in each document, and of each term.
        suspect: The terms that some per-term test has flagged.
        repeating: Those that the repeats test has.
    """

    def __init__(self, counts: Counts, columns: Ints, settings: Settings) -> None:
        assert settings.min_documents
        self.min_documents = settings.min_documents
        self.terms = [counts.terms[column] for column in columns]
        matrix = counts.matrix[:, columns]
        self.tests = judge_terms(matrix, counts.lengths, settings.false_discovery_rate)
        self.repeating = self.tests.repeats_q <= settings.false_discovery_rate
        self.suspect = self.tests.flagged.copy()
        self.df = counts.term_df[columns]
        self.whole_cf = counts.term_cf[columns]
        self.cf = self.whole_cf.copy()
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
