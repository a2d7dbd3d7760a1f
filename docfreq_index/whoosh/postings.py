"""One field's postings in one segment, as arrays: the truth, whoever wrote the segment."""

import pickle
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from struct import Struct
from typing import Any

import numpy as np
import scipy.sparse as sp
from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC, W3TermsReader

from docfreq_index.arrays import Ints, Sparse, offsets, owners

Lists = tuple[list[int], list[float], list[bytes]]  # documents, weights, values

_LENGTH = Struct("!i")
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
    builder, read = PostingsBuilder(reader.schema[name], positions), BlockReader(reader, name).read
    for (field, term), info in reader._terms.items_from(name, b""):
        if field != name:
            break
        documents, _, values = read(term, info)
        builder.add(term, documents, values)
    return builder.build(reader.doc_count_all())


class BlockReader:
    """Reads a field's postings a stored block at a time, which is far quicker than one by one."""

    def __init__(self, reader: Any, name: str) -> None:
        self._terms, self._name, self._format = reader._terms, name, reader.schema[name].format
        self._in_blocks = isinstance(self._terms, W3TermsReader)
        self._size = self._format.fixed_value_size()

    def read(self, term: bytes, info: Any, within: Sequence[int] | None = None) -> Lists:
        """A term's postings, but for blocks that hold none of the ascending documents `within`."""
        if not self._in_blocks or info.is_inlined():
            return self._one_by_one(term)
        documents: list[int] = []
        weights: list[float] = []
        values: list[bytes] = []
        file, end = self._terms._postfile.file, info.extent()[0] + len(WHOOSH3_HEADER_MAGIC)
        length = wanted = 0
        while length >= 0 and (within is None or wanted < len(within)):
            # A block is its length (negative for the last), a summary, and the postings.
            file.seek(end)
            [length] = _LENGTH.unpack(file.read(_LENGTH.size))
            end += _LENGTH.size + abs(length)
            count, last, _, compressed, _, _ = pickle.load(file)
            if within is not None:
                if within[wanted] > last:
                    continue
                wanted = bisect_right(within, last, wanted)
            body = file.read(end - file.tell())
            gaps, weight, value = _unpickle(zlib.decompress(body) if compressed else body)
            documents += accumulate(gaps)
            if not isinstance(weight, tuple):  # all alike, and None for 1
                weight = (1.0 if weight is None else weight,) * count
            weights += weight
            if self._size:
                value = [value[at : at + self._size] for at in range(0, len(value), self._size)]
            values += value or ()
        return documents, weights, values

    def _one_by_one(self, term: bytes) -> Lists:
        matcher = self._terms.matcher(self._name, term, self._format)
        documents, weights, values = [], [], []
        while matcher.is_active():
            documents.append(matcher.id())
            weights.append(matcher.weight())
            values.append(matcher.value() or b"")
            matcher.next()
        return documents, weights, values


def _unpickle(block: bytes) -> Any:
    """Protocol 2 rebuilds each value with `codecs.encode`. `bytes` does the same, but faster."""
    return pickle.loads(block.replace(b"c_codecs\nencode\n", b"cbuiltins\nbytes\n", 1))


def segments_of(reader: Any) -> list[Any]:
    """The reader of each segment. An empty index has none."""
    return [leaf for leaf, _ in reader.leaf_readers() if leaf.doc_count_all()]


def deleted_in(reader: Any) -> Ints:
    """The deleted documents of a segment's reader."""
    return np.fromiter(reader.segment().deleted_docs(), np.int64)
