"""A query's hits, with their scores and whether each is real.

A hit is template-only if it matched in a template, and matched nothing in the document's own text.
So a label with its value is real. The common kinds of query are worked out on arrays, and any other
kind runs on Whoosh's matchers: see `matcher_scoring`.
"""

import copy
from functools import cached_property, reduce
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from whoosh import query

from docfreq_index.arrays import Bools, Floats, Ints
from docfreq_index.ranking import Intent
from docfreq_index.whoosh.field_roles import holds_words
from docfreq_index.whoosh.search.matcher_scoring import Given, Walker
from docfreq_index.whoosh.search.weighting import FieldView, TermPostings
from docfreq_index.whoosh.store.analysed_fields import Ngrams
from docfreq_index.whoosh.store.postings import deleted_in, place, segments_of
from docfreq_index.whoosh.store.template_marks import among

_EXPANDING = (
    query.Prefix,
    query.Wildcard,
    query.Regex,
    query.FuzzyTerm,
    query.Variations,
    query.TermRange,
)
_COMBINING = (
    query.DisjunctionMax,
    query.AndMaybe,
    query.Otherwise,
    query.Require,
    query.NestedParent,
    query.NestedChildren,
    query.ConstantScoreQuery,
    query.WeightingQuery,
)


class Scored(NamedTuple):
    documents: Ints  # ascending
    scores: Floats
    real: Bools
    own: Bools  # real through the document's words, and not merely through a date, a tag or a NOT

    def where(self, chosen: Ints | Bools) -> Scored:
        return Scored._make(column[chosen] for column in self)

    def boosted(self, boost: float) -> Scored:
        return self if boost == 1 else self._replace(scores=self.scores * boost)


NO_HITS = Scored(np.empty(0, np.int64), np.empty(0), np.empty(0, bool), np.empty(0, bool))


def joined(parts: list[Scored]) -> Scored:
    return Scored(*map(np.concatenate, zip(NO_HITS, *parts, strict=True)))


