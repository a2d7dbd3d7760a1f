"""Hashes that are the same in every process and on every machine."""

from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Ints, Sparse, offsets, ranges
from docfreq_index.text.tokens import code_points, joined

_STEP = 1 << 14  # terms or rows at a time, to keep the 64-bit temporaries small


def row_hashes(matrix: Sparse, terms: Sequence[str]) -> Ints:
    """64 bits for each row, from its terms and their counts, whichever columns they are in."""
    steps = range(0, len(terms), _STEP)
    weights = joined([_term_hashes(terms[at : at + _STEP]) for at in steps], np.uint64)
    steps = range(0, matrix.shape[0], _STEP)
    sums = [matrix[at : at + _STEP].astype(np.uint64) @ weights for at in steps]
    return _mixed(joined(sums, np.uint64))


def _term_hashes(terms: Sequence[str]) -> Ints:
    sizes = np.fromiter(map(len, terms), np.int64) + 1
    places = ranges(np.ones_like(sizes), sizes).astype(np.uint64)
    letters = _mixed(places << 32 | code_points(" ".join(terms) + " "))
    return _mixed(np.add.reduceat(letters, offsets(sizes)[:-1]))


def _mixed(bits: Ints) -> Ints:
    """The finalizer of SplitMix64: each bit of the result depends on all that went in."""
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return bits ^ bits >> 31
