"""Writing a field's postings from arrays, in the layout that `blocks` reads.

A term's postings are a magic word and then blocks. A block is its length (negative for the last),
a pickled summary, and a pickle of (gaps between documents, weights, values), perhaps compressed.
"""

import pickle
import zlib
from collections.abc import Iterator
from itertools import pairwise
from struct import Struct
from typing import Any

import numpy as np
from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC

from docfreq_index.arrays import Ints, offsets, ranges, slices
from docfreq_index.compiled import kernel
from docfreq_index.parallel import map_in_threads
from docfreq_index.whoosh.store.postings import Postings

LEVEL = 3  # of compression, and the postings in a block: both as in Whoosh's default codec
_BLOCK = 128
_WORTH_COMPRESSING = 100  # bytes; below this, zlib saves few or none
_JOB = 1 << 16  # occurrences that a thread takes at a time

_LENGTH, _FIELD = Struct("!i"), Struct("!H")
# Not inlined, total weight, df, least and most length, most weight, first and last document,
# and the start and size of the blocks.
_ENTRY = Struct("!xfIBBfIIqi")

_MARK, _TUPLE, _TUPLE3, _NONE, _STOP, _APPEND, _APPENDS = b"(t\x87N.ae"
_INT1, _INT2, _INT4, _FLOAT, _SHORT_BYTES, _BYTES = b"KMJGCB"
_PROTOCOL_3 = tuple(b"\x80\x03")  # the first with bytes, which load far faster than Whoosh's
_NEW_LIST = tuple(b"\x80\x02]q\x00")
_NO_VALUES, _COUNTS, _POSITIONS = range(3)


def write_field(writer: Any, name: str, field: Any, postings: Postings, lengths: Ints) -> None:
    """Add a field to the codec's field writer. `lengths` holds each document's length byte."""
    if not postings.terms:
        return
    writer.start_field(name, field)
    blocks = _Blocks(field, postings, lengths)
    sizes: list[int] = []
    start = writer._postfile.tell()
    for encoded in map_in_threads(blocks.encode, slices(blocks.occurrences, _JOB)):
        writer._postfile.write(b"".join(encoded))
        sizes += map(len, encoded)
    prefix = _FIELD.pack(writer._fieldid)
    entries = blocks.entries(start + offsets(np.array(sizes)))
    for term, entry in zip(postings.terms, entries, strict=True):
        writer._tindex.add(prefix + term.encode(), entry)
    writer.finish_field()


