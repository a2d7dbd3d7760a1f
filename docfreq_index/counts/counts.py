"""A corpus as a sparse matrix of documents by terms."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Ints, Sparse, offsets, owners, ranges
from docfreq_index.text import Analyzer, AnalyzerLike, Tokens, as_analyzer


class Counts:
    """How often each term occurs in each document, and optionally in what order.

    Attributes:
        matrix: CSR, documents × terms, int32, with sorted indices and no explicit zeros.
        terms: The term of each column.
        ids: The id of each row.
        order: The column of every token, one document after another, or None.
        analyzer: What made the terms, if that is known.
        titles: The counts of the same documents' titles, if they have any.
    """

    def __init__(
        self,
        matrix: Sparse,
        terms: Sequence[str],
        ids: Sequence[str] | None = None,
        *,
        order: Ints | None = None,
        analyzer: Analyzer | None = None,
        titles: "Counts | None" = None,
    ) -> None:
        self.matrix = sp.csr_array(matrix, dtype=np.int32)
        self.terms = list(terms)
        self.ids = [str(row) for row in range(matrix.shape[0])] if ids is None else list(ids)
        self.order = order
        self.analyzer = analyzer
        self.titles = titles

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        ids: Sequence[str] | None = None,
        *,
        analyzer: AnalyzerLike = "standard",
        order: bool = True,
    ) -> Self:
        """Count a stream of texts."""
        resolved = as_analyzer(analyzer)
        counts = cls.from_tokens(resolved.tokenize(texts), ids, analyzer=resolved)
        if not order:
            counts.order = None
        return counts

    @classmethod
    def from_tokens(
        cls, tokens: Tokens, ids: Sequence[str] | None = None, *, analyzer: Analyzer | None = None
    ) -> Self:
        """Count text that is already tokenized."""
        matrix = sp.csr_array(
            (np.ones(len(tokens.order), np.int32), (owners(tokens.lengths), tokens.order)),
            shape=(len(tokens.lengths), len(tokens.terms)),
        )
        return cls(matrix, tokens.terms, ids, order=tokens.order, analyzer=analyzer)

    def __len__(self) -> int:
        return len(self.ids)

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

    def take(self, rows: Ints) -> "Counts":
        """Some of the documents, in the given order, with the same columns."""
        tokens = ranges(offsets(self.lengths)[rows], self.lengths[rows])
        return Counts(
            self.matrix[rows],
            self.terms,
            [self.ids[row] for row in rows],
            order=None if self.order is None else self.order[tokens],
            analyzer=self.analyzer,
            titles=None if self.titles is None else self.titles.take(rows),
        )
