"""A field's words by their weighted frequency: for key terms, spelling and completion."""

from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest
from typing import Any

import numpy as np
from whoosh import classify

from docfreq_index.counts import Counts
from docfreq_index.ranking import Discounted
from docfreq_index.text import Tokens, as_analyzer
from docfreq_index.whoosh.search.weighting import FieldView
from docfreq_index.whoosh.store.analysed_fields import Ngrams
from docfreq_index.whoosh.store.stored_text import lay_out


class WeightedReader:
    """A reader whose frequencies in one field are weighted. `hide` drops words with no real use."""

    def __init__(self, reader: Any, view: FieldView, hide: bool = False) -> None:
        self._reader, self._view, self._hide = reader, view, hide
        self._field = reader.schema[view.kept.field]

    def frequency(self, fieldname: str, word: str | bytes) -> float:
        return self._view.weighted_cf(self._term(word))

    def terms_within(self, *arguments: Any, **options: Any) -> Iterator[str]:
        return filter(self._is_shown, self._reader.terms_within(*arguments, **options))

    def most_frequent_terms(
        self, fieldname: str, number: int, prefix: str
    ) -> list[tuple[float, bytes]]:
        view, found = self._view, self._reader.iter_prefix(fieldname, prefix)
        weighted = (
            (view.weighted_cf(term) if view.is_discounted(term) else info.weight(), term)
            for term, info in found
            if self._is_shown(term)
        )
        return nlargest(number, weighted)

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return term in self._reader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reader, name)

    def _is_shown(self, word: str | bytes) -> bool:
        term = self._term(word)
        return not (self._hide and self._view.is_discounted(term)) or self._view.real_df(term) > 0

    def _term(self, word: str | bytes) -> bytes:
        """A field that stems may keep the words as written, for spelling."""
        if isinstance(word, str) and self._field.separate_spelling():
            word = next(self._field.process_text(word, mode="query"), word)
        return bytes(self._field.to_bytes(word))


class Expander(classify.Expander):
    """Finds key terms by their weighted counts, among the words that have a real use."""

    def __init__(self, reader: Any, fieldname: str, model: Any, view: FieldView | None) -> None:
        super().__init__(WeightedReader(reader, view) if view else reader, fieldname, model)
        self._reader, self._view = reader, view
        self._posting: Callable[[str], Discounted] | None = None

    def add_document(self, docnum: int) -> None:
        if self._view:
            marks, number = self._view.marks_of(self._reader), np.array([docnum])
            self._posting = lambda word: marks.discounted(word.encode(), number)
        super().add_document(docnum)

    def add_own_text(self, text: str) -> None:
        """Add a text that need not be in the index."""
        if self._view and not isinstance(self._view.kept, Ngrams):
            analyzer = as_analyzer(self.ixreader.schema[self.fieldname].analyzer)
            counts = Counts.from_tokens(Tokens.of([analyzer.terms(text)]))
            lay_out(counts, [text], analyzer, fast=False)
            weights = self._view.kept.weigh(counts)
            held, discounts, cut = (
                each.toarray().T for each in (counts.matrix, weights.discounts, weights.template)
            )
            postings = map(Discounted, held, discounts, cut < held, strict=True)
            by_word = dict(zip(counts.terms, postings, strict=True))
            self._posting = lambda word: by_word.get(word, _WHOLE)
        self.add_text(text)

    def add_text(self, string: str | None) -> None:
        super().add_text(string or "")  # a document may lack the field

    def add(self, vector: Iterable[tuple[str, float]]) -> None:
        if self._posting:
            found = ((word, weight, self._posting(word)) for word, weight in vector)
            vector = [(word, n * its.shares().item()) for word, n, its in found if its.real.item()]
        super().add(vector)


_WHOLE = Discounted(np.ones(1), np.zeros(1), np.ones(1, bool))
