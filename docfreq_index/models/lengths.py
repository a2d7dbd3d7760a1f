"""Document lengths in a few groups, so that a sum over documents becomes a short one."""

import numpy as np

from docfreq_index.arrays import Floats, Ints

_GROUPS_PER_DOUBLING = 5


def group_lengths(lengths: Ints) -> tuple[Ints, Floats]:
    """The group of each document, and each group's mean length.

    Lengths in a group differ by at most 15%, and empty documents have a group to themselves.
    """
    steps = np.ceil(_GROUPS_PER_DOUBLING * np.log2(np.maximum(2.0 * lengths, 1))).astype(np.intp)
    groups = (np.cumsum(np.bincount(steps) > 0) - 1)[steps]
    return groups, np.bincount(groups, lengths) / np.bincount(groups)
