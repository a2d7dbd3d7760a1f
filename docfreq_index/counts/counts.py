"""A corpus as a sparse matrix of documents by terms."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np

from docfreq_index import progress
from docfreq_index.arrays import Ints, Sparse, offsets, ranges
from docfreq_index.counts.hashing import row_hashes
from docfreq_index.counts.matrix import checked, stack, tally, with_columns
from docfreq_index.errors import InputError, did_you_mean
from docfreq_index.text import Analyzer, AnalyzerLike, Tokens, as_analyzer
from docfreq_index.text.streams import batched, map_in_threads
from docfreq_index.text.tokens import Vocabulary, joined


class DocumentLike(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def title(self) -> str: ...


class Counts:
    """How often each term occurs in each document, and optionally in what order.

    Attributes:
        matrix: CSR, documents × terms, int32, with sorted indices and no explicit zeros.
        terms: The term of each column.
        ids: The id of each row; by default its number.
        order: The column of every token, one document after another, or None.
        analyzer: What made the terms, if that is known.
        titles: The counts of the same documents' titles, with their own terms, if they have any.
    """

    def __init__(
        self,
        matrix: Sparse,
        terms: Iterable[str],
        ids: Iterable[object] | None = None,
        *,
        order: Ints | None = None,
        analyzer: AnalyzerLike | None = None,
        titles: "Counts | None" = None,
    ) -> None:
        """Take over counts made elsewhere, in any sparse or dense form."""
        self.matrix = checked(matrix)
        self.terms = _names(terms, "term", self.matrix.shape[1], "columns")
        self._ids = None if ids is None else _names(ids, "id", len(self), "documents")
        self.order = None if order is None else np.asarray(order, np.int32)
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
        analyzer: AnalyzerLike = "standard",
        order: bool = True,
    ) -> Self:
        """Count a stream of texts. `ids` is read after the last of them."""
        analyzer = as_analyzer(analyzer)
        total = len(texts) if isinstance(texts, Sequence) else None
        with progress.task("Counting", total) as advance:

            def batches() -> Iterator[Tokens]:
                for tokens in analyzer.stream(texts):
                    advance(len(tokens.lengths))
                    yield tokens

            counts = cls._count(batches(), analyzer, order)
        analyzer.check_suits(counts.terms, counts.term_cf)
        return counts._named(ids)

    @classmethod
    def from_documents(
        cls,
        documents: Iterable[DocumentLike],
        *,
        analyzer: AnalyzerLike = "standard",
        order: bool = True,
    ) -> Self:
        """Count a stream of documents, and their titles apart."""
        analyzer, headings = as_analyzer(analyzer), _Headings()
        counts = cls.from_texts(headings.texts(documents), analyzer=analyzer, order=order)
        return counts._headed(headings, analyzer)

    @classmethod
    def in_batches(
        cls,
        documents: Iterable[DocumentLike],
        *,
        analyzer: AnalyzerLike = "standard",
        order: bool = True,
        tokens: int = 2_000_000,
    ) -> Iterator[Self]:
        """Count a stream of any length, as consecutive parts of about this many tokens."""
        analyzer, headings = as_analyzer(analyzer), _Headings()
        stream = analyzer.stream(headings.texts(documents))
        for batch in batched(stream, lambda part: len(part.order) + len(part.lengths), tokens):
            yield cls._count(batch, analyzer, order)._headed(headings, analyzer)

    @classmethod
    def from_tokens(
        cls,
        tokens: Tokens,
        ids: Iterable[object] | None = None,
        *,
        analyzer: Analyzer | None = None,
    ) -> Self:
        """Count text that is already tokenized, with the same columns."""
        matrix = tally(tokens.order, tokens.lengths, len(tokens.terms))
        return cls._unchecked(matrix, tokens.terms, tokens.order, analyzer)._named(ids)

    @classmethod
    def merge(cls, parts: Iterable["Counts"]) -> Self:
        """The counts of several shards, as if their documents had been counted in one stream.

        Word order is kept if every shard has it.
        """
        vocabulary, analyzer = Vocabulary(), None
        blocks, orders, ids, titles = [], [], [], []
        for part in parts:
            if analyzer and part.analyzer and part.analyzer != analyzer:
                raise InputError(f"cannot merge counts made by {analyzer} and by {part.analyzer}")
            analyzer = analyzer or part.analyzer
            columns = vocabulary.number(part.terms)
            blocks.append(with_columns(part.matrix, columns, len(vocabulary)))
            if part.order is not None:
                orders.append(columns[part.order])
            ids.append(part._ids)
            titles.append(part.titles)

        order = joined(orders, np.int32) if len(orders) == len(blocks) else None
        merged = cls._unchecked(stack(blocks, len(vocabulary)), vocabulary.terms, order, analyzer)
        sizes = np.array([block.shape[0] for block in blocks], np.int64)
        if any(titles):
            merged.titles = Counts.merge(
                title or Counts.from_tokens(Tokens.blank(size))
                for title, size in zip(titles, sizes, strict=True)
            )
        if any(ids):
            shards = zip(ids, offsets(sizes), sizes, strict=False)
            merged._named(id for own, at, size in shards for id in own or range(at, at + size))
        return merged

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __repr__(self) -> str:
        return (
            f"<Counts: {len(self):,} documents, {len(self.terms):,} terms, "
            f"{self.lengths.sum():,} tokens{'' if self.order is None else ' in order'}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        """What is cached is quicker to work out again than to send."""
        return {name: value for name, value in vars(self).items() if not hasattr(Counts, name)}

    @cached_property
    def ids(self) -> list[str]:
        return self._ids or list(map(str, range(len(self))))

    @cached_property
    def lengths(self) -> Ints:
        """Tokens in each document."""
        return np.asarray(self.matrix.sum(axis=1), np.int64)

    @cached_property
    def columns(self) -> dict[str, int]:
        """The column of each term."""
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def term_df(self) -> Ints:
        """df of every term: the documents that hold it."""
        return np.bincount(self.matrix.indices, minlength=len(self.terms))

    @cached_property
    def term_cf(self) -> Ints:
        """cf of every term: its occurrences in the whole corpus."""
        return np.asarray(self.matrix.sum(axis=0), np.int64)

    @cached_property
    def content_hashes(self) -> Ints:
        """A uint64 for each document, which depends on its bag of terms and on nothing else."""
        return row_hashes(self.matrix, self.terms)

    def term(self, word: str) -> str:
        """The term that a user means by a word. Raises `InputError` if the corpus lacks it."""
        terms = self.analyzer.terms(word) if self.analyzer else [word]
        if len(terms) == 1 and terms[0] in self.columns:
            return terms[0]
        if word in self.columns:  # copied from our output: analysing a stem again can change it
            return word
        if not terms:
            raise InputError(f"{word!r} is not a term: the analyzer drops it, as a stop word is")
        if len(terms) > 1:
            raise InputError(f"{word!r} is several terms ({', '.join(terms)}); give them singly")
        commonest = (self.terms[column] for column in np.argsort(-self.term_df)[:50_000])
        raise InputError(f"{word!r} is not in the corpus{did_you_mean(terms[0], commonest, 0.75)}")

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        """Some of the documents, in the given order, with the same columns."""
        rows = np.arange(len(self))[rows]
        order = self.order
        if order is not None:
            order = order[ranges(offsets(self.lengths)[rows], self.lengths[rows])]
        part = self._unchecked(self.matrix[rows], self.terms, order, self.analyzer)
        part._ids = [self.ids[row] for row in rows.tolist()]
        part.titles = None if self.titles is None else self.titles.take(rows)
        return part

    @classmethod
    def _unchecked(
        cls, matrix: Sparse, terms: list[str], order: Ints | None, analyzer: Analyzer | None
    ) -> Self:
        counts = cls.__new__(cls)
        counts.matrix, counts.terms, counts.order, counts.analyzer = matrix, terms, order, analyzer
        counts._ids = counts.titles = None
        return counts

    @classmethod
    def _count(cls, batches: Iterable[Tokens], analyzer: Analyzer, keep_order: bool) -> Self:
        vocabulary, orders = Vocabulary(), []

        def renumbered(tokens: Tokens) -> tuple[Ints, Ints, int]:
            order = vocabulary.number(tokens.terms).take(tokens.order)
            if keep_order:
                orders.append(order)
            return order, tokens.lengths, len(vocabulary)

        blocks = list(map_in_threads(lambda batch: tally(*batch), map(renumbered, batches)))
        order = joined(orders, np.int32) if keep_order else None
        return cls._unchecked(stack(blocks, len(vocabulary)), vocabulary.terms, order, analyzer)

    def _named(self, ids: Iterable[object] | None) -> Self:
        self._ids = None if ids is None else _names(ids, "id", len(self), "documents")
        return self

    def _headed(self, headings: "_Headings", analyzer: Analyzer) -> Self:
        ids, titles = headings.take(len(self))
        if any(titles):
            self.titles = self._count(analyzer.stream(titles), analyzer, self.order is not None)
        return self._named(ids)

    def _holds(self, order: Ints) -> bool:
        in_range = order.min(initial=0) >= 0 and order.max(initial=-1) < len(self.terms)
        return bool(in_range and order.shape == (self.lengths.sum(),))


class _Headings:
    """Holds the ids and titles of documents while their texts are being counted."""

    def __init__(self) -> None:
        self._ids: deque[str] = deque()
        self._titles: deque[str] = deque()

    def texts(self, documents: Iterable[DocumentLike]) -> Iterator[str]:
        for document in documents:
            if not hasattr(document, "text"):
                raise InputError(f"expected a document with id, text and title: {document!r:.40}")
            self._ids.append(document.id)
            self._titles.append(document.title or "")
            yield document.text

    def take(self, n: int) -> tuple[list[str], list[str]]:
        return [self._ids.popleft() for _ in range(n)], [self._titles.popleft() for _ in range(n)]


def _names(given: Iterable[object], kind: str, expected: int, owners: str) -> list[str]:
    names = list(map(str, given))
    if len(names) != expected:
        raise InputError(f"got {len(names):,} {kind}s for {expected:,} {owners}")
    if len(set(names)) != expected:
        name, times = Counter(names).most_common(1)[0]
        raise InputError(f"duplicate {kind} {name!r}: {times:,} {owners} have it")
    return names
