"""Recognising parts in documents of which only the term counts are known."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Ints, Sparse, offsets, ranges
from docfreq_index.detect.matching.part import Part
from docfreq_index.detect.matching.stream import REACH, Stream

COVERAGE = 0.85  # of a part's surprise, which a carrier must show
MIN_NATS = 7.0  # so that about one long document in a thousand holds a part's terms by chance


class Bags:
    """Documents as term counts, from which parts are subtracted one after another."""

    def __init__(self, matrix: Sparse, lengths: Ints) -> None:
        self.left = sp.csr_array(matrix, copy=True)
        self.lengths = lengths

    def held(self, documents: Ints, terms: Ints) -> Ints:
        """The counts that are left, as a dense array of documents × terms."""
        entries, rows, columns = self._entries(documents, terms)
        block = np.zeros((len(documents), len(terms)), np.int64)
        block[rows, columns] = self.left.data[entries]
        return block

    def explained(self, part: Part, documents: Ints) -> Ints:
        """The counts that the part accounts for, documents × terms; zero in a non-carrier."""
        held = self.held(documents, part.terms)
        chance = -np.expm1(-np.outer(self.lengths[documents] + 1, part.rates))
        surprise = -np.log(chance)
        shown = (np.minimum(held, part.counts) * surprise).sum(axis=1)
        carries = (shown >= COVERAGE * (surprise @ part.counts)) & (shown >= MIN_NATS)
        # Natural uses only add to a count, so a low quantile tells how many copies there are.
        copies = np.sort(held // part.counts, axis=1)[:, len(part.terms) // 4]
        return np.minimum(held, np.outer(np.maximum(copies, 1) * carries, part.counts))

    def subtract(self, documents: Ints, terms: Ints, block: Ints) -> None:
        entries, rows, columns = self._entries(documents, terms)
        self.left.data[entries] -= block[rows, columns]

    def _entries(self, documents: Ints, terms: Ints) -> tuple[Ints, Ints, Ints]:
        """The stored entries of a block, with the row and the column of each within it."""
        starts = self.left.indptr[documents]
        sizes = self.left.indptr[documents + 1] - starts
        entries = ranges(starts, sizes)
        column_of = np.full(self.left.shape[1], -1)
        column_of[terms] = np.arange(len(terms))
        columns = column_of[self.left.indices[entries]]
        wanted = np.flatnonzero(columns >= 0)
        return entries[wanted], offsets(sizes).searchsorted(wanted, "right") - 1, columns[wanted]


class BagTable:
    """Many parts, ready to be looked for at once."""

    def __init__(self, parts: Sequence[Part], n_terms: int) -> None:
        self.parts = parts
        self._sizes = np.array([len(part.terms) for part in parts], np.int64)
        terms = np.concatenate([np.empty(0, np.int64), *(part.terms for part in parts)])
        shape = (len(parts), n_terms)
        self._members = sp.csr_array((np.ones(len(terms)), terms, offsets(self._sizes)), shape)

    def locate(self, bags: Bags) -> tuple[Ints, Ints, Ints, Ints]:
        """Split the counts among the parts: document, term, count and part, or -1 for the rest."""
        shared = sp.csr_array(self._members @ (bags.left > 0).T)
        shared.data[2 * shared.data < np.repeat(self._sizes, np.diff(shared.indptr))] = 0
        shared.eliminate_zeros()
        shares: list[tuple[Ints, ...]] = []
        for number in np.flatnonzero(np.diff(shared.indptr)).tolist():
            part = self.parts[number]
            documents = shared.indices[shared.indptr[number] : shared.indptr[number + 1]]
            cut = bags.explained(part, documents)
            bags.subtract(documents, part.terms, cut)
            rows, columns = cut.nonzero()
            numbers = np.full(len(rows), number)
            shares.append((documents[rows], part.terms[columns], cut[rows, columns], numbers))
        bags.left.eliminate_zeros()
        rest = bags.left.tocoo()
        shares.append((*rest.coords, rest.data, np.full(rest.nnz, -1)))
        documents, terms, counts, numbers = map(np.concatenate, zip(*shares, strict=True))
        return documents, terms, counts, numbers

    def place(self, stream: Stream, n_terms: int) -> Ints:
        """For each position, the number of its part, or else -1.

        The counts say how many occurrences are template. Those amid most others are chosen.
        """
        known = np.flatnonzero(stream.terms >= 0)
        entries = (np.ones(len(known), np.int32), (stream.document[known], stream.terms[known]))
        matrix = sp.csr_array(entries, (len(stream.lengths), n_terms))
        documents, terms, counts, parts = self.locate(Bags(matrix, stream.lengths))
        cells = documents.astype(np.int64) * n_terms + terms
        token_cells = stream.document[known].astype(np.int64) * n_terms + stream.terms[known]
        suspect = known[np.isin(token_cells, cells[parts >= 0])]
        crowd = suspect.searchsorted(known + REACH, "right") - suspect.searchsorted(known - REACH)
        shares = np.lexsort((parts < 0, cells))
        owner = np.full(len(stream.terms), -1)
        owner[known[np.lexsort((-crowd, token_cells))]] = np.repeat(parts[shares], counts[shares])
        return owner
