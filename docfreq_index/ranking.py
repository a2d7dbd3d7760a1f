"""BM25 on weighted occurrences, on arrays: for the searcher and for experiments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from docfreq_index.analysis.weights import FLOOR, Weights
from docfreq_index.arrays import Bools, Floats, Ints, Sparse, offsets, ranges
from docfreq_index.counts import Counts
from docfreq_index.errors import InputError
from docfreq_index.parallel import map_in_threads
from docfreq_index.text import Tokens

Mode = Literal["keep", "demote", "hide"]
type Weigh = Callable[[Counts], Weights]

LONG_QUERY = 8  # terms: a shorter query was typed, not pasted, and every word of it is meant
SHORTEST_WORDING = 4  # terms: fewer are a name or a menu entry, not a search for a passage


class Kind(Enum):
    """What a query is, which decides how shared text is discounted for it."""

    SHORT = auto()
    LONG = auto()
    WORDING = auto()  # mostly one shared passage, such as an error message: a search for it


@dataclass(frozen=True)
class Intent:
    """A query's kind, and the boost of each term that it holds only inside shared text."""

    kind: Kind = Kind.SHORT
    boosts: dict[str, float] = field(default_factory=dict)


def intents(queries: Sequence[Sequence[str]], weigh: Weigh) -> list[Intent]:
    """Read some queries, each given as its terms in order."""
    counts = Counts.from_tokens(Tokens.of(queries))
    weights, ends = weigh(counts), offsets(counts.lengths)[1:-1]
    assert weights.tokens is not None
    assert weights.shared is not None
    pieces = np.split(weights.tokens, ends), np.split(weights.shared, ends)
    return list(map(_intent, queries, *pieces, strict=False))


def _intent(terms: Sequence[str], weights: Floats, shared: Bools) -> Intent:
    passage = np.diff(np.flatnonzero(~shared), prepend=-1, append=len(terms)).max() - 1
    if passage >= SHORTEST_WORDING and len(terms) - passage < min(passage, LONG_QUERY):
        return Intent(Kind.WORDING)
    if len(terms) < LONG_QUERY:
        return Intent(Kind.SHORT)
    # The documents' side discounts the same passage, so the query's side does only half as much.
    best = dict(sorted(zip(terms, np.sqrt(weights.clip(FLOOR)).tolist(), strict=True)))
    return Intent(Kind.LONG, {term: boost for term, boost in best.items() if boost < 1})


class Discounted(NamedTuple):
    """For some postings: the count, what shared text takes off it, and whether any use is real."""

    counts: NDArray[Any]
    discounts: Floats
    real: Bools

    def shares(self, most: float | Floats = np.inf) -> Floats:
        """The part of each count that is left, if no more than `most` is taken off."""
        return np.asarray(np.maximum(1 - np.minimum(self.discounts, most) / self.counts, FLOOR))


class TermStatistics(NamedTuple):
    """Of one term over the corpus, or of each posting's term."""

    df: int | Ints
    real_df: int | Ints
    usual_discount: float | Floats


def usual_discount(total: float | Floats, reach: float | Floats) -> Floats:
    """From the sum of a term's discounts, and their sum when each is capped at 1."""
    return np.asarray(total / np.maximum(reach, FLOOR))


@dataclass(frozen=True)
class BM25:
    """Whoosh's BM25 for one field of a corpus, with weighted counts and lengths.

    A long query takes each document's whole discount off both, and keeps Whoosh's df. A short one
    looks for the page that is about a few words, and two things would mislead it:

    - A page's own heading is often an entry of the menu too. So a count loses no more than shared
      text usually adds to that term, and the page keeps its one occurrence more.
    - Without the menu, lengths differ far more, which acts like a higher `b`. So every length gets
      the mean discount back.

    Neither applies to a hard cut, which is not `graded`. A search for a passage's wording discounts
    nothing, and a word scores double in the documents where it stands in shared text.
    """

    n_documents: int
    mean_length: float
    mean_discount: float
    graded: bool
    kind: Kind
    b: float = 0.75
    k1: float = 1.2

    def scores(
        self, tf: NDArray[Any], postings: Discounted, lengths: NDArray[Any], term: TermStatistics
    ) -> Floats:
        """idf · tf · (k1 + 1) / (tf + k1 · (1 − b + b · length / mean)) for each posting."""
        padding = self.mean_discount if self.graded and self.kind is not Kind.LONG else 0
        df = term.df
        boost: float | Floats = 1
        if self.kind is Kind.WORDING:
            boost = np.where(postings.discounts > 0, 2.0, 1.0)
        elif self.graded and self.kind is Kind.LONG:
            tf = tf * postings.shares()
        else:
            most = term.usual_discount if self.graded else np.inf
            tf = tf * postings.shares(most)
            # A menu's word is common as a word of the menu, and rare as a page's own or an extra.
            df = np.where(postings.real | (postings.counts > most + 0.5), term.real_df, df)
        idf = np.log(self.n_documents / (df + 1)) + 1
        relative = (lengths + padding) / (self.mean_length + padding or 1)
        norm = self.k1 * (1 - self.b + self.b * relative)
        return np.asarray(boost * idf * (tf * (self.k1 + 1) / (tf + norm)))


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


