"""What is template in one field of one segment, in the form that searching needs."""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from docfreq_index.arrays import Bools, Floats, Ints, owners
from docfreq_index.counts import Counts
from docfreq_index.detect import Matcher
from docfreq_index.storage import Format
from docfreq_index.whoosh.store.files import Files
from docfreq_index.whoosh.store.postings import STORED_LENGTHS, Postings, length_bytes, place

_FORMAT = Format("segment's template marks", 1, compress=False)


@dataclass(frozen=True)
class Marks:
    """The postings that hold template occurrences, term by term, and more about each document."""

    terms: list[str]
    bounds: Ints  # of each term's stretch of the next three
    documents: Ints
    counts: Ints
    real_counts: Ints
    lengths: Ints  # of each document without its templates, rounded as Whoosh would store it
    edges: Ints  # the places at which template text starts and stops, in turn
    unseen: Ints  # the documents that the analysis was not fitted on

    @classmethod
    def find(
        cls, postings: Postings, matcher: Matcher, seen: Ints | None, mask: Bools | None = None
    ) -> Self:
        """Match a segment.

        Args:
            seen: The sorted content hashes of the fitted documents.
            mask: Which tokens are template, in reading order, if their text was at hand to match.
        """
        columns = owners(postings.df)
        edges: Ints
        if postings.positions is None:
            counts, edges = Counts(postings.matrix(), postings.terms), np.empty(0, np.int64)
            template = matcher.match(counts).matrix
            cut = template[postings.documents, columns] if template.nnz else 0 * postings.counts
        else:
            posting, places = postings.tokens()
            order = columns[posting] if mask is None else None
            counts = Counts(postings.matrix(), postings.terms, order=order)
            mask = matcher.match(counts).mask if mask is None else mask
            assert mask is not None
            cut = np.bincount(posting[mask], minlength=len(columns))
            edges = places[np.diff(mask, prepend=False)]
        real, marked = (postings.counts - cut).astype(np.int32), np.flatnonzero(cut)
        terms, starts = np.unique(columns[marked], return_index=True)
        lengths = np.bincount(postings.documents, real, postings.n_documents)
        unseen = np.empty(0, np.int64)
        if seen is not None:
            unseen = np.flatnonzero(~among(counts.content_hashes, seen))
        return cls(
            [postings.terms[column] for column in terms],
            np.append(starts, len(marked)),
            postings.documents[marked],
            postings.counts[marked],
            real[marked],
            STORED_LENGTHS[length_bytes(lengths)],
            edges,
            unseen,
        )

    @classmethod
    def load(cls, files: Files, name: str) -> Self | None:
        saved = files.cached(name, _FORMAT)
        return cls(saved[0]["terms"], **saved[1]) if saved else None

    def save(self, files: Files, name: str) -> None:
        arrays = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        files.cache(name, _FORMAT, {"terms": self.terms}, arrays)

    def __contains__(self, term: bytes) -> bool:
        return term in self._stretches

    @cached_property
    def n_template_tokens(self) -> int:
        return int(self.counts.sum() - self.real_counts.sum())

    def template_count(self, term: bytes) -> int:
        stretch = self._stretches.get(term, slice(0))
        return int(self.counts[stretch].sum() - self.real_counts[stretch].sum())

    def template_only(self, term: bytes) -> Ints:
        """The documents that hold a term, but only as template."""
        stretch = self._stretches.get(term, slice(0))
        return self.documents[stretch].compress(self.real_counts[stretch] == 0)

    def n_template_only(self, term: bytes) -> int:
        real_counts = self.real_counts[self._stretches[term]]
        return len(real_counts) - int(np.count_nonzero(real_counts))

    @cached_property
    def _stretches(self) -> dict[bytes, slice]:
        bounds = self.bounds.tolist()
        return dict(
            zip(
                map(str.encode, self.terms),
                map(slice, bounds, bounds[1:], strict=False),
                strict=True,
            )
        )


class JoinedMarks:
    """The marks of consecutive segments, each with the number of its first document."""

    def __init__(self, parts: list[tuple[Marks, int]]) -> None:
        self._parts = parts

    @cached_property
    def lengths(self) -> Ints:
        return _joined([marks.lengths for marks, _ in self._parts])

    def real_share(self, term: bytes, documents: Ints) -> Floats:
        """The part of a term's count that is not template, in each of some documents."""
        share = np.ones(len(documents))
        held = [(m, m._stretches[term], start) for m, start in self._parts if term in m]
        if held:
            marked = _joined([m.documents[stretch] + np.int64(start) for m, stretch, start in held])
            real_counts = _joined([m.real_counts[stretch] for m, stretch, _ in held])
            counts = _joined([m.counts[stretch] for m, stretch, _ in held])
            chosen = among(documents, marked)
            found = marked.searchsorted(documents[chosen])
            share[chosen] = real_counts[found] / counts[found]
        return share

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


def _joined(pieces: list[Ints]) -> Ints:
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces or [np.empty(0, np.int64)])


def among(values: Ints, ascending: Ints) -> Bools:
    """`np.isin`, in time that hardly grows with the second array."""
    return np.asarray(ascending.searchsorted(values) != ascending.searchsorted(values, "right"))
