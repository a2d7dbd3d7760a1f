"""The once-each test: is a term in more documents than chance could spread it over?

Real words come in bursts, so their df is at most that of their occurrences scattered at random.
A word that a template uses once has a higher df than that.
"""

import numpy as np
from scipy.special import bdtrc, gammaln

from docfreq_index.arrays import Floats, Ints
from docfreq_index.models.numerics import group_lengths, positive_root


def scattered_df(cf: Ints, lengths: Ints) -> Floats:
    """The mean df of a term whose cf occurrences are dealt at random to the corpus's T places.

    A document of length L gets none with probability C(T − L, cf) / C(T, cf).
    """
    groups, typical = group_lengths(lengths)
    distinct, which = np.unique(cf, return_inverse=True)
    dealt, total = np.minimum(distinct, lengths.sum())[:, None], lengths.sum()

    def log_ways(places: Floats) -> Floats:
        return np.asarray(gammaln(places + 1) - gammaln((places - dealt + 1).clip(0)))

    holds = -np.expm1(log_ways(total - typical) - log_ways(np.array([total])))
    return np.asarray((holds @ np.bincount(groups))[which], np.float64)


def once_each_test(df: Ints, cf: Ints, lengths: Ints) -> tuple[Floats, Floats]:
    """Each term's p-value, and the part of its occurrences that one-a-document use accounts for.

    The scattered df is a sum of at most min(cf, N) coin tosses, and no such sum has heavier tails
    than the binomial of the same mean (Hoeffding, 1956).
    """
    expected = scattered_df(cf, lengths)
    tosses = np.maximum(np.minimum(cf, np.count_nonzero(lengths)), df)
    high = df >= expected + 1
    p, share = np.ones(len(df)), np.zeros(len(df))
    p[high] = bdtrc(df[high] - 1, tosses[high], expected[high] / tosses[high])
    share[high] = _stamped(df[high], cf[high], lengths) / cf[high]
    return p, share


def _stamped(df: Ints, cf: Ints, lengths: Ints) -> Floats:
    """How many documents must get the term once, with the rest of cf scattered, to reach df."""
    groups, typical = group_lengths(lengths[lengths > 0])
    sizes = np.bincount(groups)
    parts = typical / max(int(lengths.sum()), 1)

    def shortfall(odds: Floats) -> Floats:
        stamped = df * odds / (1 + odds)
        missed = np.exp(-np.outer(cf - stamped, parts)) @ sizes
        return np.asarray(missed * (1 - stamped / sizes.sum()) - (sizes.sum() - df))

    odds = positive_root(shortfall, np.ones(len(df)))
    return df * odds / (1 + odds)
