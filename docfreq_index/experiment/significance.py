"""Paired tests of systems against a baseline."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from docfreq_index.arrays import Floats

LEVEL = 0.05


class Difference(NamedTuple):
    """A system's mean change in one measure. What one query cannot tell is None.

    `low` and `high` bound its 95% confidence interval, `better` and `worse` count queries, and
    `p_holm` is the two-sided paired t-test's `p` after Holm's correction.
    """

    change: float
    low: float | None
    high: float | None
    better: int
    worse: int
    p: float | None
    p_holm: float | None


def compare(baseline: Floats, systems: Floats) -> list[Difference]:
    """Each row of `systems` against the baseline's scores for the same queries."""
    changes = (systems - baseline).round(12)  # sums in another order are no change
    mean, n = changes.mean(axis=1), len(baseline)
    low = high = p = p_holm = np.full(len(systems), None)
    if n > 1:
        error = changes.std(axis=1, ddof=1) / np.sqrt(n)
        t = np.divide(abs(mean), error, out=np.where(mean == 0, 0, np.inf), where=error > 0)
        margin = stdtrit(n - 1, 1 - LEVEL / 2) * error
        low, high, p = mean - margin, mean + margin, 2 * stdtr(n - 1, -t)
        p_holm = holm(p)
    columns = mean, low, high, (changes > 0).sum(axis=1), (changes < 0).sum(axis=1), p, p_holm
    return [Difference(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment: the i-th smallest of m is multiplied by m − i + 1."""
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
