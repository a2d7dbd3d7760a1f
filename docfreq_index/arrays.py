"""Array types, and the few array idioms that numpy has no single call for."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Bools = NDArray[np.bool_]
type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Sparse = Any  # a scipy.sparse array; scipy ships no types


def offsets(lengths: Ints) -> Ints:
    """Where each of a row of pieces starts, and then where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def running_sums(values: Ints | Bools) -> Ints:
    """`offsets` for hashes: as uint64, which wraps round."""
    sums = np.zeros(len(values) + 1, np.uint64)
    sums[1:] = values
    return sums.cumsum(out=sums)


def owners(lengths: Ints) -> Ints:
    """For each element of a row of pieces, the number of its piece."""
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def firsts(values: Ints) -> Bools:
    """Which values differ from the one before."""
    new = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new


def slices(lengths: Ints, limit: int) -> list[slice]:
    """A row of pieces, in groups of about `limit` elements."""
    firsts = np.flatnonzero(np.diff(offsets(lengths)[:-1] // limit, prepend=-1))
    return [slice(*ends) for ends in pairwise([*firsts.tolist(), len(lengths)])]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `arange(start, start + length)` for each pair."""
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])
