"""The terms that best describe some documents, for `more_like`, without their templates."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from whoosh import classify

from docfreq_index.whoosh.search.weighting import FieldView


class Expander(classify.Expander):
    """Weighs terms by their real occurrences, in the documents and in the collection."""

    def __init__(self, reader: Any, fieldname: str, model: Any, view: FieldView | None) -> None:
        super().__init__(_RealFrequencies(reader, view) if view else reader, fieldname, model)
        self._reader, self._view = reader, view
        self._share: Callable[[str], float] | None = None

    def add_document(self, docnum: int) -> None:
        if self._view:
            marks, number = self._view.marks_of(self._reader), np.array([docnum])
            self._share = lambda word: float(marks.real_share(word.encode(), number)[0])
        super().add_document(docnum)

    def add_own_text(self, text: str) -> None:
        """Add a text that need not be in the index."""
        if self._view:
            words = list(self.ixreader.schema[self.fieldname].process_text(text, mode="index"))
            mask, counts = self._view.kept.matcher.mask(words), Counter(words)
            real = Counter(word for word, cut in zip(words, mask, strict=True) if not cut)
            self._share = lambda word: real[word] / counts[word]
        self.add_text(text)

    def add_text(self, string: str | None) -> None:
        super().add_text(string or "")  # a document may lack the field

    def add(self, vector: Iterable[tuple[str, float]]) -> None:
        if self._share:
            vector = [(word, weight * s) for word, weight in vector if (s := self._share(word))]
        super().add(vector)


class _RealFrequencies:
    """A reader whose collection frequencies leave out the templates."""

    def __init__(self, reader: Any, view: FieldView) -> None:
        self._reader, self._view = reader, view

    def frequency(self, fieldname: str, term: bytes) -> float:
        return self._view.real_cf(term)

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return term in self._reader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reader, name)