class _Blocks:
    """A field's postings, divided into blocks."""

    def __init__(self, field: Any, postings: Postings, lengths: Ints) -> None:
        self._postings = postings
        self._boost = float(field.format.field_boost)
        self._weights = (postings.counts * self._boost).astype(np.float32)
        self._lengths = lengths[postings.documents]
        self._values = {0: _NO_VALUES, 4: _COUNTS}.get(field.format.fixed_value_size(), _POSITIONS)
        per_term = -(-postings.df // _BLOCK)
        within = ranges(np.zeros_like(per_term), per_term)
        starts = np.repeat(offsets(postings.df)[:-1], per_term) + _BLOCK * within
        self._bounds = np.append(starts, len(postings.documents))  # of each block's postings
        self._term_bounds = offsets(per_term)  # of each term's blocks
        self._opens = np.append(within == 0, True)  # whether a block is its term's first
        self.occurrences = np.add.reduceat(postings.counts, starts, dtype=np.int64)
        self._position_bounds = offsets(self.occurrences)

    def encode(self, run: slice) -> list[bytes]:
        """Some consecutive blocks, as they stand in the file."""
        bounds = self._bounds[run.start : run.stop + 1]
        own, bounds = slice(bounds[0], bounds[-1]), bounds - bounds[0]
        documents, counts = self._postings.documents[own], self._postings.counts[own]
        summaries = zip(
            np.diff(bounds).tolist(),
            documents[bounds[1:] - 1].tolist(),
            (np.maximum.reduceat(counts, bounds[:-1]) * self._boost).tolist(),
            np.minimum.reduceat(self._lengths[own], bounds[:-1]).tolist(),
            np.maximum.reduceat(self._lengths[own], bounds[:-1]).tolist(),
            self._opens[run].tolist(),
            self._opens[1:][run].tolist(),
            self._bodies(run, own, bounds),
            strict=True,
        )
        encoded = []
        for size, last, heaviest, shortest, longest, opens, closes, body in summaries:
            level = LEVEL if len(body) >= _WORTH_COMPRESSING else 0
            block = pickle.dumps((size, last, heaviest, level, shortest, longest), 2)
            block += zlib.compress(body, level) if level else body
            length = _LENGTH.pack(-len(block) if closes else len(block))
            encoded.append(WHOOSH3_HEADER_MAGIC * opens + length + block)
        return encoded

    def entries(self, places: Ints) -> Iterator[bytes]:
        """Each term's statistics, given where each block starts and where the last one ends."""
        bounds, places = self._bounds[self._term_bounds], places[self._term_bounds]
        starts, documents = bounds[:-1], self._postings.documents
        columns = (
            np.add.reduceat(self._weights, starts, dtype=float),
            self._postings.df,
            np.minimum.reduceat(self._lengths, starts),
            np.maximum.reduceat(self._lengths, starts),
            np.maximum.reduceat(self._weights, starts),
            documents[starts],
            documents[bounds[1:] - 1],
            places[:-1],
            np.diff(places),
        )
        return map(_ENTRY.pack, *(column.tolist() for column in columns), strict=True)

    def _bodies(self, run: slice, own: slice, bounds: Ints) -> list[bytes]:
        postings = self._postings
        assert postings.positions is not None
        positions = postings.positions[slice(*self._position_bounds[[run.start, run.stop]])]
        weight_bits = self._weights[own].astype(float).view(np.int64)
        room = np.empty(16 * len(bounds) + 32 * len(weight_bits) + 5 * len(positions), np.uint8)
        arrays = (postings.documents[own], weight_bits, postings.counts[own], positions)
        ends = _pickle_blocks(room, bounds, *arrays, self._values)
        pickles = room[: ends[-1]].tobytes()
        return [pickles[start:end] for start, end in pairwise(ends.tolist())]


@kernel
def _pickle_blocks(
    out: Ints,
    bounds: Ints,
    documents: Ints,
    weight_bits: Ints,
    counts: Ints,
    positions: Ints,
    values: int,
) -> Ints:
    """Pickle each block's (gaps, weights, values) into `out`, and return the pickles' bounds."""
    ends = np.zeros(len(bounds), np.int64)
    at = used = np.int64(0)
    for block in range(len(bounds) - 1):
        first, stop = bounds[block], bounds[block + 1]
        out[at], out[at + 1] = _PROTOCOL_3
        out[at + 2] = _MARK
        at = _put_gaps(out, at + 3, documents[first:stop])
        out[at] = _TUPLE
        at = _put_weights(out, at + 1, weight_bits[first:stop])
        if values == _POSITIONS:
            out[at] = _MARK
            at += 1
            for count in counts[first:stop]:
                at = _put_positions(out, at, positions[used : used + count])
                used += count
            out[at] = _TUPLE
            at += 1
        elif values == _COUNTS:
            out[at] = _BYTES
            at = _put_little_endian(out, at + 1, 4 * (stop - first), 4)
            for count in counts[first:stop]:
                at = _put_big_endian(out, at, np.int64(count), 4)
        else:
            out[at] = _NONE
            at += 1
        out[at], out[at + 1] = _TUPLE3, _STOP
        at = ends[block + 1] = at + 2
    return ends


@kernel
def _put_weights(out: Ints, at: Any, bits: Ints) -> Any:
    """One float if all are alike, or else a tuple."""
    alike = True
    for each in bits:
        alike &= each == bits[0]
    if alike:
        out[at] = _FLOAT
        return _put_big_endian(out, at + 1, bits[0], 8)
    out[at] = _MARK
    at += 1
    for each in bits:
        out[at] = _FLOAT
        at = _put_big_endian(out, at + 1, each, 8)
    out[at] = _TUPLE
    return at + 1


@kernel
def _put_positions(out: Ints, at: Any, positions: Ints) -> Any:
    """A posting's value, which is bytes: its count, and a pickled list of gaps."""
    n = len(positions)
    width = 1 if n < 48 else 4  # so few gaps take under 256 bytes
    out[at] = _SHORT_BYTES if width == 1 else _BYTES
    start = at + 1 + width
    end = _put_big_endian(out, start, n, 4)
    for byte in _NEW_LIST:
        out[end] = byte
        end += 1
    out[end] = _MARK
    end = _put_gaps(out, end + (n > 1), positions)
    out[end], out[end + 1] = _APPENDS if n > 1 else _APPEND, _STOP
    _put_little_endian(out, at + 1, end + 2 - start, width)
    return end + 2


@kernel
def _put_gaps(out: Ints, at: Any, ascending: Ints) -> Any:
    last = 0
    for number in ascending:
        gap, last = number - last, number
        out[at], width = (_INT1, 1) if gap < 1 << 8 else (_INT2, 2) if gap < 1 << 16 else (_INT4, 4)
        at = _put_little_endian(out, at + 1, gap, width)
    return at


@kernel
def _put_little_endian(out: Ints, at: Any, number: Any, width: int) -> Any:
    for byte in range(width):
        out[at + byte] = number >> 8 * byte & 255
    return at + width


@kernel
def _put_big_endian(out: Ints, at: Any, number: Any, width: int) -> Any:
    for byte in range(width):
        out[at + width - 1 - byte] = number >> 8 * byte & 255
    return at + width
