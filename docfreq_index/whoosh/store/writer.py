"""The indexer hook: Whoosh's writers, which also note the postings that they write."""

import copy
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from operator import itemgetter
from queue import Full, SimpleQueue
from typing import Any, NoReturn

from whoosh.fields import ID
from whoosh.multiproc import MpWriter
from whoosh.reading import SegmentReader
from whoosh.writing import IndexingError, SegmentWriter

from docfreq_index.arrays import Bools
from docfreq_index.counts import Counts
from docfreq_index.detect import Matcher
from docfreq_index.errors import DocfreqError
from docfreq_index.text import Tokens, as_analyzer
from docfreq_index.whoosh.field_roles import id_field, is_text
from docfreq_index.whoosh.store import schemas
from docfreq_index.whoosh.store.analysed_fields import Weighed
from docfreq_index.whoosh.store.bulk import NewSegment, in_batches, new_segment, suits_arrays
from docfreq_index.whoosh.store.counting import FEW_POSTINGS, cache_postings
from docfreq_index.whoosh.store.files import harmless
from docfreq_index.whoosh.store.kept_analysis import Keeper
from docfreq_index.whoosh.store.postings import PostingsBuilder
from docfreq_index.whoosh.store.segment_writing import Record
from docfreq_index.whoosh.store.stored_text import lay_out

log = logging.getLogger(__name__)

Posting = tuple[str, bytes, int, float, bytes]  # field, term, document, weight, value
_FIELD_AND_TERM, _DOCUMENT, _VALUE = itemgetter(0, 1), itemgetter(2), itemgetter(4)
_PATIENCE = 0.1  # seconds between looks at the workers


class WorkerError(DocfreqError, IndexingError):
    """A process of a parallel writer that died."""


class Writer(SegmentWriter):
    """Taps the sorted postings on their way to disk, after merges and without dead documents.

    The segment's codec and the schema stay stock, so the index opens without this package.
    """

    schema: Any  # with no stand-in, and with `_Removing` in place of some analyzers

    def __init__(self, ix: Any, keeper: Keeper, **options: Any) -> None:
        super().__init__(ix, **options)
        self._keeper, self._plain_schema = keeper, self.schema
        self._tapped: dict[str, PostingsBuilder] = {}
        self._old_segments = {segment.segment_id() for segment in self.segments}
        self._new_segments: list[Any] = []
        self._whole_segments: list[Any] = []
        self._analyses: dict[str, Weighed] = {}
        self._stand_ins = schemas.with_stand_ins(self.schema)
        self.schema = schemas.without_stand_ins(self.schema)
        with harmless("These documents will be indexed with their templates"):
            removed = keeper.in_force(self._plain_schema, "removed").items()
            removing = {n: _Removing(self.schema[n].analyzer, kept.matcher) for n, kept in removed}
            self.schema = schemas.with_analyzers(self.schema, removing)
        write = self.fieldwriter.add_postings
        self.fieldwriter.add_postings = lambda schema, lengths, postings: write(
            schema, lengths, self._tap(iter(postings))
        )

    def add_document(self, **fields: Any) -> None:
        self._admit([fields])
        super().add_document(**fields)

    def add_reader(self, reader: Any) -> None:
        """Merges come this way, and so do the new documents of a `BufferedWriter`."""
        if not reader.is_atomic() or reader.segment().segment_id() not in self._old_segments:
            self._admit(reader.all_stored_fields())
        super().add_reader(reader)

    def add_all(self, records: Iterable[Record]) -> None:
        """Add many documents: as whole segments from arrays, or else one at a time."""
        removed = self._keeper.in_force(self._plain_schema, "removed")
        ranking = self._keeper.ranking(self._plain_schema)
        in_order = True  # Whoosh's own segment comes last, so what follows it must go there too
        for batch in in_batches(records):
            if not (in_order := in_order and suits_arrays(self._plain_schema, batch)):
                for record in batch:
                    self.add_document(**record)
                continue
            self._admit(batch)
            self._whole_segments.append(segment := new_segment(self.storage, self.indexname))
            marks = NewSegment(self._plain_schema, batch).write(
                self.storage,
                self._keeper.files,
                segment,
                {name: kept.matcher for name, kept in removed.items()},
                ranking,
            )
            for name, each in marks.items():
                self._keeper.save_marks(segment, ranking[name], each)

    def cancel(self) -> None:
        for segment in self._whole_segments:
            self._keeper.files.discard_segment(segment)
        super().cancel()

    def commit(self, *arguments: Any, **options: Any) -> None:
        super().commit(*arguments, **options)
        # The documents are safe and the lock is free before anything of ours is written.
        with harmless("The documents are committed, but their counts will have to be read again"):
            for segment in self._new_segments:
                if segment is not self.newsegment:
                    self._record_workers(segment)
                elif self._tapped:
                    self._record(segment)

    def _admit(self, records: Iterable[Record]) -> None:
        """Give up the schema's stand-ins if these documents need the real analyzer."""
        values = (record.get(name) for record in records for name in self._stand_ins)
        if self._stand_ins and schemas.outgrows_stand_in(values):
            self._plain_schema, self._stand_ins = schemas.without_stand_ins(self._plain_schema), []

    def _commit_toc(self, segments: list[Any]) -> None:
        stand_ins = {name: schemas.stand_in() for name in self._stand_ins if name in self.schema}
        self.schema = schemas.with_analyzers(self.schema, stand_ins)
        self._new_segments = [s for s in segments if s.segment_id() not in self._old_segments]
        own = [s for s in segments if s is self.newsegment]
        segments = [*(s for s in segments if s is not self.newsegment), *self._whole_segments, *own]
        self._whole_segments = []  # a later `cancel` must not delete what may be committed
        super()._commit_toc(segments)
        self._keeper.segments.keep_only(segments)

    def _tap(self, postings: Iterator[Posting]) -> Iterable[Posting]:
        """The same postings. A handful is left to the next searcher, to keep the commit quick."""
        first = list(islice(postings, FEW_POSTINGS))
        if len(first) < FEW_POSTINGS:
            return first
        with harmless("The index's analysis could not be read"):
            self._analyses = self._keeper.ranking(self._plain_schema)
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
                with self._opened(segment) as reader:
                    self._keeper.mark(reader, self._analyses[name], postings)

    def _record_workers(self, segment: Any) -> None:
        """Match a segment that another process wrote, as with `multisegment=True`."""
        for kept in self._keeper.ranking(self._plain_schema).values():
            with self._opened(segment) as reader:
                self._keeper.marks(reader, kept)

    def _opened(self, segment: Any) -> Any:
        return closing(SegmentReader(self.storage, self._plain_schema, segment))


