"""Stoplists and term weights for other search engines."""

from docfreq_index.export.audit import check_stoplist
from docfreq_index.export.stoplists import export_stoplist

__all__ = ["check_stoplist", "export_stoplist"]
