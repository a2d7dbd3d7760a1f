"""How many documents have each passage."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from docfreq_index.arrays import Ints, firsts, offsets

KEY_BITS = 48  # the rest of a uint64 is free for a document's number, so one sort counts them
MOST_DOCUMENTS = 1 << 64 - KEY_BITS  # in one batch


def key_of(hashes: Ints) -> Ints:
    return hashes >> np.uint64(64 - KEY_BITS)


@dataclass(frozen=True)
class Copies:
    """Ascending keys, and the number of documents that have each, which is at least `floor`."""

    keys: Ints
    counts: Ints
    floor: int = 1

    def __len__(self) -> int:
        return len(self.keys)

    def __reduce__(self) -> tuple[type, tuple[Ints, Ints, int]]:
        """What is cached is larger than the table, and quick to make."""
        return Copies, (self.keys, self.counts, self.floor)

    @classmethod
    def count(cls, keys: Ints, documents: Ints) -> Self:
        """From the key and the document of each occurrence in one batch."""
        spare = np.uint64(64 - KEY_BITS)
        pairs = keys << spare
        pairs |= documents.astype(np.uint16)
        pairs.sort()
        keys = pairs[firsts(pairs)]
        keys >>= spare
        bounds = np.flatnonzero(np.append(firsts(keys), True))
        return cls(keys[bounds[:-1]], np.subtract(bounds[1:], bounds[:-1], dtype=np.int32))

    @classmethod
    def sum(cls, tables: list[Self], floor: int) -> Self:
        """The keys that `floor` documents have, over the tables of several batches."""
        keys = np.concatenate([np.empty(0, np.uint64), *(table.keys for table in tables)])
        counts = np.concatenate([np.empty(0, np.int32), *(table.counts for table in tables)])
        if len(tables) > 1:
            # Most keys are so rare that their whole bucket stays under the floor.
            buckets = keys.view(np.int64) & (1 << len(keys).bit_length()) - 1
            hopeful = np.flatnonzero((np.bincount(buckets, counts) >= floor)[buckets])
            keys, counts = keys[hopeful], counts[hopeful]
            ascending = np.argsort(keys, kind="stable")  # which only has to merge the tables
            keys = keys[ascending]
            starts = np.flatnonzero(firsts(keys))
            keys, counts = keys[starts], np.add.reduceat(counts[ascending], starts)
        return cls(keys[counts >= floor], counts[counts >= floor].astype(np.int32), floor)

    def split(self, n: int) -> list[Copies]:
        """By `n` equal ranges of the keys."""
        bounds = self.keys.searchsorted(np.arange(n + 1, dtype=np.uint64) * ((1 << KEY_BITS) // n))
        return [Copies(self.keys[a:b], self.counts[a:b]) for a, b in pairwise(bounds.tolist())]

    def find(self, keys: Ints) -> Ints:
        """The index of each key, or -1 for one that is not here."""
        found = np.full(len(keys), -1, np.int32)
        shift, starts = self._buckets
        # Most buckets are empty and the rest hold a key or two, so this beats a binary search.
        at = starts[(keys >> shift).view(np.int64)]
        asking = np.flatnonzero(at >= 0)
        at = at[asking]
        while len(asking):
            there, wanted = self._guarded.take(at), keys[asking]
            met, further = np.flatnonzero(there == wanted), np.flatnonzero(there < wanted)
            found[asking[met]] = at[met]
            asking, at = asking[further], at[further] + 1
        return found

    def at(self, indices: Ints) -> Ints:
        """The documents for each result of `find`: 0 for a key that is not here."""
        return self._counts_or_none.take(indices)

    @cached_property
    def _buckets(self) -> tuple[np.uint64, Ints]:
        bits = len(self).bit_length() + 2
        shift = np.uint64(KEY_BITS - bits)
        sizes = np.bincount((self.keys >> shift).astype(np.intp), minlength=1 << bits)
        return shift, np.where(sizes, offsets(sizes)[:-1], -1).astype(np.int32)

    @cached_property
    def _guarded(self) -> Ints:
        return np.append(self.keys, np.uint64(1 << KEY_BITS))

    @cached_property
    def _counts_or_none(self) -> Ints:
        return np.append(self.counts, np.int32(0))
