"""Solving one equation for each of many terms at once."""

from collections.abc import Callable

import numpy as np

from docfreq_index.arrays import Floats

_TOLERANCE = 1e-7
_MOST_ROUNDS = 60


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
