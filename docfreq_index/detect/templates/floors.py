"""The floor test: do some documents all hold a term more surely than their lengths explain?"""

import numpy as np
from scipy.special import gammaincc

from docfreq_index.arrays import Ints


def floors(counts: Ints, lengths: Ints) -> Ints:
    """For each column of documents × terms, the count that a template guarantees, or 0.

    The floor is what nine documents in ten reach. It stands if far fewer fall below it than would
    if the same total were scattered by length. The rate is these documents' own, so their topic
    is allowed for, and bursts would only put more below the floor.
    """
    n = len(counts)
    floor = np.partition(counts, n // 10, axis=0)[n // 10]
    held = np.flatnonzero(floor)
    means = np.outer((lengths + 1) / (lengths + 1).sum(), counts[:, held].sum(axis=0))
    expected = gammaincc(floor[held], means).sum(axis=0)
    observed = (counts[:, held] < floor[held]).sum(axis=0)
    margin = min(max(2, 0.1 * n), 0.3 * n)
    floor[held] *= (observed <= 0.3 * expected) & (expected - observed >= margin)
    return np.asarray(floor)
