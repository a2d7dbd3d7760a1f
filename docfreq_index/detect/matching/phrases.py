"""Runs of consecutive terms, told apart by a rolling hash."""

from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Bools, Ints, offsets, owners, ranges, running_sums

_BASE = 0x9E3779B97F4A7C15


class Runs:
    """Hashes any stretch of one sequence of terms in constant time."""

    def __init__(self, terms: Ints) -> None:
        mixed = (terms.astype(np.int64) + 4).view(np.uint64) * np.uint64(0xBF58476D1CE4E5B9)
        mixed ^= mixed >> np.uint64(29)
        powers = np.full(len(terms), _BASE, np.uint64).cumprod()
        self._inverse_powers = np.full(len(terms), pow(_BASE, -1, 2**64), np.uint64).cumprod()
        self._sums = running_sums(mixed * powers)

    def hashes(self, starts: Ints, stops: Ints) -> Ints:
        return np.asarray((self._sums[stops] - self._sums[starts]) * self._inverse_powers[starts])


def run_starts(lengths: Ints, size: int) -> Ints:
    """Where a run of `size` tokens can start, in documents laid end to end."""
    return ranges(offsets(lengths)[:-1], np.maximum(lengths - size + 1, 0))


def grouped(keys: Ints) -> tuple[Ints, Ints]:
    """The indices that sort the keys, and how many of each key there are.

    The index rides in the low bits, since a sort is several times faster than an argsort. Keys
    that need those bits, as hashes do, lose as many at the top.
    """
    index_bits = np.uint64(len(keys).bit_length())
    packed = keys.astype(np.uint64) << index_bits
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    indices = (packed & np.uint64((1 << int(index_bits)) - 1)).view(np.int64)
    packed >>= index_bits
    ends = np.flatnonzero(np.append(packed[1:] != packed[:-1], len(keys) > 0)) + 1
    return indices, np.diff(ends, prepend=0)


def recurring(hashes: Ints, documents: Ints, min_documents: int) -> tuple[Ints, Ints]:
    """The runs that stand in enough documents, grouped: their indices, and each group's size."""
    indices, sizes = grouped(hashes ^ (hashes >> np.uint64(32)))
    enough = sizes >= min_documents
    indices, sizes = indices[np.repeat(enough, sizes)], sizes[enough]
    group = owners(sizes)
    new = (np.diff(documents[indices], prepend=-1) != 0) | (np.diff(group, prepend=-1) != 0)
    enough = np.bincount(group[new], minlength=len(sizes)) >= min_documents
    return indices[enough[group]], sizes[enough]


class PhraseTable:
    """Fixed sequences of terms that are cut wherever they stand."""

    def __init__(self, phrases: Sequence[Sequence[int]]) -> None:
        sizes = np.array([len(phrase) for phrase in phrases], np.int64)
        bounds = offsets(sizes)
        terms = np.array([term for phrase in phrases for term in phrase], np.int64)
        hashes = Runs(terms).hashes(bounds[:-1], bounds[1:])
        self._words = terms[bounds[:-1][sizes == 1]]
        self._by_size = {int(size): hashes[sizes == size] for size in np.unique(sizes[sizes > 1])}

    def locate(self, order: Ints, lengths: Ints | None) -> Bools:
        """Which tokens are in a phrase. Without `lengths`, or order, only words match."""
        mask = np.isin(order, self._words)
        if lengths is None:
            return mask
        for size, wanted in self._by_size.items():
            starts = run_starts(lengths, size)
            found = starts[np.isin(Runs(order).hashes(starts, starts + size), wanted)]
            mask[found[:, None] + np.arange(size)] = True
        return mask
