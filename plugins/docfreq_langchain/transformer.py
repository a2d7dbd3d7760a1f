"""The step between a document loader and a text splitter."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Self

from docfreq_index import Analysis, Counts, InputError, Settings, analyze
from docfreq_index.errors import needs_extra
from docfreq_index.text import as_analyzer

with needs_extra("langchain"):
    from langchain_core.documents import BaseDocumentTransformer, Document


class TemplateStripper(BaseDocumentTransformer):
    """Cut an analysis's templates out of documents, seen or not. Make one with `fit` or `load`."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @classmethod
    def fit(
        cls, documents: Iterable[Document], settings: Settings | None = None, **changes: Any
    ) -> Self:
        """Find the templates of whole documents. Keyword arguments change single settings."""
        settings = (settings or Settings()).replace(**changes)
        analyzer = as_analyzer(settings.analyzer, settings.parts_of_speech)
        return cls(analyze(Counts.from_texts(_texts(documents), analyzer=analyzer), settings))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Use what `docfreq analyze -o` or `Analysis.save` wrote."""
        return cls(Analysis.load(path))

    def transform_documents(self, documents: Iterable[Document], **kwargs: Any) -> list[Document]:
        """A copy of each document without its template text, with the same id and metadata."""
        documents = list(documents)
        stripped = self.analysis.strip_all(_texts(documents))
        return [
            document.model_copy(update={"page_content": text, "metadata": dict(document.metadata)})
            for document, text in zip(documents, stripped, strict=True)
        ]


def _texts(documents: Iterable[object]) -> Iterator[str]:
    for number, document in enumerate(documents):
        if not isinstance(document, Document):
            raise InputError(
                f"document {number} is {type(document).__name__}, not a LangChain Document"
            )
        yield document.page_content
