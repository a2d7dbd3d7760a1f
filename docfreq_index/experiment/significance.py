"""Paired tests of systems against a baseline."""

from typing import NamedTuple

import numpy as np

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
    from scipy.stats import ttest_1samp  # slow to import, and needed only with judgments

    changes = (systems - baseline).round(12)  # sums in another order are no change
    mean, n = changes.mean(axis=1), len(baseline)
    low = high = p = p_holm = np.full(len(systems), None)
    if n > 1:
        # A change that never varies is certain, where the test would divide by zero.
        low, high, p = mean.copy(), mean.copy(), (mean == 0).astype(float)
        if (varies := np.ptp(changes, axis=1) > 0).any():
            test = ttest_1samp(changes[varies], 0, axis=1)
            p[varies] = test.pvalue
            low[varies], high[varies] = test.confidence_interval(1 - LEVEL)
        p_holm = holm(p)
    columns = mean, low, high, (changes > 0).sum(axis=1), (changes < 0).sum(axis=1), p, p_holm
    return [Difference(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment: the i-th smallest of m is multiplied by m − i + 1."""
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
