"""A corpus of any size, as batches that can be gone through again and again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from docfreq_index import parallel, progress
from docfreq_index.arrays import Bools, Ints, offsets, ranges, running_sums, slices
from docfreq_index.counts import Counts
from docfreq_index.counts.hashing import mixed
from docfreq_index.counts.headings import DocumentLike
from docfreq_index.counts.layout import RUNNING
from docfreq_index.detect.matching.known import KnownPassages, Located
from docfreq_index.detect.passages.keys import Keys
from docfreq_index.detect.passages.pieces import Pieces
from docfreq_index.detect.passages.table import MOST_DOCUMENTS, Copies
from docfreq_index.detect.spool import Spool
from docfreq_index.settings import Settings
from docfreq_index.text import Analyzer
from docfreq_index.text.tokens import joined

BATCH_TOKENS = 250_000  # a pass takes a few hundred bytes for each
FEWEST_DOCUMENTS = 20

_TOKEN_CHARACTERS = 8
_TOKEN_BYTES = 50  # in a batch with its text and its keys
_LEAST_TOKENS = 2 * BATCH_TOKENS // MOST_DOCUMENTS + 1  # that a document counts for in a batch


@dataclass
class CountedBatch:
    """Some documents.

    Attributes:
        hashes: Of each document's text. They are the same in any order and any batches.
        distinct: Which have terms, and are not a copy of an earlier document.
    """

    counts: Counts
    hashes: Ints
    distinct: Bools
    _pieces: Pieces | None = None

    @classmethod
    def of(cls, counts: Counts) -> Self:
        return cls(counts, _hashes(counts), counts.lengths > 0)

    def __getstate__(self) -> dict[str, Any]:
        return {"counts": self.counts, "hashes": self.hashes, "distinct": self.distinct}

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.counts)

    def pieces(self, table: Copies) -> Pieces:
        """These are kept for the next pass, in a batch that stays in memory."""
        if self._pieces is None or self._pieces.table is not table:
            self._pieces = Pieces(self.keys, table)
        return self._pieces

    def located(self, passages: KnownPassages) -> Located:
        return passages.locate(self.pieces(passages.table))


class Corpus(Spool):
    """To be used in a `with` block.

    Attributes:
        hashes, lengths, distinct: Of each document, as in `CountedBatch`.
        has_order, has_layout: Whether all the counts have.
        has_running: Whether some document has running headers.
    """

    def __init__(self, batches: Iterable[CountedBatch]) -> None:
        super().__init__()
        self._fetchers, hashes, lengths = [], [], []
        self.has_order, self.has_layout, self.has_running = True, True, False
        for batch in batches:
            counts = batch.counts
            self._fetchers.append(self.keep(batch, _TOKEN_BYTES * int(counts.lengths.sum())))
            hashes.append(batch.hashes)
            lengths.append(counts.lengths)
            self.has_order &= counts.order is not None
            self.has_layout &= counts.layout is not None
            self.has_running |= counts.layout is not None and bool((counts.layout & RUNNING).any())
        self._bounds = offsets(np.array([len(each) for each in hashes], np.int64))
        self.hashes, self.lengths = joined(hashes, np.uint64), joined(lengths, np.int64)
        self._by_hash = np.unique(self.hashes, return_index=True)[1]
        self._by_hash = self._by_hash[self.lengths[self._by_hash] > 0]
        self.distinct = np.zeros(len(self.hashes), bool)
        self.distinct[self._by_hash] = True

    @classmethod
    def of(cls, counts: Counts) -> Self:
        return cls(divided(counts))

    @classmethod
    def read(cls, documents: Iterable[DocumentLike], analyzer: Analyzer) -> Self:
        """Count a stream of documents, which is read only once."""

        def ticking(batches: Iterable[CountedBatch]) -> Iterator[CountedBatch]:
            for batch in batches:
                advance(len(batch.hashes))
                yield batch

        with progress.task("Counting") as advance:
            groups = parallel.batched(documents, _size, BATCH_TOKENS * _TOKEN_CHARACTERS)
            return cls(ticking(parallel.spread(partial(_counted, analyzer), groups, analyzer)))

    def map[R](self, function: Callable[[CountedBatch], R]) -> Iterator[R]:
        """One pass, on all cores or on the cluster."""
        return parallel.spread(function, map(self._batch, range(len(self._fetchers))))

    def take(self, rows: Ints, *, order: bool = True) -> Counts:
        """Some of the documents, in the order of `rows`. Without `order`, only their matrix."""

        def part(number: int, group: Ints) -> Counts:
            counts = self._batch(number).counts
            counts = counts if order else counts.without_order()
            return counts.take(group - self._bounds[number]).compact()

        ascending = np.sort(rows)
        groups = np.split(ascending, ascending.searchsorted(self._bounds[1:-1]))
        parts = (part(number, group) for number, group in enumerate(groups) if len(group))
        return Counts.merge(parts).take(ascending.searchsorted(rows))

    def sample(self, settings: Settings) -> Ints:
        """Distinct documents by rising hash, until `sample` or `sample_tokens` is reached."""
        rows = self._by_hash[: settings.sample]
        enough = int(offsets(self.lengths[rows]).searchsorted(settings.sample_tokens))
        return rows[: max(enough, FEWEST_DOCUMENTS)]

    def _batch(self, number: int) -> CountedBatch:
        batch = self._fetchers[number]()
        batch.distinct = self.distinct[slice(*self._bounds[number : number + 2])]
        return batch


def divided(counts: Counts) -> Iterator[CountedBatch]:
    """Counts in batches of a size that a pass can take."""
    sizes = np.maximum(counts.lengths, _LEAST_TOKENS)
    parts = slices(sizes, BATCH_TOKENS)
    if len(parts) == 1:
        return iter([CountedBatch.of(counts)])
    return map(partial(_part, counts), parts)


def _size(document: DocumentLike) -> int:
    return max(len(document.text) + len(document.title), _LEAST_TOKENS * _TOKEN_CHARACTERS)


def _counted(analyzer: Analyzer, documents: list[DocumentLike]) -> CountedBatch:
    return CountedBatch.of(Counts.from_batch(documents, analyzer))


def _part(counts: Counts, rows: slice) -> CountedBatch:
    return CountedBatch.of(counts.take(rows).compact())


def _hashes(counts: Counts) -> Ints:
    if counts.order is None:
        return counts.content_hashes
    places = ranges(np.ones_like(counts.lengths), counts.lengths).view(np.uint64)
    tokens = counts.term_hashes.take(counts.order) + (0 if counts.layout is None else counts.layout)
    sums = running_sums(tokens * (2 * places + 1))
    return mixed(np.diff(sums[offsets(counts.lengths)]))
