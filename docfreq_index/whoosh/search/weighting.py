"""A field's postings with shared text discounted, and BM25F on them."""

import math
from bisect import bisect_left
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from whoosh.scoring import BM25F, BaseScorer, MultiWeighting

from docfreq_index.analysis.weights import FLOOR
from docfreq_index.arrays import Floats, Ints
from docfreq_index.ranking import BM25, Discounted, Kind, TermStatistics, usual_discount
from docfreq_index.whoosh.store.analysed_fields import Weighed
from docfreq_index.whoosh.store.blocks import BlockReader, TermEntry
from docfreq_index.whoosh.store.files import harmless
from docfreq_index.whoosh.store.kept_analysis import Keeper, keeper_of
from docfreq_index.whoosh.store.postings import deleted_in
from docfreq_index.whoosh.store.template_marks import JoinedMarks, Marks, among

# A refit is due when this part of the documents, and this many, are new or edited.
_DUE_SHARE, _DUE_DOCUMENTS = 0.2, 20
_REMEMBERED_TERMS = 1000


class TermPostings(NamedTuple):
    documents: Ints
    weights: Floats
    values: list[bytes]
    discounted: Discounted


class FieldView:
    """One analysed field, as one searcher sees it.

    Like Whoosh's own statistics, these count a deleted document until its segment is merged.
    """

    def __init__(self, reader: Any, kept: Weighed, marks: dict[Any, Marks]) -> None:
        self.kept = kept
        self.marks = marks  # by the reader of each segment
        self._reader = reader
        self._n_documents = reader.doc_count_all()  # a sum over segments, which each of them needs
        self._statistics: dict[bytes, TermStatistics] = {}
        self._entries: dict[bytes, dict[Any, TermEntry]] = {}
        self._joined: dict[Any, JoinedMarks] = {}

    @property
    def refit_due(self) -> bool:
        enough = max(_DUE_DOCUMENTS, _DUE_SHARE * self._reader.doc_count())
        if sum(len(marks.unseen) for marks in self.marks.values()) < enough:
            return False
        edited = ((leaf, m) for leaf, m in self.marks.items() if leaf.has_deletions())
        gone = sum(among(deleted_in(leaf), m.unseen).sum() for leaf, m in edited)
        return bool(sum(len(marks.unseen) for marks in self.marks.values()) - gone >= enough)

    def df(self, term: bytes) -> int:
        return sum(entry.df for entry in self._entries_of(term).values())

    def statistics(self, term: bytes) -> TermStatistics:
        if (known := self._statistics.get(term)) is None:
            df = self.df(term)
            known = TermStatistics(df, df, 0)
            _, discounts, real = self.marks_of(self._reader).marked(term)[1]
            if len(discounts):
                sums = (
                    float(each.sum(dtype=float)) for each in (discounts, np.minimum(discounts, 1))
                )
                usual = usual_discount(*sums)
                known = TermStatistics(df, df - len(real) + int(real.sum()), usual)
            self._statistics[term] = known
        return known

    def real_df(self, term: bytes) -> int:
        return int(self.statistics(term).real_df)

    def is_discounted(self, term: bytes) -> bool:
        return any(term in marks for marks in self.marks.values())

    def weighted_cf(self, term: bytes) -> float:
        """Whoosh's collection frequency, which holds boosts, less the discounts."""
        frequency = float(self._reader.frequency(self.kept.field, term))
        if not self.is_discounted(term):
            return frequency
        discounts = self.marks_of(self._reader).marked(term)[1].discounts
        return max(frequency - float(discounts.sum(dtype=float)), FLOOR)

    def bm25(self, weighting: Any, kind: Kind = Kind.SHORT) -> BM25 | None:
        """The formula with the application's parameters, or None if it uses another model."""
        name = self.kept.field
        if type(weighting) is MultiWeighting:
            weighting = weighting.weightings.get(name, weighting.default)
        model = type(weighting)
        plain = model.scorer in (BM25F.scorer, TemplateBM25F.scorer) and model.idf is BM25F.idf
        if not plain or not self._reader.schema[name].scorable:
            return None
        b = weighting._field_B.get(name, weighting.B)
        return BM25(self._n_documents, *self._means, self._graded, kind, b, weighting.K1)

    def marks_of(self, reader: Any) -> JoinedMarks:
        """The marks of the whole index or of one segment, by that reader's document numbers."""
        if reader not in self._joined:
            leaves = reader.leaf_readers()
            parts = [(self.marks[leaf], start) for leaf, start in leaves if leaf in self.marks]
            self._joined[reader] = JoinedMarks(parts)
        return self._joined[reader]

    def postings(self, reader: Any, term: bytes, within: list[int] | None = None) -> TermPostings:
        """A term's postings in a reader: all, or at least those of the documents `within`."""
        entries = self._entries_of(term)
        documents: list[int] = []
        weights: list[float] = []
        values: list[bytes] = []
        for leaf, start in reader.leaf_readers():
            if leaf in entries:
                wanted = None if within is None else _in_segment(within, leaf, start)
                if wanted == []:
                    continue
                found = self._blocks[leaf].one_term(entries[leaf], wanted)
                documents += [start + number for number in found[0]] if start else found[0]
                weights += found[1]
                values += found[2]
        numbers = np.array(documents, np.int64)
        discounted = self.marks_of(reader).discounted(term, numbers)
        return TermPostings(numbers, np.array(weights), values, discounted)

    def scores(self, bm25: BM25, reader: Any, term: bytes, postings: TermPostings) -> Floats:
        lengths = self.marks_of(reader).lengths[postings.documents]
        return bm25.scores(postings.weights, postings.discounted, lengths, self.statistics(term))

    def _entries_of(self, term: bytes) -> dict[Any, TermEntry]:
        """By segment. One look-up in each serves the df, the order of clauses and the postings."""
        if (entries := self._entries.get(term)) is None:
            if len(self._entries) > _REMEMBERED_TERMS:  # a searcher may be open for days
                self._entries.clear()
                self._statistics.clear()
            found = ((leaf, blocks.entry(term)) for leaf, blocks in self._blocks.items())
            entries = self._entries[term] = {leaf: entry for leaf, entry in found if entry}
        return entries

    @cached_property
    def _blocks(self) -> dict[Any, BlockReader]:
        return {leaf: BlockReader(leaf, self.kept.field) for leaf in self.marks}

    @cached_property
    def _means(self) -> tuple[float, float]:
        """Of the documents' weighted lengths, and of their discounts."""
        # After a merge, Whoosh's total is of rounded lengths, so only a proportion can come off it.
        mean = self._reader.field_length(self.kept.field) / max(self._n_documents, 1)
        discount = sum(marks.total_discount for marks in self.marks.values())
        part = discount / max(sum(marks.n_tokens for marks in self.marks.values()), 1)
        return mean * (1 - part), mean * part

    @cached_property
    def _graded(self) -> bool:
        return any(marks.graded for marks in self.marks.values())


