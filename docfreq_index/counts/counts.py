"""A corpus as a sparse matrix of documents by terms."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from docfreq_index import progress
from docfreq_index.arrays import Bools, Ints, Sparse, offsets, ranges, slices
from docfreq_index.counts.frequencies import Frequencies
from docfreq_index.counts.hashing import hold_digits, row_hashes, term_hashes
from docfreq_index.counts.headings import DocumentLike, Headings
from docfreq_index.counts.layout import Laid, Units, with_texts, without_texts
from docfreq_index.counts.matrix import checked, stack, tally, with_columns
from docfreq_index.errors import InputError
from docfreq_index.parallel import map_in_threads
from docfreq_index.text import Analyzer, AnalyzerLike, Tokens, as_analyzer
from docfreq_index.text.tokens import Vocabulary, joined

_OF_TERMS = {"term_hashes", "is_number"}  # what is cached, and holds for any rows
_BATCH_TOKENS = 400_000  # matching takes fifty times their memory


class Counts(Frequencies):
    """How often each term occurs in each document, and optionally in what order.

    Attributes:
        matrix: CSR, documents × terms, int32, with sorted indices and no explicit zeros.
        terms: The term of each column.
        ids: The id of each row; by default its number.
        order: The column of every token, one document after another, or None.
        layout: For each token of `order`, its place in lines and sentences, if the text was seen.
        texts: The documents themselves, which excerpts are taken from, where `layout` is known.
        analyzer: What made the terms, if that is known.
        titles: The counts of the same documents' titles, with their own terms, if they have any.
    """

    ids: list[str]
    _has_ids: bool

    def __init__(
        self,
        matrix: Sparse,
        terms: Iterable[str],
        ids: Iterable[object] | None = None,
        *,
        order: Ints | None = None,
        analyzer: AnalyzerLike | None = None,
        titles: Counts | None = None,
    ) -> None:
        """Take over counts made elsewhere, in any sparse or dense form."""
        self.matrix = checked(matrix)
        self.terms = _names(terms, "term", self.matrix.shape[1], "columns")
        self._name(ids)
        self.order: Ints | None = None if order is None else np.asarray(order, np.int32)
        self.layout: Ints | None = None
        self.texts: list[str] | None = None
        self.analyzer = None if analyzer is None else as_analyzer(analyzer)
        self.titles = titles
        if self.order is not None and not self._holds(self.order):
            raise InputError("order must give the column of every token that the matrix counts")
        if titles is not None and len(titles) != len(self):
            raise InputError(f"got {len(titles):,} titles for {len(self):,} documents")

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        ids: Iterable[object] | None = None,
        *,
        analyzer: AnalyzerLike = "unicode",
        order: bool = True,
    ) -> Self:
        """Count a stream of texts. `ids` is read after the last of them."""
        analyzer = as_analyzer(analyzer)
        total = len(texts) if isinstance(texts, Sequence) else None
        with progress.task("Counting", total) as advance:
            counts = cls._count(texts, analyzer, order, advance)
        analyzer.check_suits(counts)
        counts._name(ids)
        return counts

    @classmethod
    def from_documents(
        cls,
        documents: Iterable[DocumentLike],
        *,
        analyzer: AnalyzerLike = "unicode",
        order: bool = True,
    ) -> Self:
        """Count a stream of documents, and their titles apart."""
        analyzer, headings = as_analyzer(analyzer), Headings()
        counts = cls.from_texts(headings.texts(documents), analyzer=analyzer, order=order)
        return counts._headed(headings, analyzer)

    @classmethod
    def from_batch(cls, documents: Iterable[DocumentLike], analyzer: Analyzer) -> Self:
        """Count a part of a corpus, which is too little to judge the analyzer's fitness by."""
        headings = Headings()
        counts = cls._count(headings.texts(documents), analyzer, keep_order=True)
        return counts._headed(headings, analyzer)

    @classmethod
    def from_tokens(
        cls,
        tokens: Tokens,
        ids: Iterable[object] | None = None,
        *,
        analyzer: Analyzer | None = None,
        layout: Ints | None = None,
        texts: list[str] | None = None,
    ) -> Self:
        """Count text that is already tokenized, with the same columns."""
        counts = cls._unchecked(tally(tokens), tokens.terms, tokens.order, analyzer, layout, texts)
        counts._name(ids)
        return counts

    @classmethod
    def merge(cls, parts: Iterable[Counts]) -> Self:
        """The counts of several shards, as if their documents had been counted in one stream.

        Word order is kept if every shard has it. Documents with no ids are numbered anew.
        """
        ids: list[object] = []
        titles, has_ids = [], False

        def noted(part: Counts) -> Counts:
            nonlocal has_ids
            has_ids |= part._has_ids
            ids.extend(part.ids if part._has_ids else range(len(ids), len(ids) + len(part)))
            titles.append(part.titles or Counts.from_tokens(Tokens.blank(len(part))))
            return part

        merged = cls._stack(map(noted, parts))
        merged._name(ids if has_ids else None)
        if any(part.analyzer or part.terms for part in titles):
            merged._entitle(cls._stack(titles))
        return merged

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __repr__(self) -> str:
        sizes = {"document": len(self), "term": len(self.terms), "token": int(self.lengths.sum())}
        listed = ", ".join(f"{size:,} {unit}{'s' * (size != 1)}" for unit, size in sizes.items())
        return f"<Counts: {listed}{'' if self.order is None else ' in order'}>"

    def __getstate__(self) -> dict[str, Any]:
        """Most of what is cached is quicker to work out again than to send."""
        dropped = set(dir(Counts)) - _OF_TERMS - {"lengths"}
        return {name: value for name, value in vars(self).items() if name not in dropped}

    @cached_property
    def lengths(self) -> Ints:
        """Tokens in each document."""
        return np.asarray(self.matrix.sum(axis=1), np.int64)

    @cached_property
    def content_hashes(self) -> Ints:
        """A uint64 for each document, which depends on its bag of terms and on nothing else."""
        return row_hashes(self.matrix, self.term_hashes)

    @cached_property
    def term_hashes(self) -> Ints:
        return term_hashes(self.terms)

    @cached_property
    def is_number(self) -> Bools:
        """Which terms have a digit in them, as most values in a table or a form do."""
        return hold_digits(self.terms)

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        """Some of the documents, in the given order, with the same columns."""
        rows = np.arange(len(self))[rows]
        order = layout = None
        if self.order is not None:
            tokens = ranges(offsets(self.lengths)[rows], self.lengths[rows])
            order, layout = self.order[tokens], None if self.layout is None else self.layout[tokens]
        texts = self.texts and [self.texts[row] for row in rows.tolist()]
        part = self._unchecked(self.matrix[rows], self.terms, order, self.analyzer, layout, texts)
        vars(part).update({name: vars(self)[name] for name in _OF_TERMS & vars(self).keys()})
        part.ids, part._has_ids = [self.ids[row] for row in rows.tolist()], True
        if self.titles is not None:
            part.titles = self.titles.take(rows)
        return part

    def without_order(self) -> Self:
        """Only the matrix, which is far quicker to take from and to merge."""
        return self._unchecked(self.matrix, self.terms, None, self.analyzer)._named_as(self)

    def batches(self) -> Iterator[Self]:
        """All the documents in turn, few enough at a time to match in little memory."""
        parts = slices(self.lengths, _BATCH_TOKENS)
        if len(parts) <= 1:
            yield self
            return
        for part in map(self.take, parts):
            vars(part).update({name: getattr(self, name) for name in _OF_TERMS})
            yield part

    def compact(self) -> Self:
        """The same documents, without the terms that none of them has."""
        used = np.bincount(self.matrix.indices, minlength=len(self.terms)) > 0
        columns = np.cumsum(used, dtype=np.int32) - 1
        terms = list(compress(self.terms, used.tolist()))
        matrix = with_columns(self.matrix, columns, len(terms))
        order = None if self.order is None else columns.take(self.order)
        part = self._unchecked(matrix, terms, order, self.analyzer, self.layout, self.texts)
        if self.titles is not None:
            part.titles = self.titles.compact()
        return part._named_as(self)

    @classmethod
    def _unchecked(
        cls,
        matrix: Sparse,
        terms: list[str],
        order: Ints | None,
        analyzer: Analyzer | None,
        layout: Ints | None = None,
        texts: list[str] | None = None,
    ) -> Self:
        counts = cls.__new__(cls)
        counts.matrix, counts.terms, counts.order, counts.analyzer = matrix, terms, order, analyzer
        counts.layout, counts.texts, counts.titles = layout, texts, None
        return counts

    @classmethod
    def _count(
        cls,
        texts: Iterable[str],
        analyzer: Analyzer,
        keep_order: bool,
        advance: Callable[[int], object] = int,
    ) -> Self:
        def count(batch: Laid) -> tuple[Laid, Sparse, Ints | None]:
            tokens, own = batch
            return batch, tally(tokens), Units(own, tokens).layout() if own else None

        terms: list[str] = []
        blocks, orders, layouts, kept = [], [], [], []
        batches = with_texts(texts, analyzer) if keep_order else without_texts(texts, analyzer)
        for (tokens, own), block, layout in map_in_threads(count, batches):
            advance(len(tokens.lengths))
            terms = tokens.terms
            blocks.append(block)
            kept += own
            if keep_order:
                orders.append(tokens.order)
            if layout is not None:
                layouts.append(layout)
        matrix, order = stack(blocks, len(terms)), joined(orders, np.int32) if keep_order else None
        if not keep_order or len(layouts) < len(blocks):
            return cls._unchecked(matrix, terms, order, analyzer)
        return cls._unchecked(matrix, terms, order, analyzer, joined(layouts, np.uint32), kept)

    @classmethod
    def _stack(cls, parts: Iterable[Counts]) -> Self:
        vocabulary, analyzer = Vocabulary(), None
        blocks, orders, layouts = [], [], []
        texts: list[str] = []
        for part in parts:
            if analyzer and part.analyzer and part.analyzer != analyzer:
                raise InputError(f"cannot merge counts made by {analyzer} and by {part.analyzer}")
            analyzer = analyzer or part.analyzer
            columns = vocabulary.number(part.terms)
            blocks.append(with_columns(part.matrix, columns, len(vocabulary)))
            if part.order is not None:
                orders.append(columns.take(part.order))
            if part.layout is not None:
                layouts.append(part.layout)
            texts += part.texts or ()
        order = joined(orders, np.int32) if len(orders) == len(blocks) else None
        layout = joined(layouts, np.uint32) if len(layouts) == len(blocks) else None
        matrix = stack(blocks, len(vocabulary))
        whole = texts if len(texts) == matrix.shape[0] else None
        return cls._unchecked(matrix, vocabulary.terms, order, analyzer, layout, whole)

    def _entitle(self, titles: Counts) -> None:
        self.titles = titles._named_as(self)

    def _named_as(self, other: Counts) -> Self:
        self.ids, self._has_ids = other.ids, other._has_ids
        return self

    def _name(self, ids: Iterable[object] | None) -> None:
        self._has_ids = ids is not None
        if ids is None:
            self.ids = list(map(str, range(len(self))))
        else:
            self.ids = _names(ids, "id", len(self), "documents")

    def _headed(self, headings: Headings, analyzer: Analyzer) -> Self:
        ids, titles = headings.take(len(self))
        self._name(ids)
        if any(titles):
            self._entitle(self._count(titles, analyzer, self.order is not None))
        return self

    def _holds(self, order: Ints) -> bool:
        in_range = order.min(initial=0) >= 0 and order.max(initial=-1) < len(self.terms)
        return bool(in_range and order.shape == (self.lengths.sum(),))


def _names(given: Iterable[object], kind: str, expected: int, owners: str) -> list[str]:
    names = list(map(str, given))
    if len(names) != expected:
        raise InputError(f"got {len(names):,} {kind}s for {expected:,} {owners}")
    if len(set(names)) != expected:
        name, times = Counter(names).most_common(1)[0]
        raise InputError(f"duplicate {kind} {name!r}: {times:,} {owners} have it")
    return names
