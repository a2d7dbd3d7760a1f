"""The shared text in one field of one segment, in the form that searching needs."""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from docfreq_index.analysis.weights import Weights
from docfreq_index.arrays import Bools, Floats, Ints, offsets, owners
from docfreq_index.counts import Counts
from docfreq_index.ranking import Discounted
from docfreq_index.storage import Format
from docfreq_index.whoosh.store.files import Files
from docfreq_index.whoosh.store.postings import STORED_LENGTHS, length_bytes, place

_FORMAT = Format("segment's weights", 1, compress=False)


@dataclass(frozen=True)
class Marks:
    """The postings that count for less than in stock Whoosh, and more about each document."""

    terms: list[str]
    graded: bool
    n_tokens: int
    bounds: Ints  # of each term's stretch of the next four
    documents: Ints
    counts: Ints
    real_counts: Ints  # the occurrences that are not template
    discounts: Floats
    lengths: Ints  # of each document when it is weighted, rounded as Whoosh would store it
    edges: Ints  # the places at which template text starts and stops, in turn
    unseen: Ints  # the documents that the analysis was not fitted on

    @classmethod
    def find(cls, counts: Counts, places: Ints | None, weights: Weights, unseen: Ints) -> Self:
        """From a segment's counts, the `place` of each of their tokens, and their weights."""
        discounts = weights.discounts.tocsc()
        sizes = np.diff(discounts.indptr)
        cells = discounts.indices, owners(sizes)
        held, cut = (
            m[cells] if discounts.nnz else sizes[:0] for m in (counts.matrix, weights.template)
        )
        edges: Ints = np.empty(0, np.int64)
        if places is not None and weights.mask is not None:
            edges = places[np.diff(weights.mask, prepend=False)]
        return cls(
            [counts.terms[column] for column in np.flatnonzero(sizes).tolist()],
            weights.graded,
            int(counts.lengths.sum()),
            offsets(sizes[sizes > 0]),
            discounts.indices,
            held,
            held - cut,
            discounts.data.astype(np.float32),
            STORED_LENGTHS[length_bytes(np.rint(counts.lengths - discounts.sum(axis=1)))],
            edges,
            unseen,
        )

    @classmethod
    def load(cls, files: Files, name: str) -> Self | None:
        saved: Any = files.cached(name, _FORMAT)
        return cls(**saved[0], **saved[1]) if saved else None

    def save(self, files: Files, name: str) -> None:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        header = {key: values.pop(key) for key in ("terms", "graded", "n_tokens")}
        files.cache(name, _FORMAT, header, values)

    def __contains__(self, term: bytes) -> bool:
        return term in self._stretches

    @cached_property
    def total_discount(self) -> float:
        return float(self.discounts.sum(dtype=float))

    def template_only(self, term: bytes) -> Ints:
        """The documents that hold a term, but only as template."""
        stretch = self._stretches.get(term, slice(0))
        return self.documents[stretch].compress(self.real_counts[stretch] == 0)

    @cached_property
    def _stretches(self) -> dict[bytes, slice]:
        stretches = (slice(*ends) for ends in pairwise(self.bounds.tolist()))
        return dict(zip(map(str.encode, self.terms), stretches, strict=True))


class JoinedMarks:
    """The marks of consecutive segments, each with the number of its first document."""

    def __init__(self, parts: list[tuple[Marks, int]]) -> None:
        self._parts = parts
        self._last: tuple[bytes, tuple[Ints, Discounted]] | None = None  # scoring asks twice

    @cached_property
    def lengths(self) -> Ints:
        return _joined([marks.lengths for marks, _ in self._parts])

    def marked(self, term: bytes) -> tuple[Ints, Discounted]:
        """The documents in which a term is discounted, and by how much."""
        if (last := self._last) is None or last[0] != term:
            last = self._last = term, self._gather(term)
        return last[1]

    def discounted(self, term: bytes, documents: Ints) -> Discounted:
        """A term's postings in some documents. One with no discount has a count of 1 here."""
        size = len(documents)
        postings = Discounted(np.ones(size), np.zeros(size), np.ones(size, bool))
        marked, known = self.marked(term)
        if len(marked):
            chosen = among(documents, marked)
            found = marked.searchsorted(documents[chosen])
            for column, values in zip(postings, known, strict=True):
                column[chosen] = values[found]
        return postings

    def is_real(self, places: Ints) -> Bools:
        """Whether each of some ascending places is outside template text."""
        starts = places.searchsorted([place(start, 0) for _, start in self._parts]).tolist()
        real = np.ones(len(places), bool)
        for (marks, start), ends in zip(self._parts, pairwise([*starts, len(real)]), strict=True):
            if (own := slice(*ends)).start < own.stop:
                real[own] = (
                    marks.edges.searchsorted(places[own] - place(start, 0), "right") % 2 == 0
                )
        return real

    def _gather(self, term: bytes) -> tuple[Ints, Discounted]:
        held = [(m, at, start) for m, start in self._parts if (at := m._stretches.get(term))]
        return _joined([m.documents[at] + np.int64(start) for m, at, start in held]), Discounted(
            _joined([m.counts[at] for m, at, _ in held]),
            _joined([m.discounts[at] for m, at, _ in held]),
            _joined([m.real_counts[at] for m, at, _ in held]) > 0,
        )


def _joined(pieces: list[NDArray[Any]]) -> NDArray[Any]:
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces or [np.empty(0, np.int64)])


def among(values: Ints, ascending: Ints) -> Bools:
    """`np.isin`, in time that hardly grows with the second array."""
    return np.asarray(ascending.searchsorted(values) != ascending.searchsorted(values, "right"))
