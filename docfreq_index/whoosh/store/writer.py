"""The indexer hook: Whoosh's writers, which also note the postings that they write."""

import copy
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from whoosh.fields import ID
from whoosh.multiproc import MpWriter
from whoosh.reading import SegmentReader
from whoosh.writing import SegmentWriter

from docfreq_index.detect import Matcher
from docfreq_index.whoosh.field_roles import id_field, is_text
from docfreq_index.whoosh.store.counting import FEW_POSTINGS, cache_postings
from docfreq_index.whoosh.store.files import harmless
from docfreq_index.whoosh.store.kept_analysis import Keeper, Kept
from docfreq_index.whoosh.store.postings import PostingsBuilder

log = logging.getLogger(__name__)

Posting = tuple[str, bytes, int, float, bytes]  # field, term, document, weight, value
_FIELD_AND_TERM, _DOCUMENT, _VALUE = itemgetter(0, 1), itemgetter(2), itemgetter(4)


class Writer(SegmentWriter):
    """Taps the sorted postings on their way to disk, after merges and without dead documents.

    The segment's codec and the schema stay stock, so the index opens without this package.
    """

    schema: Any  # with `_Removing` in place of some analyzers

    def __init__(self, ix: Any, keeper: Keeper, **options: Any) -> None:
        super().__init__(ix, **options)
        self._keeper, self._stock_schema = keeper, self.schema
        self._tapped: dict[str, PostingsBuilder] = {}
        self._old_segments = {segment.segment_id() for segment in self.segments}
        self._new_segments: list[Any] = []
        self._analyses: dict[str, Kept] = {}
        with harmless("These documents will be indexed with their templates"):
            for name, kept in keeper.in_force(self.schema, "removed").items():
                self.schema = _removing(self.schema, name, kept.matcher)
        write = self.fieldwriter.add_postings
        self.fieldwriter.add_postings = lambda schema, lengths, postings: write(
            schema, lengths, self._tap(iter(postings))
        )

    def commit(self, *arguments: Any, **options: Any) -> None:
        super().commit(*arguments, **options)
        # The documents are safe and the lock is free before anything of ours is written.
        with harmless("The documents are committed, but their counts will have to be read again"):
            for segment in self._new_segments:
                if segment is not self.newsegment:
                    self._record_workers(segment)
                elif self._tapped:
                    self._record(segment)

    def _commit_toc(self, segments: list[Any]) -> None:
        self._new_segments = [s for s in segments if s.segment_id() not in self._old_segments]
        super()._commit_toc(segments)

    def _tap(self, postings: Iterator[Posting]) -> Iterable[Posting]:
        """The same postings. A handful is left to the next searcher, to keep the commit quick."""
        first = list(islice(postings, FEW_POSTINGS))
        if len(first) < FEW_POSTINGS:
            return first
        with harmless("The index's analysis could not be read"):
            self._analyses = self._keeper.ranking(self._stock_schema)
        return chain.from_iterable(self._noting(chain(first, postings)))

    def _noting(self, postings: Iterable[Posting]) -> Iterator[list[Posting]]:
        """Pass the postings on, a term at a time."""
        last, builder = None, None
        for (name, term), group in groupby(postings, _FIELD_AND_TERM):
            block = list(group)
            try:
                if name != last:
                    last, builder = name, self._start_field(name)
                if builder:
                    builder.add(term, list(map(_DOCUMENT, block)), map(_VALUE, block))
            except Exception:
                log.warning("Could not count %r as it was written.", name, exc_info=True)
                builder = None
                self._tapped.pop(name, None)
            yield block

    def _start_field(self, name: str) -> PostingsBuilder | None:
        field, analysed = self.schema[name], name in self._analyses
        if analysed or is_text(field) or (isinstance(field, ID) and name == id_field(self.schema)):
            self._tapped[name] = PostingsBuilder(field, positions=analysed)
        return self._tapped.get(name)

    def _record(self, segment: Any) -> None:
        """Cache a new segment's counts, and match it to the known templates."""
        for name, builder in self._tapped.items():
            postings = builder.build(segment.doc_count_all())
            cache_postings(self._keeper.files, segment, name, replace(postings, positions=None))
            if name in self._analyses:
                self._keeper.mark(segment, self._analyses[name], postings)

    def _record_workers(self, segment: Any) -> None:
        """Match a segment that another process wrote, as with `multisegment=True`."""
        for kept in self._keeper.ranking(self._stock_schema).values():
            with closing(SegmentReader(self.storage, self.schema, segment)) as reader:
                self._keeper.marks(reader, kept)


class ParallelWriter(Writer, MpWriter):
    """The same, for `procs` above 1."""


class _Removing:
    """Stands in for a field's analyzer in one writer, and drops the template's tokens."""

    def __init__(self, analyzer: Any, matcher: Matcher) -> None:
        self._analyzer = analyzer
        self._matcher = matcher

    def __call__(self, text: str, **options: Any) -> Any:
        stream = self._analyzer(text, **options)
        if options.get("mode") != "index":
            return stream
        tokens = [token.copy() for token in stream if not token.stopped]
        with harmless("A document is indexed with its templates"):
            mask = self._matcher.mask([token.text for token in tokens])
            tokens = [token for token, cut in zip(tokens, mask, strict=True) if not cut]
        return iter(tokens)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._analyzer, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Whoosh pickles the schema into the index, where only the stock analyzer belongs."""
        return copy.copy, (self._analyzer,)


def _removing(schema: Any, name: str, matcher: Matcher) -> Any:
    """A copy of the schema, which the application may share, with one field's analyzer wrapped."""
    field = copy.copy(schema[name])
    field.analyzer = _Removing(field.analyzer, matcher)
    schema = copy.copy(schema)
    schema._fields = schema._fields | {name: field}
    return schema
