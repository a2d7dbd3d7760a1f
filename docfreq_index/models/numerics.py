"""The numerical tools that the models share: special functions, roots and groups of lengths."""

from collections.abc import Callable

import numpy as np
from scipy.special import gammaln

from docfreq_index.arrays import Floats, Ints

_TOLERANCE = 1e-7
_MOST_ROUNDS = 60
_GROUPS_PER_DOUBLING = 5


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


def positive_root(function: Callable[[Floats], Floats], guess: Floats) -> Floats:
    """Where each value of a function turns from positive to negative, within e^12 of a guess.

    Secant steps on ln x, with bisection wherever a step would leave the bracket.
    """
    x = np.log(guess)
    low, high = x - 12, x + 12
    last_x, last_y = x + 0.1, function(np.exp(x + 0.1))
    moving = np.ones(len(x), bool)
    for _ in range(_MOST_ROUNDS):
        y = function(np.exp(x))
        low, high = np.where(y >= 0, x, low), np.where(y <= 0, x, high)
        with np.errstate(divide="ignore", invalid="ignore"):
            secant = x - (y * (x - last_x) / (y - last_y)).clip(-2, 2)
        step = np.where((low <= secant) & (secant <= high), secant, (low + high) / 2) - x
        last_x, last_y, x = x, y, np.where(moving, x + step, x)
        moving &= np.abs(step) > _TOLERANCE
        if not moving.any():
            break
    return np.exp(x)


def group_lengths(lengths: Ints) -> tuple[Ints, Floats]:
    """The group of each document, and each group's mean length.

    A sum over documents then becomes a short one. Lengths in a group differ by at most 15%, and
    empty documents have a group to themselves.
    """
    steps = np.ceil(_GROUPS_PER_DOUBLING * np.log2(np.maximum(2.0 * lengths, 1))).astype(np.intp)
    groups = (np.cumsum(np.bincount(steps) > 0) - 1)[steps]
    return groups, np.bincount(groups, lengths) / np.bincount(groups)