class Ranker:
    """Scores the documents of a `Counts` for a bag of words, as the Whoosh searcher does.

    The one difference is that Whoosh rounds document lengths. With no `weigh`, this is plain BM25.
    It holds the postings of the given `terms` alone, and other words find nothing.

    Attributes:
        real_df: For each term of the counts, the documents with an occurrence that is not template.
    """

    def __init__(self, counts: Counts, terms: Iterable[str], weigh: Weigh | None = None) -> None:
        known = sorted({counts.columns[term] for term in terms if term in counts.columns})
        self._columns = {counts.terms[column]: number for number, column in enumerate(known)}
        self.real_df: Ints = np.zeros(len(counts.terms), np.int64)
        blocks, discounted = [], []
        for batch, weights in map_in_threads(partial(_weighed, weigh), counts.batches()):
            real = batch.matrix > weights.template
            self.real_df += real.sum(axis=0)
            discounted.append(weights.discounts.sum(axis=1))
            held = batch.matrix[:, known]
            others = (_beside(held, each[:, known]) for each in (weights.discounts, real))
            blocks.append((held, *others))
        self._postings, discounts, real = (
            sp.vstack(each).tocsc() for each in zip(*blocks, strict=True)
        )
        self._discounted = Discounted(self._postings.data, discounts.data, real.data > 0)
        self._statistics = TermStatistics(
            np.diff(self._postings.indptr),
            self.real_df[known],
            usual_discount(discounts.sum(axis=0), discounts.minimum(1).sum(axis=0)),
        )
        self._lengths = counts.lengths - np.concatenate(discounted)
        means = self._lengths.mean(), (counts.lengths - self._lengths).mean()
        self._bm25 = partial(BM25, len(counts), *means, weights.graded)

    def hits(
        self, query: Sequence[str], intent: Intent, b: float = 0.75, k1: float = 1.2
    ) -> tuple[Ints, Floats, Bools]:
        """The matching rows, ascending, their scores before demotion, and which are real."""
        terms = [term for term in dict.fromkeys(query) if term in self._columns]
        columns = np.array([self._columns[term] for term in terms], np.int64)
        of_terms = [np.take(each, columns) for each in self._statistics]
        df = of_terms[0]
        at = ranges(self._postings.indptr[columns], df)
        holders = self._postings.indices[at]
        postings = Discounted._make(each[at] for each in self._discounted)
        scores = self._bm25(intent.kind, b, k1).scores(
            postings.counts,
            postings,
            self._lengths[holders],
            TermStatistics._make(np.repeat(each, df) for each in of_terms),
        )
        scores *= np.repeat([intent.boosts.get(term, 1.0) for term in terms], df)
        rows = np.flatnonzero(np.bincount(holders))
        real = (np.bincount(holders, postings.real)[rows] > 0) | (intent.kind is Kind.WORDING)
        return rows, np.bincount(holders, scores)[rows].astype(float), real


def _weighed(weigh: Weigh | None, counts: Counts) -> tuple[Counts, Weights]:
    return counts, weigh(counts) if weigh else Weights.even(counts)


def _beside(held: Sparse, values: Sparse) -> Sparse:
    """Values for some entries of `held`, with a stored zero for each of its others."""
    both = (held + values).sorted_indices()
    both.data = (both.data - held.data).astype(np.float32)
    return both
