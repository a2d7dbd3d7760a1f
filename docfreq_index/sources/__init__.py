"""Documents out of files and folders, and the queries, judgments and word lists beside them."""

from docfreq_index.sources.batch import Batch, Document
from docfreq_index.sources.file import File
from docfreq_index.sources.judgments import beir_files, read_qrels, read_queries, read_words
from docfreq_index.sources.reading import (
    DOCUMENT_FIELDS,
    documents_in,
    find_files,
    read_batches,
    read_documents,
    record_batches,
)
from docfreq_index.sources.writing import save_batches, write_batches

__all__ = [
    "DOCUMENT_FIELDS",
    "Batch",
    "Document",
    "File",
    "beir_files",
    "documents_in",
    "find_files",
    "read_batches",
    "read_documents",
    "read_qrels",
    "read_queries",
    "read_words",
    "record_batches",
    "save_batches",
    "write_batches",
]
