"""BM25 with template occurrences taken out, on arrays: for the searcher and for experiments."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from docfreq_index.arrays import Bools, Floats, Ints, Sparse, owners, ranges
from docfreq_index.counts import Counts
from docfreq_index.errors import InputError

Mode = Literal["keep", "demote", "hide"]

# What template text is still worth. It is above zero so that its hits are kept, and in order.
FLOOR = 1e-6
# A shorter query was typed, not pasted, and every word of it is meant.
_LONG_QUERY = 8


@dataclass(frozen=True)
class BM25:
    """Whoosh's BM25 for one field of a corpus, whose `mean_length` leaves out template text."""

    n_documents: int
    mean_length: float
    b: float = 0.75
    k1: float = 1.2

    def scores(
        self, tf: NDArray[Any], real_share: Floats, lengths: Ints, real_df: int | Ints
    ) -> Floats:
        """The score of each posting: idf · tf · (k1 + 1) / (tf + k1 · (1 − b + b · length / mean)).

        `real_share` is the part of each `tf` that is not template. A posting with none scores
        `FLOOR` in place of its idf, which for a word with hardly a real use is the highest of all.
        """
        real = real_share > 0
        tf = np.where(real, tf * real_share, tf)
        idf = np.where(real, np.log(self.n_documents / (real_df + 1)) + 1, FLOOR)
        norm = self.k1 * (1 - self.b + self.b * lengths / (self.mean_length or 1))
        return np.asarray(idf * (tf * (self.k1 + 1) / (tf + norm)))


def check_mode(templates: str) -> None:
    if templates not in get_args(Mode):
        raise InputError(f"templates must be keep, demote or hide, not {templates!r}")


def demoted(scores: Floats, real: Bools) -> Floats:
    """The scores, with each hit that is not real below all that are, and in the same order."""
    if real.all() or not real.any():
        return scores
    lowest, highest = scores[real].min(), scores[~real].max()
    if highest < lowest:
        return scores
    sunk = scores * (lowest / highest / 2) if lowest > 0 else scores - (highest - lowest + 1)
    return np.where(real, scores, sunk)


def pasted_terms(query: Sequence[str], mask: Callable[[Sequence[str]], Bools]) -> set[str]:
    """The terms that a long query holds only inside a known template, which `mask` marks."""
    if len(query) < _LONG_QUERY:
        return set()
    meant = {term for term, cut in zip(query, mask(query), strict=True) if not cut}
    return set(query) - meant


class Ranker:
    """Scores the documents of a `Counts` for a bag of words, as the Whoosh searcher does.

    The one difference is that Whoosh rounds document lengths.

    Args:
        template: The counts of template occurrences, with the shape of `counts.matrix`, as in
            `Match.matrix`. With none, this is plain BM25.
    """

    def __init__(
        self, counts: Counts, template: Sparse | None = None, *, b: float = 0.75, k1: float = 1.2
    ) -> None:
        self._columns = counts.columns
        postings = counts.matrix.tocsc()
        df = np.diff(postings.indptr)
        rows, columns = postings.indices, owners(df)
        real = postings.data
        if template is not None and template.nnz:
            real = real - template.tocsr()[rows, columns]
        lengths = np.bincount(rows, real, len(counts)).astype(np.int64)
        real_df = np.bincount(columns[real > 0], minlength=len(df))
        bm25 = BM25(len(counts), lengths.sum() / max(len(counts), 1), b, k1)
        self._starts, self._df, self._rows, self._real = postings.indptr, df, rows, real > 0
        self._scores = bm25.scores(
            postings.data, real / postings.data, lengths[rows], real_df[columns]
        )

    def hits(
        self, query: Sequence[str], pasted: Collection[str] = ()
    ) -> tuple[Ints, Floats, Bools]:
        """The matching rows, ascending, their scores before demotion, and which are real."""
        terms = [term for term in dict.fromkeys(query) if term in self._columns]
        columns = np.array([self._columns[term] for term in terms], np.int64)
        boosts = np.repeat([FLOOR if term in pasted else 1.0 for term in terms], self._df[columns])
        postings = ranges(self._starts[columns], self._df[columns])
        holders = self._rows[postings]
        rows = np.flatnonzero(np.bincount(holders))
        scores = np.bincount(holders, self._scores[postings] * boosts)[rows].astype(float)
        return rows, scores, np.bincount(holders, self._real[postings])[rows] > 0
