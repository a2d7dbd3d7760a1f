"""Whoosh: the indexer hook, an index's counts, and searching without the templates."""

from docfreq_index.whoosh.building import build_index
from docfreq_index.whoosh.folders import is_index, open_index
from docfreq_index.whoosh.index import Index, attach
from docfreq_index.whoosh.search.weighting import TemplateBM25F
from docfreq_index.whoosh.stoplist import stop_filter

__all__ = [
    "Index",
    "TemplateBM25F",
    "attach",
    "build_index",
    "is_index",
    "open_index",
    "stop_filter",
]
