"""The document-term matrix, and every frequency observed in it."""

from docfreq_index.counts.counts import Counts

__all__ = ["Counts"]