class ParallelWriter(Writer, MpWriter):
    """The same, for `procs` above 1. Whoosh would commit without a dead worker's documents."""

    resultqueue: Any

    def __init__(self, ix: Any, keeper: Keeper, **options: Any) -> None:
        super().__init__(ix, keeper, **options)
        self._put, self.jobqueue.put = self.jobqueue.put, self._hand_out
        self._n_given = 0
        self._stand_ins_of_workers = self._stand_ins  # they read the last commit's schema

    def cancel(self) -> None:
        if self.is_closed:  # by a worker's death, inside a `with` block
            return
        for task in self.tasks:
            if task.is_alive():
                task.kill()
                task.join()
        self.jobqueue.cancel_join_thread()
        super().cancel()

    def add_document(self, **fields: Any) -> None:
        self._n_given += 1
        for name in self._stand_ins_of_workers:
            if schemas.outgrows_stand_in([text := fields.get(name, "")]):
                self._admit([fields])
                fields = {f"_stored_{name}": text} | fields | {name: schemas.UNICODE.terms(text)}
        super().add_document(**fields)

    def _new_task(self) -> Any:
        try:
            return super()._new_task()
        except ConnectionError, EOFError:  # the fork server died, running the user's script again
            self._fail()

    def _hand_out(self, job: Any) -> None:
        """Dead workers never make room in the queue."""
        while self._at_work():
            with suppress(Full):
                self._put(job, timeout=_PATIENCE)
                return
        if job is not None:
            self._fail()

    def _merge_segments(self, *arguments: Any) -> Any:
        """Whoosh calls this once the workers have all their jobs, and before it commits."""
        segments = super()._merge_segments(*arguments)
        while working := self._at_work():
            working[0].join(_PATIENCE)
        # An exit code does not tell: Whoosh's worker also crashes when the others took every job.
        results = [self.resultqueue.get() for _ in self.tasks if not self.resultqueue.empty()]
        if sum(segment.doc_count_all() for *_, segment in results) != self._n_given:
            self._fail()
        self.resultqueue = SimpleQueue()
        for result in results:
            self.resultqueue.put(result)
        return segments

    def _at_work(self) -> list[Any]:
        if any((task.exitcode or 0) < 0 for task in self.tasks):
            self._fail()  # one that was killed may hold the queue's lock, and so stall the rest
        return [task for task in self.tasks if task.is_alive()]

    def _fail(self) -> NoReturn:
        codes = ", ".join(str(task.exitcode) for task in self.tasks if task.exitcode) or "unknown"
        self.cancel()
        raise WorkerError(
            f"worker processes died (exit codes {codes}), so nothing was committed. "
            'A script that uses procs needs the guard `if __name__ == "__main__":`'
        )


class _Removing:
    """Stands in for a field's analyzer in one writer, and drops the template's tokens."""

    def __init__(self, analyzer: Any, matcher: Matcher) -> None:
        self._analyzer = analyzer
        self._twin = as_analyzer(analyzer)
        self._matcher = matcher

    def __call__(self, text: str, **options: Any) -> Any:
        stream = self._analyzer(text, **options)
        if options.get("mode") != "index":
            return stream
        tokens = [token.copy() for token in stream if not token.stopped]
        with harmless("A document is indexed with its templates"):
            mask = self._mask(text, [token.text for token in tokens])
            tokens = [token for token, cut in zip(tokens, mask, strict=True) if not cut]
        return iter(tokens)

    def _mask(self, text: str, terms: list[str]) -> Bools:
        counts = Counts.from_tokens(Tokens.of([terms]))
        lay_out(counts, [text], self._twin, fast=False)
        mask = self._matcher.match(counts).mask
        assert mask is not None
        return mask

    def __getattr__(self, name: str) -> Any:
        return getattr(self._analyzer, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Whoosh pickles the schema into the index, where only the stock analyzer belongs."""
        return copy.copy, (self._analyzer,)
