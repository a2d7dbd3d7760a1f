"""The document-term matrix, and every frequency observed in it."""

from docfreq_index.counts.counts import Counts
from docfreq_index.counts.frequencies import Partner

__all__ = ["Counts", "Partner"]
