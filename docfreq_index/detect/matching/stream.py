"""Text as a sequence of positions, and the links that stand in it.

A link is a pair of terms that stand close together. Links survive re-wrapping, quoting and the
values between a table's labels, and a chain of them is unmistakable.
"""

from dataclasses import dataclass

import numpy as np

from docfreq_index.arrays import Bools, Ints, offsets, owners, ranges
from docfreq_index.detect.matching.part import ALONE, EDGE, UNKNOWN

REACH = 3  # a link's second term is at most this far after its first
NEAR = 8  # about one line of text: what counts as standing by something

_PADDING = 2 + REACH


class Stream:
    """Documents end to end, each between two EDGEs, and too far apart for a link to span."""

    def __init__(self, order: Ints, lengths: Ints) -> None:
        self.lengths = lengths
        self.starts = offsets(lengths + _PADDING)[:-1] + 1
        self.document = owners(lengths + _PADDING)
        self.tokens = ranges(self.starts, lengths)
        self.terms = np.full(len(self.document), UNKNOWN, np.int32)
        self.terms[self.tokens] = order
        self.terms[self.starts - 1] = self.terms[self.starts + lengths] = EDGE

    def links(self, wanted: Bools) -> Hits:
        """Every link between wanted terms, and each of those terms ALONE, by their keys.

        `wanted` ends with the entries of the three stand-ins, whose numbers are negative.
        """
        positions = np.flatnonzero(wanted[self.terms])
        terms = self.terms[positions]
        found = [(link_keys(terms, np.array(ALONE)), positions, positions)]
        for step in range(1, REACH + 1):
            close = np.flatnonzero(positions[step:] - positions[:-step] <= REACH)
            keys = link_keys(terms[close], terms[close + step])
            found.append((keys, positions[close], positions[close + step]))
        return Hits(*map(np.concatenate, zip(*found, strict=True)))


@dataclass(frozen=True)
class Hits:
    """Where links stand in a stream."""

    link: Ints
    first: Ints
    second: Ints

    def __getitem__(self, chosen: Ints | Bools) -> Hits:
        return Hits(self.link[chosen], self.first[chosen], self.second[chosen])

    def chains(self, stream: Stream, part: Ints | int = 0) -> Ints:
        """A number for each hit, the same for hits of one part that overlap or are near a label."""
        slack = NEAR * (self.first == self.second)
        apart = (np.asarray(part, np.int64) << 40) + 2 * NEAR * stream.document[self.first]
        starts, ends = self.first - slack + apart, self.second + slack + apart
        ascending = np.argsort(starts)
        breaks = starts[ascending[1:]] > np.maximum.accumulate(ends[ascending])[:-1]
        chains = np.zeros(len(ascending), np.int64)
        chains[ascending[1:]] = np.cumsum(breaks)
        return chains


def link_keys(firsts: Ints, seconds: Ints) -> Ints:
    """One sortable number for each pair of terms."""
    return ((firsts.astype(np.int64) - ALONE) << 32) + (seconds - ALONE)


def within(marked: Bools, distance: int) -> Bools:
    """Which positions are at most this far from a marked one."""
    sums = np.cumsum(np.pad(marked, (distance + 1, distance)), dtype=np.int32)
    return sums[2 * distance + 1 :] > sums[: len(marked)]
