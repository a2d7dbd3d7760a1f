"""One field's postings in one segment, as arrays: the truth, whoever wrote the segment."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

import numpy as np
import scipy.sparse as sp
from whoosh.codec.whoosh3 import W3LeafMatcher, W3TermsReader

from docfreq_index.arrays import Ints, Sparse, offsets, owners

Block = tuple[Sequence[int], Sequence[float], Sequence[bytes]]  # documents, weights, values

# Each of Whoosh's formats that has counts starts a value with one, big-endian.
_count_bytes = itemgetter(slice(4))


@dataclass(frozen=True)
class Postings:
    """Postings term by term, with those of deleted documents."""

    n_documents: int
    terms: list[str]
    df: Ints
    documents: Ints
    counts: Ints
    positions: Ints | None = None  # of every occurrence, posting by posting

    def matrix(self) -> Sparse:
        """The counts as CSC, documents × terms."""
        entries = (self.counts.astype(np.int32), self.documents, offsets(self.df).astype(np.int32))
        return sp.csc_array(entries, (self.n_documents, len(self.terms)))

    def tokens(self) -> tuple[Ints, Ints]:
        """The posting and the `place` of every occurrence, in reading order."""
        assert self.positions is not None
        posting = owners(self.counts)
        places = place(self.documents[posting], self.positions)
        reading = np.argsort(places, kind="stable")
        return posting[reading], places[reading]


def place(documents: Any, positions: Any) -> Any:
    """One sortable number for a position in a document."""
    return (np.int64(documents) << 32) + positions


class PostingsBuilder:
    """Gathers a field's postings, from a writer or from a reader."""

    def __init__(self, field: Any, positions: bool) -> None:
        self._field = field
        self._counted = field.supports("frequency") and field.format.fixed_value_size() != 0
        self._terms: list[bytes] = []
        self._ends: list[int] = []
        self._documents = array("i")
        self._counts = bytearray()
        self._positions = array("i") if positions and field.supports("positions") else None

    def add(self, documents: Iterable[int], values: Iterable[bytes]) -> None:
        """Add postings of the current term. Counts come from values, since weights hold boosts."""
        self._documents.extend(documents)
        if self._positions is not None:
            values = list(values)
            decode = self._field.format.decode_positions
            self._positions.extend(chain.from_iterable(map(decode, values)))
        if self._counted:
            self._counts += b"".join(map(_count_bytes, values))

    def finish_term(self, term: bytes) -> None:
        self._terms.append(term)
        self._ends.append(len(self._documents))

    def build(self, n_documents: int) -> Postings:
        documents = np.asarray(self._documents)
        counts = np.frombuffer(self._counts, ">u4") if self._counted else np.ones(len(documents))
        return Postings(
            n_documents,
            [term.decode() for term in self._terms],
            np.diff(np.array([0, *self._ends])),
            documents,
            counts.astype(np.int32),
            None if self._positions is None else np.asarray(self._positions),
        )


def read_postings(reader: Any, name: str, positions: bool) -> Postings:
    """Decode a whole field of a segment's reader."""
    builder = PostingsBuilder(reader.schema[name], positions)
    for (field, term), info in reader.iter_from(name, b""):
        if field != name:
            break
        for documents, _, values in blocks(reader, name, term, info):
            builder.add(documents, values)
        builder.finish_term(term)
    return builder.build(reader.doc_count_all())


def blocks(
    reader: Any, name: str, term: bytes, info: Any, within: Sequence[int] | None = None
) -> Iterator[Block]:
    """A term's postings, a stored block at a time, which is far quicker than one by one.

    Blocks that cannot hold any of the ascending documents `within` are not decoded.
    """
    terms, format_ = reader._terms, reader.schema[name].format
    if not isinstance(terms, W3TermsReader) or info.is_inlined():
        matcher = terms.matcher(name, term, format_)
        while matcher.is_active():
            yield [matcher.id()], [matcher.weight()], [matcher.value()]
            matcher.next()
        return
    matcher, wanted = W3LeafMatcher(terms._postfile, *info.extent(), format_), 0
    while matcher.is_active() and (within is None or wanted < len(within)):
        last = matcher.block_max_id()
        if within is None or within[wanted] <= last:
            matcher._read_values()
            gaps, weights, _ = matcher._data
            if not isinstance(weights, tuple):  # all alike, and None for 1
                weights = (1.0 if weights is None else weights,) * len(gaps)
            yield list(accumulate(gaps)), weights, matcher._values
            if within is not None:
                wanted = bisect_left(within, last + 1, wanted)
        matcher._next_block()


def segments_of(reader: Any) -> list[Any]:
    """The reader of each segment. An empty index has none."""
    return [leaf for leaf, _ in reader.leaf_readers() if leaf.doc_count_all()]


def deleted_in(reader: Any) -> Ints:
    """The deleted documents of a segment's reader."""
    return np.fromiter(reader.segment().deleted_docs(), np.int64)
