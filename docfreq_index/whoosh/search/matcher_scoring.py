"""Any query at all, run on Whoosh's matchers: as it is, or without template occurrences."""

import sys
from bisect import bisect_left
from typing import Any

import numpy as np
from whoosh import query
from whoosh.matching import FilterMatcher, ListMatcher, WrappingMatcher
from whoosh.searching import Searcher

from docfreq_index.arrays import Bools, Floats, Ints
from docfreq_index.ranking import Kind
from docfreq_index.whoosh.search.weighting import FieldView, TemplateScorer
from docfreq_index.whoosh.store.files import harmless
from docfreq_index.whoosh.store.postings import place
from docfreq_index.whoosh.store.template_marks import JoinedMarks, Marks, among


class Walker(Searcher):
    """A copy of one segment's searcher. Every kind of query gets its terms from `postings`."""

    def __init__(
        self,
        searcher: Any,
        views: dict[str, FieldView],
        scored: bool = True,
        kind: Kind = Kind.SHORT,
    ) -> None:
        self.__dict__.update(vars(searcher))
        self._views, self._scored, self._kind = views, scored, kind
        self._real_only = self._alone = False
        self._marked_fields: set[str] = set()  # those in which the query met shared text

    def hits(self, q: Any, within: Ints | None) -> tuple[Ints, Floats, Bools]:
        """The documents that match, their scores, and whether each match is real."""
        documents, scores = self.walk(q, within)
        real = np.ones(len(documents), bool)
        if self._marked_fields:
            self._real_only, self._scored = True, False
            with harmless(
                "Whoosh failed on this query without the templates, so all hits are real"
            ):
                real = among(documents, self.walk(q, documents)[0])
                if isinstance(q, query.Sequence | query.SpanQuery) and not real.all():
                    real |= among(documents, self._with_a_real_end(q))
        return documents, scores, real

    def _with_a_real_end(self, q: Any) -> Ints:
        """The documents in which a span starts or ends outside templates."""
        self._real_only = False
        ends = []
        matcher = q.matcher(self, self.context())
        while matcher.is_active():
            spans = matcher.spans()
            ends += [place(matcher.id(), at) for span in spans for at in (span.start, span.end)]
            matcher.next()
        places = np.unique(np.array(ends, np.int64))
        for name in self._marked_fields:
            places = places[self._views[name].marks_of(self.ixreader).is_real(places)]
        return places >> 32

    def postings(self, fieldname: str, text: Any, weighting: Any = None, qf: int = 1) -> Any:
        view = self._views.get(fieldname)
        if view and (bm25 := view.bm25(weighting or self.weighting, self._kind)):
            scorer = TemplateScorer(view, bm25, self, text)
            matcher = self.ixreader.postings(fieldname, text, scorer=scorer)
        else:
            matcher = super().postings(fieldname, text, weighting, qf)
        if view:
            marks, term = view.marks[self.ixreader], self.schema[fieldname].to_bytes(text)
            if term in marks:
                self._marked_fields.add(fieldname)
                matcher = _RealMatcher(matcher, marks, term) if self._real_only else matcher
        return matcher if self._alone else _Forgiving(matcher)

    def walk(self, q: Any, within: Ints | None) -> tuple[Ints, Floats]:
        """The documents that match, and their scores."""
        self._alone = type(q) is query.Term
        matcher = q.matcher(self, self.context())
        wanted = range(self.doc_count_all()) if within is None else within.tolist()
        documents, scores = [], []
        while matcher.is_active():
            document = matcher.id()
            following = wanted[at] if (at := bisect_left(wanted, document)) < len(wanted) else None
            if following == document:
                documents.append(document)
                scores.append(matcher.score() if self._scored else 0)
            if following == document or not self._alone:
                matcher.next()  # several of Whoosh's compound matchers fail or hang when they skip
            elif following is None:
                break
            else:
                matcher.skip_to(following)
        # Whoosh's nested queries can give a document twice, or out of order.
        distinct, first = np.unique(np.array(documents, np.int64), return_index=True)
        return distinct, np.array(scores, float)[first]


class Given(query.Query):
    """A query for these documents of a segment."""

    def __init__(self, documents: Ints) -> None:
        self._documents = documents.tolist()

    def matcher(self, searcher: Any, context: Any = None) -> Any:
        return ListMatcher(self._documents)


class _Forgiving(WrappingMatcher):
    """A term's matcher that can be asked where it is after its end, as SpanNot and AndNot do."""

    def id(self) -> Any:
        return self.child.id() if self.child.is_active() else sys.maxsize

    def skip_to(self, id: int) -> Any:
        return self.child.is_active() and self.child.skip_to(id)

    def term(self) -> Any:
        return self.child.term()


class _RealMatcher(FilterMatcher):
    """A term's postings without its template occurrences."""

    def __init__(self, child: Any, marks: Marks, term: bytes) -> None:
        super().__init__(child, set(marks.template_only(term).tolist()), exclude=True)
        self._marks = JoinedMarks([(marks, 0)])

    def spans(self) -> list[Any]:
        spans = self.child.spans()
        real = self._marks.is_real(place(self.id(), np.array([span.start for span in spans])))
        return [span for span, is_real in zip(spans, real, strict=True) if is_real]

    def replace(self, minquality: float = 0) -> Any:
        return self
