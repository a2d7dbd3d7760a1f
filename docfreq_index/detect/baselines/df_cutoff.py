"""Cut every term that is in too many documents, as scikit-learn's `max_df` does."""

import numpy as np

from docfreq_index.counts import Counts
from docfreq_index.detect.findings import Findings
from docfreq_index.settings import Settings


def find(counts: Counts, settings: Settings) -> Findings:
    common = np.flatnonzero(counts.term_df > settings.max_df * len(counts))
    return Findings.of_terms([counts.terms[column] for column in common], "df-cutoff")
