"""The document frequencies that one Polya distribution predicts: the paper's equations 1 to 3.

Marginalising is adding up α: the chosen terms keep theirs, and all others become one.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import digamma, zeta

from docfreq_index.arrays import Floats, Ints
from docfreq_index.models.numerics import log_rising, log_ways

_SMALL = 0.01  # of α/Σα, below which eight terms of a series are exact to rounding
_POWERS = np.arange(1, 9)
_LONGEST_SERIES = 512  # occurrences of the chosen terms in one document


@dataclass(frozen=True)
class Component:
    """A Polya distribution over some documents: `documents[i]` of them have `lengths[i]` tokens."""

    alpha: Floats
    lengths: Ints
    documents: Floats | Ints

    def df_exactly(self, alpha: Floats, counts: Ints) -> Floats:
        """Equation 1, for terms with these α, and their counts along the last axis."""
        total = self.alpha.sum(keepdims=True)
        others = self.lengths - counts.sum(axis=-1, keepdims=True)
        log_p = (
            log_ways(alpha, counts.clip(0)).sum(axis=-1, keepdims=True)
            + log_ways(_rest(total, alpha.sum(keepdims=True)), others.clip(0))
            - log_ways(total, self.lengths)
        )
        possible = (others >= 0) & (counts >= 0).all(axis=-1, keepdims=True)
        return np.asarray(np.exp(np.where(possible, log_p, -np.inf)) @ self.documents)

    def df_total(self, alpha: Floats, k: Ints) -> Floats:
        """Equation 2, as P_sum(k) · P(every term occurs, given k), which subtracts nothing."""
        k_seen = k.clip(0, min(int(self.lengths.max()), _LONGEST_SERIES))
        all_occur: Floats = _all_occur(alpha, k_seen.max(initial=0))[k_seen]
        return self._df_sum(alpha, k) * all_occur

    def df_by_series(self, alpha: Floats) -> float:
        """Equation 3 as the sum of equation 2 over k: slow, but precise however small it is."""
        last = min(int(self.lengths.max()), _LONGEST_SERIES)
        df = self._df_sum(alpha, np.arange(last + 1))
        beyond = self.documents.sum() - df.sum()
        if beyond > 1e-9 * self.documents.sum():  # more than rounding
            df[-1] += beyond
        return float(df @ _all_occur(alpha, last))

    def df_by_inclusion(self, alpha: Floats) -> Floats:
        """Equation 3 for each row of α, by inclusion and exclusion: df added, and taken away."""
        parts = np.zeros((2, len(alpha)))
        for size in range(1, alpha.shape[1] + 1):
            for subset in combinations(range(alpha.shape[1]), size):
                parts[1 - size % 2] += self.df_any(alpha[:, subset].sum(axis=1))
        return parts

    def df_any(self, alpha: Floats) -> Floats:
        """df of a term for each α, or of any of several terms whose α add up to it."""
        return np.asarray(-np.expm1(self.log_absence(alpha)) @ self.documents)

    def log_absence(self, alpha: Floats) -> Floats:
        """Terms × lengths: ln P(k = 0) = Σ ln(1 − α/(A + j)) over j < length, with A = Σ α."""
        total, powers = self.alpha.sum(keepdims=True), _POWERS[:, None]
        # A difference of lnΓ would lose a rare term's digits, so the logarithm is expanded in α.
        sums = np.vstack(
            [
                digamma(total + self.lengths) - digamma(total),
                zeta(powers[1:], total) - zeta(powers[1:], total + self.lengths),
            ]
        )
        logs = np.vander(alpha, len(powers) + 1, increasing=True)[:, 1:] @ (-sums / powers)
        large = alpha > _SMALL * total
        rest = _rest(total, alpha[large, None])
        logs[large] = log_rising(rest, self.lengths) - log_rising(total, self.lengths)
        return np.asarray(logs)

    def _df_sum(self, alpha: Floats, k: Ints) -> Floats:
        return self.df_exactly(alpha.sum(keepdims=True), k[..., None])


def _all_occur(alpha: Floats, max_k: int) -> Floats:
    """P(every term occurs, given k occurrences of them in all), for k = 0..max_k."""
    k = np.arange(max_k + 1)
    chance = (k > 0).astype(np.float64)
    newcomer = np.subtract.outer(k, k).clip(0)  # its count, when the earlier terms have j of k
    for earlier, own in zip(alpha.cumsum()[:-1], alpha[1:], strict=True):
        at_least_once = np.where(k > 0, log_ways(own, k), -np.inf)
        log_p = at_least_once[newcomer] + log_ways(earlier, k)
        chance = np.exp(log_p - log_ways(earlier + own, k)[:, None]) @ chance
    return chance


def _rest(total: Floats, chosen: Floats) -> Floats:
    """α of the other terms. Where there are none, a vanishing α gives the right limit."""
    return np.maximum(total - chosen, 1e-300)