class Evaluator:
    """Answers queries on an index's or a segment's searcher."""

    def __init__(
        self, searcher: Any, views: dict[str, FieldView], intent: Intent, scored: bool = True
    ) -> None:
        self._searcher, self._reader = searcher, searcher.reader()
        self._views, self._intent, self._scored = views, intent, scored

    def hits(self, q: Any, within: Ints | None = None) -> Scored:
        """The hits among the live documents, or among the ascending ones `within`."""
        kind = type(q)  # a subclass may match in its own way
        if kind is query.And and q.subqueries:
            return self._all(q, within).boosted(q.boost)
        if kind is query.Or and not q.minmatch:
            parts = [self._clause(clause, within) for clause in q.subqueries]
            return _any(parts, q.scale).boosted(q.boost)
        if kind is query.Not:
            return self._none(q.query, within)
        if kind is query.AndNot:  # Whoosh's matcher for this fails when it is asked to skip
            hits = self.hits(q.a, within)
            return hits.where(~among(hits.documents, self._matches(q.b, hits.documents).documents))
        if view := self._views.get(getattr(q, "fieldname", "")):
            field = self._reader.schema[q.fieldname]
            if kind is query.Term:
                return self._term(view, field.to_bytes(q.text), within)[0].boosted(q.boost)
            if kind in _EXPANDING:
                found = (
                    query.MultiTerm.expanded_terms(q, leaf) for leaf in segments_of(self._reader)
                )
                terms = sorted({term for _, term in chain.from_iterable(found)})
                parts = [self._term(view, field.to_bytes(term), within)[0] for term in terms]
                return _any(parts).boosted(q.boost)
            if kind is query.Phrase and q.words and field.supports("positions"):
                return self._phrase(view, q, within).boosted(q.boost)
        if not self._reader.is_atomic():
            return self._by_segment(q, within)
        walker = Walker(self._searcher, self._views, self._scored, self._intent.kind)
        if kind in _COMBINING:
            documents, scores = walker.walk(q, within)
            real = self._real_through_clauses(q, documents)
        else:
            documents, scores, real = walker.hits(q, within)
        return Scored(documents, scores, real, real & self._is_for_words(q))

    def _is_for_words(self, q: Any) -> bool:
        if children := list(q.children()):
            return any(map(self._is_for_words, children))
        name, schema = getattr(q, "fieldname", None), self._reader.schema
        if name is None or isinstance(q, query.Every):
            return isinstance(q, query.SpanQuery)
        return name in schema and holds_words(schema[name])

    def _by_segment(self, q: Any, within: Ints | None) -> Scored:
        """Whoosh's matchers work on one segment at a time."""
        parts = []
        for leaf, start in self._searcher.leaf_searchers():
            own, size = within, leaf.doc_count_all()
            if within is not None:
                own = within[slice(*within.searchsorted([start, start + size]))] - start
            if size and (own is None or len(own)):
                hits = Evaluator(leaf, self._views, self._intent, self._scored).hits(q, own)
                parts.append(hits._replace(documents=hits.documents + start))
        return joined(parts)

    def _matches(self, q: Any, within: Ints | None = None) -> Scored:
        """`hits` where scores play no part. Some queries have none to give."""
        return Evaluator(self._searcher, self._views, self._intent, scored=False).hits(q, within)

    def _real_through_clauses(self, q: Any, documents: Ints) -> Bools:
        """Which hits are real, for a query that only combines the hits of others."""

        def real(clause: Any, within: Ints | None = documents) -> Ints:
            hits = self._matches(clause, within)
            return hits.documents[hits.real]

        if not len(documents):
            return NO_HITS.real
        match q:
            case query.DisjunctionMax():
                return np.isin(documents, np.concatenate(list(map(real, q.subqueries))))
            case query.AndMaybe():
                optional = self._matches(q.b, documents)
                return among(documents, real(q.a)) | among(
                    documents, optional.documents[optional.own]
                )
            case query.Otherwise():
                return among(documents, real(q.a if len(self._matches(q.a).documents) else q.b))
            case query.Require():  # Whoosh 2.7.4 reads this as AndNot, and its forks as And
                required = self._matches(q.b, documents)
                only_template = among(documents, required.documents[~required.real])
                first = self._matches(q.a, documents)
                own = np.union1d(first.documents[first.own], required.documents[required.own])
                return among(documents, own) | among(documents, real(q.a)) & ~only_template
            case query.NestedParent() | query.NestedChildren():
                q = copy.copy(q)
                q.child = Given(real(q.child, None))
                return among(documents, Walker(self._searcher, {}).walk(q, documents)[0])
        return among(documents, real(q.child))

    def _term(self, view: FieldView, term: bytes, within: Ints | None) -> tuple[Scored, Any]:
        """A term's hits, and the postings that they were taken from."""
        postings = view.postings(self._reader, term, None if within is None else within.tolist())
        documents = postings.documents
        if not len(documents):
            return NO_HITS, postings
        chosen = ~among(documents, self._deleted) if within is None else among(documents, within)
        scores: Floats
        if not self._scored:
            scores = np.zeros(chosen.sum())
        elif bm25 := view.bm25(self._searcher.weighting, self._intent.kind):
            scores = view.scores(bm25, self._reader, term, postings)[chosen]
        else:
            q = query.Term(view.kept.field, term)
            scores = Walker(self._searcher, {}).walk(q, documents[chosen])[1]
        real = postings.discounted.real[chosen]
        # An n-gram is only a piece of the word that was asked for.
        own = real & (not isinstance(view.kept, Ngrams))
        return Scored(documents[chosen], scores, real, own), postings

    def _all(self, q: Any, within: Ints | None) -> Scored:
        parts = []
        for clause in sorted(q.subqueries, key=self._size):
            hits = self._clause(clause, within)
            if not len(hits.documents):
                return NO_HITS
            parts.append(hits)
            within = hits.documents
        return reduce(_both, parts)

    def _size(self, q: Any) -> int:
        if type(q) is query.Term and (view := self._views.get(q.fieldname)):
            return view.df(self._reader.schema[q.fieldname].to_bytes(q.text))
        try:
            return int(q.estimate_size(self._reader))
        except NotImplementedError, AttributeError:  # as for anything with a span query in it
            return int(self._reader.doc_count_all())

    def _none(self, q: Any, within: Ints | None) -> Scored:
        if within is None:
            within = np.setdiff1d(np.arange(self._reader.doc_count_all()), self._deleted)
        documents = within[~among(within, self._matches(q, within).documents)]
        real = np.ones(len(documents), bool)
        return Scored(documents, np.ones(len(documents)), real, ~real)

    def _phrase(self, view: FieldView, q: Any, within: Ints | None) -> Scored:
        field = self._reader.schema[view.kept.field]
        terms = list(map(field.to_bytes, q.words))
        parts, found = [], {}
        for term in sorted(terms, key=view.df):
            hits, found[term] = self._term(view, term, within)
            parts.append(hits)
            within = hits.documents
        hits, marks = reduce(_both, parts), view.marks_of(self._reader)
        ends = _places(field, found[terms[0]], hits.documents)
        real_ends = ends[marks.is_real(ends)]
        for term in terms[1:]:
            places = _places(field, found[term], ends >> 32)
            following = _following(places, ends, q.slop)
            after_real = _following(following, real_ends, q.slop)
            ends, real_ends = following, np.union1d(after_real, following[marks.is_real(following)])
        real = among(hits.documents, real_ends >> 32)
        hits = hits._replace(real=real, own=real)
        return hits.where(among(hits.documents, ends >> 32))

    def _clause(self, clause: Any, within: Ints | None) -> Scored:
        return self.hits(clause, within).boosted(self._boost(clause))

    def _boost(self, q: Any) -> float:
        """Less than 1 for a word that the query holds only inside shared text."""
        if type(q) is query.DisjunctionMax:
            return max(map(self._boost, q.subqueries), default=1)
        return self._intent.boosts.get(q.text, 1) if type(q) is query.Term else 1

    @cached_property
    def _deleted(self) -> Ints:
        return np.sort(deleted_in(self._reader))


