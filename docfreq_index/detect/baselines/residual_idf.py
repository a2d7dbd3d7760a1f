"""Cut every term that is no burstier than chance, by Church and Gale's residual IDF."""

import numpy as np

from docfreq_index.counts import Counts
from docfreq_index.detect.findings import Findings
from docfreq_index.settings import Settings

_STANDARD_ERRORS = 3


def find(counts: Counts, settings: Settings) -> Findings:
    """RIDF = log2(N/df) + log2(1 − e^(−cf/N)) is negative where df exceeds the Poisson df.

    Any rare word that never repeats is just below zero, so the excess must be beyond chance.
    """
    rate = counts.term_cf / len(counts)
    absent = np.exp(-rate)
    excess = counts.term_df - len(counts) * (1 - absent)
    variance = len(counts) * absent * (1 - (1 + rate) * absent)  # of df, given cf
    even = np.flatnonzero(excess > _STANDARD_ERRORS * np.sqrt(np.maximum(variance, 0)))
    return Findings.of_terms([counts.terms[column] for column in even], "residual-idf")
