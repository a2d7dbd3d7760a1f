"""The special functions that several of the models share."""

import numpy as np
from scipy.special import gammaln

from docfreq_index.arrays import Floats, Ints


def log_rising(x: Floats, n: Floats | Ints) -> Floats:
    """ln x(x + 1)..(x + n − 1) = lnΓ(x + n) − lnΓ(x)."""
    x = np.asarray(x, np.float64)
    return np.asarray(gammaln(x + n) - gammaln(x))


def log_ways(alpha: Floats, k: Ints) -> Floats:
    """ln Γ(k + α)/(Γ(α)·k!). A Polya probability is the product of these, over that of the sums."""
    return np.asarray(log_rising(alpha, k) - gammaln(k + 1))


def log_total(logs: Floats) -> Floats:
    """ln Σ exp along each row, several times quicker than scipy's `logsumexp`."""
    highest = logs.max(axis=1)
    return np.asarray(highest + np.log(np.exp((logs - highest[:, None]).clip(-50)).sum(axis=1)))
