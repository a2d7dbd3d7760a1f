"""The repeats test: does a term's chance of coming again fall, as no natural word's does?

A Katz word's repeat probability P(k+1 given k) is level, and that of any mixture of Katz words
never falls. A Poisson word's does fall, so a term must also fail to be a negative binomial whose
mean follows each document's length. Its p-value is the larger of the two.
"""

from functools import cache

import numpy as np
from scipy.special import chdtrc, xlogy

from docfreq_index.arrays import Floats, Ints
from docfreq_index.models.numerics import group_lengths, positive_root

LAST_K = 16  # this count and all higher ones are taken together
_FEWEST_DOCUMENTS = 5  # with k occurrences, for P(k+1 given k) to be judged
_WORTH_A_FIT = 0.1  # a curve that falls less surely than this gets a p-value of 1


def repeats_test(at_least: Ints, cf: Ints, lengths: Ints) -> tuple[Floats, Floats]:
    """Each term's p-value, and the part of its occurrences that is out of place.

    `at_least` is `df_at_least(LAST_K)`. Out of place are the occurrences in documents beyond the
    number that the negative binomial expects at their count.
    """
    p, excess = np.ones(len(cf)), np.zeros(len(cf))
    curved = np.flatnonzero(at_least[:, 2] >= _FEWEST_DOCUMENTS)
    p_falls = _falling_p(at_least[curved, 1:])
    falling = curved[p_falls < _WORTH_A_FIT]

    observed = -np.diff(at_least[falling], append=0)
    expected = _natural_histograms(at_least[falling, 1], cf[falling], lengths)
    deviance = 2 * xlogy(observed, observed / expected).sum(axis=1)
    # No degree of freedom is taken off for the fit, which is by moments and not the closest.
    freedom = np.maximum(((expected >= 0.5) | (observed > 0)).sum(axis=1) - 1, 1)
    p[falling] = np.maximum(p_falls[p_falls < _WORTH_A_FIT], chdtrc(freedom, deviance.clip(0)))
    excess[falling] = (observed - expected).clip(0) @ np.arange(LAST_K + 1) / cf[falling]
    return p, excess


def _falling_p(at_least: Ints) -> Floats:
    """The likelihood ratio test of each repeat curve against its best non-decreasing fit."""
    judged = at_least[:, :-1] >= _FEWEST_DOCUMENTS
    trials, repeats = at_least[:, :-1] * judged, at_least[:, 1:] * judged
    fitted = _non_decreasing(repeats, trials)

    def log_likelihood(chance: Floats) -> Floats:
        return np.asarray((xlogy(repeats, chance) + xlogy(trials - repeats, 1 - chance)).sum(1))

    ratio = 2 * (log_likelihood(repeats / np.maximum(trials, 1)) - log_likelihood(fitted))
    tails = chdtrc(np.arange(1, LAST_K), ratio.clip(0)[:, None])
    return np.asarray((_chi_bar_weights()[judged.sum(axis=1), 1:] * tails).sum(axis=1))


def _non_decreasing(successes: Ints, trials: Ints) -> Floats:
    """Isotonic regression of each row: at k, max over i ≤ k of min over j ≥ k of i..j's rate."""
    fitted = np.zeros(trials.shape)
    for i in range(trials.shape[1]):
        rates = successes[:, i:].cumsum(axis=1) / np.maximum(trials[:, i:].cumsum(axis=1), 1)
        least = np.minimum.accumulate(rates[:, ::-1], axis=1)[:, ::-1]
        fitted[:, i:] = np.maximum(fitted[:, i:], least)
    return fitted


@cache
def _chi_bar_weights() -> Floats:
    """Points × degrees of freedom: how often the fit to a level curve pools that many points.

    Point m starts a new level with probability 1/m when all weigh the same. Later points weigh
    less here, which makes pooling rarer and the test cautious.
    """
    weights = np.zeros((LAST_K, LAST_K))
    weights[:2, 0] = 1
    for m in range(2, LAST_K):
        weights[m] = (weights[m - 1] + (m - 1) * np.roll(weights[m - 1], 1)) / m
    return weights


def _natural_histograms(df: Ints, cf: Ints, lengths: Ints) -> Floats:
    """df_exactly(0..LAST_K) under the length-scaled negative binomial that matches cf and df."""
    groups, typical = group_lengths(lengths)
    sizes = np.bincount(groups)
    mean = cf[:, None] * typical / max(int(lengths.sum()), 1)

    def absence(r: Floats) -> Floats:
        return np.exp(-r * np.log1p(mean / r))

    r = positive_root(lambda r: df - (1 - absence(r[:, None])) @ sizes, np.ones(len(df)))[:, None]
    chance = absence(r)
    expected = np.empty((len(df), LAST_K + 1))
    for k in range(LAST_K):
        expected[:, k] = chance @ sizes
        chance *= (r + k) / (k + 1) * mean / (r + mean)
    expected[:, -1] = len(lengths) - expected[:, :-1].sum(axis=1)
    return expected.clip(1e-9)
