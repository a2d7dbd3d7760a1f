"""Stoplists and term weights for other search engines."""

from docfreq_index.export.stoplists import export_stoplist

__all__ = ["export_stoplist"]
