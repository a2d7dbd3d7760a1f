"""Fujihara, Takase and Umemura's rule: cut every term whose repeat probability ever falls."""

import numpy as np

from docfreq_index.counts import Counts
from docfreq_index.detect.findings import Findings
from docfreq_index.models.histograms import Histograms
from docfreq_index.models.katz import paper_rule
from docfreq_index.settings import Settings


def find(counts: Counts, settings: Settings) -> Findings:
    rule = paper_rule(Histograms(counts.matrix))
    steps = [f"{np.count_nonzero(counts.term_df):,} terms"]
    steps.append(f"{rule.eligible.sum():,} stand five times or more in at least ten documents")
    judged = rule.eligible
    if settings.terms:
        split = counts.analyzer.terms if counts.analyzer else str.split
        chosen = {term for word in settings.terms for term in split(word)}
        judged = judged & np.array([term in chosen for term in counts.terms])
        steps.append(f"{judged.sum():,} of those are on the word list")
    flagged = np.flatnonzero(judged & rule.flagged)
    steps.append(f"{len(flagged):,} have a repeat probability that falls within k = 1..7")

    ranked = sorted(flagged, key=lambda column: (-counts.term_cf[column], counts.terms[column]))
    peaks = []
    for k in range(1, 8):
        terms = [counts.terms[column] for column in ranked if rule.peak_k[column] == k]
        peaks.append(f"peak at k = {k}: {len(terms):>6,}  {' '.join(terms[:8])}".rstrip())
    terms = [counts.terms[column] for column in ranked]
    return Findings.of_terms(terms, "katz-paper", notes=[*steps, *peaks])
