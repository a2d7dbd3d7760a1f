"""Any query at all, run on Whoosh's matchers: once as it is, once without template occurrences."""

from bisect import bisect_left
from typing import Any

import numpy as np
from whoosh.matching import FilterMatcher
from whoosh.searching import Searcher

from docfreq_index.arrays import Bools, Floats, Ints
from docfreq_index.whoosh.search.weighting import FieldView, TemplateScorer
from docfreq_index.whoosh.store.postings import place
from docfreq_index.whoosh.store.template_marks import Marks, among


class Walker(Searcher):
    """A copy of one segment's searcher. Every kind of query gets its terms from `postings`."""

    def __init__(self, searcher: Any, views: dict[str, FieldView]) -> None:
        self.__dict__.update(vars(searcher))
        self._views = views
        self._met_template = self._real_only = False

    def hits(self, q: Any, within: Ints | None) -> tuple[Ints, Floats, Bools]:
        """The documents that match, their scores, and whether each match is real."""
        documents, scores = self._walk(q, within)
        if not self._met_template:
            return documents, scores, np.ones(len(documents), bool)
        self._real_only = True
        return documents, scores, among(documents, self._walk(q, documents)[0])

    def postings(self, fieldname: str, text: Any, weighting: Any = None, qf: int = 1) -> Any:
        view = self._views.get(fieldname)
        if view is None:
            return super().postings(fieldname, text, weighting, qf)
        if bm25 := view.bm25(weighting or self.weighting):
            scorer = TemplateScorer(view, bm25, self, text)
            matcher = self.ixreader.postings(fieldname, text, scorer=scorer)
        else:
            matcher = super().postings(fieldname, text, weighting, qf)
        marks, term = view.marks[self.ixreader], self.schema[fieldname].to_bytes(text)
        self._met_template |= term in marks
        return _RealMatcher(matcher, marks, term) if self._real_only and term in marks else matcher

    def _walk(self, q: Any, within: Ints | None) -> tuple[Ints, Floats]:
        matcher = q.matcher(self, self.context())
        wanted = range(self.doc_count_all()) if within is None else within.tolist()
        documents, scores, index = [], [], 0
        while matcher.is_active():
            document = matcher.id()
            index = document if within is None else bisect_left(wanted, document, index)
            if index >= len(wanted):
                break
            if wanted[index] > document:
                matcher.skip_to(wanted[index])
                continue
            documents.append(document)
            scores.append(0 if self._real_only else matcher.score())
            matcher.next()
        return np.array(documents, np.int64), np.array(scores, float)


class _RealMatcher(FilterMatcher):
    """A term's postings without its template occurrences."""

    def __init__(self, child: Any, marks: Marks, term: bytes) -> None:
        super().__init__(child, set(marks.template_only(term).tolist()), exclude=True)
        self._marks = marks

    def spans(self) -> list[Any]:
        spans = self.child.spans()
        real = self._marks.is_real(place(self.id(), np.array([span.start for span in spans])))
        return [span for span, is_real in zip(spans, real, strict=True) if is_real]

    def replace(self, minquality: float = 0) -> Any:
        return self
