"""Hashes that are the same in every process and on every machine."""

from collections.abc import Sequence

import numpy as np

from docfreq_index.arrays import Bools, Ints, Sparse, offsets, ranges
from docfreq_index.text.tokens import code_points, joined

_STEP = 1 << 14  # terms or rows at a time, to keep the 64-bit temporaries small


def row_hashes(matrix: Sparse, weights: Ints) -> Ints:
    """64 bits for each row, from its counts and the `term_hashes` of the columns."""
    steps = range(0, matrix.shape[0], _STEP)
    sums = [matrix[at : at + _STEP].astype(np.uint64) @ weights for at in steps]
    return mixed(joined(sums, np.uint64))


def term_hashes(terms: Sequence[str]) -> Ints:
    """64 bits for each term."""
    steps = range(0, len(terms), _STEP)
    return joined([_term_hashes(terms[at : at + _STEP]) for at in steps], np.uint64)


def _term_hashes(terms: Sequence[str]) -> Ints:
    sizes = np.fromiter(map(len, terms), np.int64) + 1
    places = ranges(np.ones_like(sizes), sizes).astype(np.uint64)
    letters = mixed(places << 32 | code_points(" ".join(terms) + " "))
    return mixed(np.add.reduceat(letters, offsets(sizes)[:-1]))


def hold_digits(terms: Sequence[str]) -> Bools:
    """Which terms have a digit in them."""
    sizes = np.fromiter(map(len, terms), np.int64, len(terms)) + 1
    digits = code_points(" ".join([*terms, ""])) - ord("0") < 10
    return np.logical_or.reduceat(digits, offsets(sizes)[:-1])


def mixed(bits: Ints) -> Ints:
    """The finalizer of SplitMix64: each bit of the result depends on all that went in."""
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return bits ^ bits >> 31