def _both(wider: Scored, narrower: Scored) -> Scored:
    wider = wider.where(wider.documents.searchsorted(narrower.documents))
    own = wider.own | narrower.own
    real = own | wider.real & narrower.real
    return Scored(narrower.documents, wider.scores + narrower.scores, real, own)


def _any(parts: list[Scored], scale: float | None = None) -> Scored:
    every = joined(parts)
    documents, which = np.unique(every.documents, return_inverse=True)
    scores = np.bincount(which, every.scores, len(documents)).astype(float)
    n_real = np.bincount(which, every.real, len(documents))
    if scale and (n := len(parts)) > 1:  # Whoosh's reward for matching more of the clauses
        scores = (scores + np.maximum(n_real - 1, 0) / (n - scale) ** 2) * (n - 1) / n
    return Scored(documents, scores, n_real > 0, np.bincount(which, every.own, len(documents)) > 0)


def _places(field: Any, postings: TermPostings, documents: Ints) -> Ints:
    """Where a term stands in some ascending documents."""
    chosen = np.flatnonzero(among(postings.documents, documents))
    positions = [field.format.decode_positions(postings.values[i]) for i in chosen.tolist()]
    owners = np.repeat(postings.documents[chosen], list(map(len, positions)))
    places: Ints = place(owners, np.fromiter(chain.from_iterable(positions), np.int64))
    return np.sort(places)


def _following(places: Ints, earlier: Ints, slop: int) -> Ints:
    """The places that are from 1 to `slop` after one of the earlier ones."""
    return places.compress(earlier.searchsorted(places - slop) != earlier.searchsorted(places))