def _in_segment(ascending: list[int], leaf: Any, start: int) -> list[int]:
    first, stop = (bisect_left(ascending, start + n) for n in (0, leaf.doc_count_all()))
    return [number - start for number in ascending[first:stop]] if start else ascending[:stop]


def open_views(keeper: Keeper, reader: Any, analyses: dict[str, Weighed]) -> dict[str, FieldView]:
    views = {}
    for name, kept in analyses.items():
        with harmless(f"The field {name!r} is ranked with its templates"):
            views[name] = FieldView(reader, kept, keeper.marks(reader, kept))
    return views


class TemplateBM25F(BM25F):
    """BM25F with shared text discounted, for a searcher of an index that is not attached.

    A weighting model sees only single terms, so it takes every query for a short one and puts no
    hit last. To demote template-only hits, search through `attach(ix)`.
    """

    def __init__(self, ix: Any, B: float = 0.75, K1: float = 1.2, **field_b: float) -> None:
        super().__init__(B, K1, **field_b)
        self._keeper = keeper_of(ix)
        self._views: WeakKeyDictionary[Any, dict[str, FieldView]] = WeakKeyDictionary()

    def scorer(self, searcher: Any, fieldname: str, text: bytes, qf: int = 1) -> Any:
        top = searcher.get_parent()
        if top not in self._views:
            analyses = self._keeper.ranking(top.schema)
            self._views[top] = open_views(self._keeper, top.reader(), analyses)
        view = self._views[top].get(fieldname)
        if view and (bm25 := view.bm25(self)):
            return TemplateScorer(view, bm25, searcher, text)
        return super().scorer(searcher, fieldname, text, qf)


class TemplateScorer(BaseScorer):
    """Scores all of a term's postings at once."""

    def __init__(self, view: FieldView, bm25: BM25, searcher: Any, text: str | bytes) -> None:
        self._view, self._bm25, self._reader = view, bm25, searcher.reader()
        self._term = searcher.schema[view.kept.field].to_bytes(text)

    def score(self, matcher: Any) -> float:
        return self._scores[matcher.id()]

    def max_quality(self) -> float:
        """No bound, so no pruning: Whoosh's loses hits under boosts even with true bounds."""
        return math.inf

    def block_quality(self, matcher: Any) -> float:
        return math.inf

    @cached_property
    def _scores(self) -> dict[int, float]:
        postings = self._view.postings(self._reader, self._term)
        scores = self._view.scores(self._bm25, self._reader, self._term, postings)
        return dict(zip(postings.documents.tolist(), scores.tolist(), strict=True))
