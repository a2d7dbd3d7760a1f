"""Seeds from counts alone: terms that the tests flag, or that are locked together with others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from docfreq_index.arrays import Floats, Ints
from docfreq_index.compiled import kernel
from docfreq_index.detect.bags.remainder import LONG, WIDE, Remainder
from docfreq_index.parallel import cores, map_in_threads

_GLANCE = 24  # documents of a term in which to look for its partners
_COMMON = 200  # terms to try in pairs


@dataclass(frozen=True)
class Seed:
    """Cheap evidence that some documents share a template.

    Attributes:
        weight: Roughly how much text is at stake. Heavy seeds go first, so the general wording is
            out of the way when its optional parts are looked for.
        documents: Gives those in which earlier parts have not yet explained the evidence.
    """

    weight: float
    documents: Callable[[], Ints]


def term_seed(remainder: Remainder, term: int, bits: float = 12) -> Seed:
    return Seed(remainder.df[term] * bits, partial(remainder.holders, term))


def locked_terms(remainder: Remainder) -> dict[int, float]:
    """The flagged terms and those with enough steady partners, each with their bits of surprise."""
    matrix = remainder.matrix()
    postings = matrix.tocsc()
    df = np.diff(postings.indptr)
    terms = np.flatnonzero(df >= remainder.min_documents)
    rates = np.maximum(remainder.cf, 1) / (remainder.lengths.sum() + 1)
    arrays = (matrix.indptr, matrix.indices, matrix.data, postings.indptr, postings.indices)
    narrow = tuple(each.astype(np.int32, copy=False) for each in (*arrays, remainder.lengths))
    steady = partial(_steady_bits, narrow, rates)
    locked = np.concatenate(list(map_in_threads(steady, np.array_split(terms, 4 * cores()))))
    spreads = [df[terms] >= WIDE * len(remainder), df[terms] >= remainder.many]
    needed = np.select(spreads, [LONG / 4, LONG / 3], LONG * 2 / 3)
    chosen = (locked >= needed) | remainder.suspect[terms]
    return dict(zip(terms[chosen].tolist(), locked[chosen].round().tolist(), strict=True))


def pair_seeds(remainder: Remainder) -> list[Seed]:
    """Each common term with its strongest partner: alone, most of its documents are innocent."""
    present = remainder.matrix() > 0
    df = present.sum(axis=0)
    common = np.argsort(-df, kind="stable")[: min(_COMMON, np.sum(df >= 0.05 * len(remainder)))]
    present = present[:, common].astype(np.float32).toarray()
    expected = np.outer(df[common], df[common]) / len(remainder)
    excess = (present.T @ present - expected) / np.sqrt(expected) * ~np.eye(len(common), dtype=bool)

    def holders(first: int, second: int) -> Ints:
        return np.intersect1d(remainder.holders(first), remainder.holders(second))

    return [
        Seed(0, partial(holders, term, common[row.argmax()]))
        for term, row in zip(common, excess, strict=True)
        if row.max() >= 4
    ]


@kernel
def _steady_bits(corpus: tuple[Ints, ...], rates: Floats, seeds: Ints) -> Floats:
    """For each seed, the bits of the terms whose counts hardly vary over its documents.

    A natural word's variance is at least its mean, and a template's is near zero. A partner that
    chance would bring, among so many terms, does not count.
    """
    starts, terms, counts, bounds, holders, lengths = corpus  # the matrix by rows and by columns
    sums = np.zeros((len(rates), 3), np.int64)
    met = np.empty(len(rates) + 1, np.int32)
    result = np.zeros(len(seeds))
    for number, seed in enumerate(seeds):
        own_df = bounds[seed + 1] - bounds[seed]
        n, n_met, tokens = min(own_df, _GLANCE), 0, 0
        for document in holders[bounds[seed] : bounds[seed] + n]:
            tokens += lengths[document]
            for entry in range(starts[document], starts[document + 1]):
                term, count = terms[entry], np.int64(counts[entry])
                met[n_met] = term
                n_met += sums[term, 0] == 0
                sums[term, 0] += 1
                sums[term, 1] += count
                sums[term, 2] += count * count
        for term in met[:n_met]:
            df, cf, squares = sums[term, 0], sums[term, 1], sums[term, 2]
            steady = 10 * df >= 7 * n and squares / cf - cf / n <= 0.4
            if steady and n_met * (1 - np.exp(-rates[term] * tokens / n)) ** df < 1:
                result[number] -= np.log2(rates[term])
            sums[term, 0] = sums[term, 1] = sums[term, 2] = 0
    return result
