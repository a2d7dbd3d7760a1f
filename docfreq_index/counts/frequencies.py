"""The multinomial document frequencies of Sadamitsu, Yamamoto and Utiyama, as observed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.counts.partners import strongest_partners
from docfreq_index.counts.words import term_for, unknown
from docfreq_index.errors import InputError
from docfreq_index.text import Analyzer

_POSTINGS_AT_ONCE = 2_000_000


class Partner(NamedTuple):
    """A term that goes with another: MI_df in bits, and the documents that have both."""

    term: str
    mi_df: float
    pair_df: int


class Frequencies:
    """What can be read off a matrix of documents by terms. An unknown term is an `InputError`."""

    matrix: Sparse
    terms: list[str]
    analyzer: Analyzer | None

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

    def column(self, term: str) -> int:
        """The column of a term."""
        if term not in self.columns:
            raise unknown(term, self.terms, self.term_df)
        return self.columns[term]

    def term(self, word: str) -> str:
        """The term that a user means by a word: what the analyzer makes of it."""
        return term_for(word, self.analyzer, self.terms, self.term_df)

    def commonest(self, limit: int | None = None) -> Ints:
        """The columns of highest df, highest first, and in the order of their terms where equal."""
        by_name = np.array(sorted(range(len(self.terms)), key=self.terms.__getitem__), np.intp)
        return by_name[np.argsort(-self.term_df[by_name], kind="stable")[:limit]]

    def df(self, *terms: str) -> int:
        """df(w1..wn): documents with every one of the terms."""
        return int(self._counts_of(dict.fromkeys(terms)).all(axis=1).sum())

    def df_exactly(self, counts: Mapping[str, ArrayLike]) -> Ints:
        """df(k1..kn; w1..wn): documents with each term exactly so many times.

        The counts may be arrays, which broadcast: `{"a": k[:, None], "b": k}` gives a table.
        """
        seen, n_documents = np.unique(self._counts_of(counts), axis=0, return_counts=True)
        tally = dict(zip(map(tuple, seen), n_documents, strict=True))
        return np.vectorize(lambda *k: tally.get(k, 0), otypes=[np.int64])(*counts.values())[()]  # type: ignore[no-any-return]

    def df_total(self, k: ArrayLike, *terms: str) -> Ints:
        """df(k; w1..wn): documents with every term, and k occurrences in all. 0 for k < n."""
        counts = self._counts_of(dict.fromkeys(terms))
        totals = np.sort(counts[counts.all(axis=1)].sum(axis=1))
        return np.searchsorted(totals, np.asarray(k), "right") - totals.searchsorted(np.asarray(k))

    def pair_df(self, first: Ints, second: Ints) -> Ints:
        """df(a, b) for many pairs, given as two arrays of columns."""
        first, second = np.asarray(first, np.intp), np.asarray(second, np.intp)
        batch = np.cumsum(self.term_df[first] + self.term_df[second]) // _POSTINGS_AT_ONCE
        batches = np.split(np.arange(len(first)), np.flatnonzero(np.diff(batch)) + 1)
        present = self.matrix.astype(bool).T.tocsr()
        both = (present[first[pairs]] * present[second[pairs]] for pairs in batches)
        return np.concatenate([np.diff(pairs.indptr) for pairs in both], dtype=np.int64)

    def mi_df(self, a: str, b: str) -> float:
        """MI_df = log2(N · df(a, b) / (df(a) · df(b))). Minus infinity if they never meet."""
        return float(self._mi_df(self.df(a, b), self.column(a), self.column(b)))

    def partners(self, term: str, limit: int = 10, *, min_cf: int = 1) -> list[Partner]:
        """The terms of highest MI_df with this one, among those that occur `min_cf` times or more.

        Of equally strong partners the commoner comes first.
        """
        column, others = self.column(term), self._candidates(limit, min_cf)
        holders = self.matrix[np.flatnonzero(self._counts_of([term]))]
        pair_df = np.bincount(holders.indices, minlength=len(self.terms))
        others = others[(pair_df[others] > 0) & (others != column)]
        best = others[np.argsort(-pair_df[others] / self.term_df[others], kind="stable")[:limit]]
        return self._listed(column, best, pair_df[best])

    def all_partners(self, limit: int = 10, *, min_cf: int = 1) -> Mapping[str, list[Partner]]:
        """`partners` of every term that occurs `min_cf` times or more, on all cores."""
        columns = self._candidates(limit, min_cf)
        best, pair_df = strongest_partners(self.matrix[:, columns], min(limit, len(columns) + 1))

        def listed(row: int) -> list[Partner]:
            met = pair_df[row] > 0
            return self._listed(columns[row], columns[best[row, met]], pair_df[row, met])

        return _PartnerLists([self.terms[column] for column in columns.tolist()], listed)

    def _counts_of(self, terms: Iterable[str]) -> Ints:
        columns = [self.column(term) for term in terms]
        if not columns:
            raise InputError("give at least one term")
        return np.asarray(self.matrix[:, columns].toarray())

    def _candidates(self, limit: int, min_cf: int) -> Ints:
        if limit < 1:
            raise InputError(f"limit must be 1 or more, not {limit}")
        columns = self.commonest()
        return columns[self.term_cf[columns] >= min_cf]

    def _mi_df(self, pair_df: Ints | int, a: int, b: Ints | int) -> Floats:
        df = self.term_df
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(np.log2(self.matrix.shape[0] / df[a] * (pair_df / df[b])))

    def _listed(self, column: int, others: Ints, pair_df: Ints) -> list[Partner]:
        mi_df = self._mi_df(pair_df, column, others)
        terms = [self.terms[other] for other in others.tolist()]
        return list(map(Partner, terms, mi_df.tolist(), pair_df.tolist(), strict=False))


class _PartnerLists(Mapping[str, list[Partner]]):
    """Makes a term's list when it is asked for: making them all takes longer than the search."""

    def __init__(self, terms: list[str], listed: Callable[[int], list[Partner]]) -> None:
        self._rows, self._listed = {term: row for row, term in enumerate(terms)}, listed

    def __getitem__(self, term: str) -> list[Partner]:
        return self._listed(self._rows[term])

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
