"""A query with its template-aware ranking worked out, for any of Whoosh's collectors to gather."""

from collections import ChainMap
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from whoosh import matching, query

from docfreq_index.arrays import Ints
from docfreq_index.ranking import LONG_QUERY, SHORTEST_WORDING, Intent, Kind, demoted, intents
from docfreq_index.whoosh.search.array_scoring import NO_HITS, Evaluator, Scored
from docfreq_index.whoosh.search.weighting import FieldView
from docfreq_index.whoosh.store.analysed_fields import Prose


class Ranked(query.WrappingQuery):
    """Scores every hit before any is collected, so the best are the same whatever the limit."""

    def __init__(self, q: Any, searcher: Any, views: dict[str, FieldView], hide: bool) -> None:
        super().__init__(q)
        self.final: Any = None  # a weighting model's last word on each score
        self._searcher, self._views, self._hide = searcher, views, hide

    @cached_property
    def template_only(self) -> Ints:
        """The hits that match only through a template, ascending, whether hidden or not."""
        return self._hits.documents[~self._hits.real]

    def fill(self, collector: Any) -> None:
        """Leave Whoosh's plain `TopCollector` as running it would, without a call for each hit."""
        documents, scores, *_ = self._hits.where(self._hits.real) if self._hide else self._hits
        best = np.argsort(-scores, kind="stable")[: collector.limit]
        collector.items = list(zip(scores[best].tolist(), (-documents[best]).tolist(), strict=True))
        collector.total, collector.matcher = len(documents), _Listed([], [])
        collector.finish()

    def matcher(self, searcher: Any, context: Any = None) -> Any:
        offset = next(at for leaf, at in self._searcher.leaf_searchers() if leaf is searcher)
        documents = self._hits.documents - offset
        chosen = (documents >= 0) & (documents < searcher.doc_count_all())
        if self._hide:
            chosen &= self._hits.real
        ids, scores = documents[chosen].tolist(), self._hits.scores[chosen].tolist()
        if context and context.needs_current:  # the collector will ask for terms or spans
            matcher = self.child.matcher(searcher, context)
            return _Rescored(matcher, dict(zip(ids, scores, strict=True)))
        return _Listed(ids, scores)

    @cached_property
    def intent(self) -> Intent:
        """What the query is, going by its words in the analysed fields."""
        found = [self._intent_in(v) for v in self._views.values() if isinstance(v.kept, Prose)]
        kind = max((each.kind for each in found), key=lambda kind: kind.value, default=Kind.SHORT)
        boosts = ChainMap(*(each.boosts for each in found)) if kind is Kind.LONG else {}
        return Intent(kind, dict(boosts))

    def _intent_in(self, view: FieldView) -> Intent:
        name = view.kept.field
        words = getattr(self.child, "sequences", {}).get(name) or list(_words(self.child, name))
        # Matching takes longer than a simple search, and most queries cannot hold a passage.
        if len(words) >= SHORTEST_WORDING:
            runs = groupby(not w.isalpha() or view.is_discounted(w.encode()) for w in words)
            if any(shared and len(list(run)) >= SHORTEST_WORDING for shared, run in runs):
                return intents([words], view.kept.weigh)[0]
        return Intent(Kind.SHORT if len(words) < LONG_QUERY else Kind.LONG)

    @cached_property
    def _hits(self) -> Scored:
        hits = NO_HITS
        if self._searcher.doc_count_all():
            hits = Evaluator(self._searcher, self._views, self.intent).hits(self.child)
        documents, scores, real, own = hits
        real = real | (self.intent.kind is Kind.WORDING)
        if self.final:
            pairs = zip(documents.tolist(), scores.tolist(), strict=True)
            scores = np.array([self.final(self._searcher, *pair) for pair in pairs], float)
        return Scored(documents, demoted(scores, real), real, own)


def _words(q: Any, field: str) -> Iterator[str]:
    """The words that a query looks for in a field, in order."""
    if isinstance(q, query.Term | query.Phrase) and q.fieldname == field:
        words = q.words if isinstance(q, query.Phrase) else [q.text]
        yield from (word.decode() if isinstance(word, bytes) else str(word) for word in words)
    elif not isinstance(q, query.Not):
        for child in [q.a] if isinstance(q, query.AndNot) else q.children():
            yield from _words(child, field)


class _Listed(matching.ListMatcher):
    def score(self) -> Any:
        return self._weights[self._i]

    def replace(self, minquality: float = 0) -> Any:
        return self


class _Rescored(matching.FilterMatcher):
    """Whoosh's own matcher, with our choice of documents and our scores."""

    def score(self) -> Any:
        return self._ids[self.id()]

    def replace(self, minquality: float = 0) -> Any:
        return self

    def supports_block_quality(self) -> bool:
        return False
