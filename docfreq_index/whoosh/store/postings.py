"""One field's postings in one segment, as arrays: the truth, whoever wrote the segment."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from whoosh.util.numeric import byte_to_length

from docfreq_index.arrays import Bools, Ints, Sparse, offsets, owners, ranges
from docfreq_index.counts import Counts
from docfreq_index.text import Tokens
from docfreq_index.whoosh.store.blocks import BlockReader

STORED_LENGTHS = np.array([byte_to_length(byte) for byte in range(256)])
_PENDING = 1 << 14  # postings held as Python objects before they become arrays


@dataclass(frozen=True)
class Postings:
    """Postings term by term, with those of deleted documents."""

    n_documents: int
    terms: list[str]
    df: Ints
    documents: Ints
    counts: Ints
    positions: Ints | None = None  # of every occurrence, posting by posting

    @classmethod
    def invert(cls, tokens: Tokens, first_positions: Ints, kept: Bools | None = None) -> Self:
        """Sort tokens by term, or just those that are `kept`, which keep their positions."""
        by_spelling = sorted(range(len(tokens.terms)), key=tokens.terms.__getitem__)
        ranks = np.empty(len(by_spelling), np.int64)
        ranks[by_spelling] = np.arange(len(ranks))
        # With each token's number in the low bits, a plain sort does for a far slower stable one.
        keys = (ranks << 32)[tokens.order] + np.arange(len(tokens.order))
        keys = keys if kept is None else keys[kept]
        keys.sort()
        token, rank = keys.astype(np.int32), (keys >> 32).astype(np.int32)
        documents = owners(tokens.lengths)[token]
        starts = np.flatnonzero(np.diff(rank, prepend=-1) | np.diff(documents, prepend=-1))
        used, df = np.unique_counts(rank[starts])
        return cls(
            len(tokens.lengths),
            [tokens.terms[by_spelling[each]] for each in used.tolist()],
            df,
            documents[starts],
            np.diff(starts, append=len(token)).astype(np.int32),
            ranges(first_positions, tokens.lengths).astype(np.int32)[token],
        )

    def matrix(self) -> Sparse:
        """The counts as CSC, documents × terms."""
        entries = (self.counts.astype(np.int32), self.documents, offsets(self.df).astype(np.int32))
        return sp.csc_array(entries, (self.n_documents, len(self.terms)))

    def in_order(self, ids: Iterable[str] | None = None) -> tuple[Counts, Ints | None]:
        """The counts, and where positions are known, their word order and each token's `place`."""
        if self.positions is None:
            return Counts(self.matrix(), self.terms, ids), None
        posting = owners(self.counts)
        places = place(self.documents[posting], self.positions)
        reading = np.argsort(places, kind="stable")
        order = owners(self.df)[posting[reading]]
        return Counts(self.matrix(), self.terms, ids, order=order), places[reading]


def place(documents: Any, positions: Any) -> Any:
    """One sortable number for a position in a document."""
    return (np.int64(documents) << 32) + positions


def length_bytes(lengths: Any) -> Any:
    """The one byte in which Whoosh stores each length. It stands for one of `STORED_LENGTHS`."""
    return np.minimum(STORED_LENGTHS.searchsorted(lengths), 255).astype(np.uint8)


class PostingsBuilder:
    """Gathers a field's postings, from a writer or from a reader."""

    def __init__(self, field: Any, positions: bool) -> None:
        self._format = field.format
        self._terms: list[bytes] = []
        self._df: list[int] = []
        self._documents = array("i")
        self._values: list[bytes] = []
        self._counts: list[Ints] = []
        self._positions = array("i") if positions and field.supports("positions") else None

    def add(self, term: bytes, documents: list[int], values: Iterable[bytes]) -> None:
        self._terms.append(term)
        self._df.append(len(documents))
        self._documents.fromlist(documents)
        self._values += values
        if len(self._values) > _PENDING:
            self._decode()

    def build(self, n_documents: int) -> Postings:
        self._decode()
        counted = self._format.supports("frequency") and self._format.fixed_value_size() != 0
        return Postings(
            n_documents,
            list(map(bytes.decode, self._terms)),
            np.array(self._df, np.int64),
            np.asarray(self._documents),
            np.concatenate(self._counts) if counted else np.ones(len(self._documents), np.int32),
            None if self._positions is None else np.asarray(self._positions),
        )

    def _decode(self) -> None:
        # A value starts with its count, big-endian. Weights would not do: they hold boosts.
        starts = np.fromiter(self._values, "S4", len(self._values))
        self._counts.append(starts.view(">u4").astype(np.int32))
        if self._positions is not None:
            decoded = map(self._format.decode_positions, self._values)
            self._positions.extend(chain.from_iterable(decoded))
        self._values.clear()


def read_postings(reader: Any, name: str, positions: bool) -> Postings:
    """Decode a whole field of a segment's reader."""
    builder = PostingsBuilder(reader.schema[name], positions)
    for term, documents, values in BlockReader(reader, name).all_terms():
        builder.add(term, documents, values)
    return builder.build(reader.doc_count_all())


def segments_of(reader: Any) -> list[Any]:
    """The reader of each segment. An empty index has none."""
    return [leaf for leaf, _ in reader.leaf_readers() if leaf.doc_count_all()]


def deleted_in(reader: Any) -> Ints:
    """The numbers of a reader's deleted documents."""
    leaves = ((leaf, start) for leaf, start in reader.leaf_readers() if leaf.has_deletions())
    parts = [start + np.fromiter(leaf.segment().deleted_docs(), np.int64) for leaf, start in leaves]
    return np.concatenate([np.empty(0, np.int64), *parts])
