"""Documents out of files and folders, and the queries, judgments and word lists beside them."""

from docfreq_index.sources.batch import Document
from docfreq_index.sources.judgments import read_qrels, read_queries, read_words
from docfreq_index.sources.reading import read_documents

__all__ = ["Document", "read_documents", "read_qrels", "read_queries", "read_words"]
