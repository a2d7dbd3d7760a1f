"""Where to look for a template: sets of documents that some cheap evidence points to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from docfreq_index.arrays import Floats, Ints, offsets, owners
from docfreq_index.compiled import cores, in_threads, kernel
from docfreq_index.detect.runs import Runs, recurring
from docfreq_index.detect.stream import NEAR, REACH, within
from docfreq_index.detect.templates.remainder import LONG, WIDE, Remainder
from docfreq_index.detect.templates.text import Text

_GLANCE = 24  # documents of a term in which to look for its partners
_COMMON = 200  # terms to try in pairs
_IN_PLACE = 0.8  # of a phrase's occurrences
_PLACE_NATS = 12  # enough against chance for the hundred thousand phrases of a large corpus


@dataclass(frozen=True)
class Seed:
    """Evidence that some documents share a template.

    Attributes:
        weight: Roughly how much text is at stake. Heavy seeds go first, so the general wording is
            out of the way when its optional parts are looked for.
        documents: Those in which earlier parts have not yet explained the evidence.
        placed: Whether the evidence is that a short phrase keeps to one place.
    """

    weight: float
    documents: Callable[[], Ints]
    placed: bool = False
    flagged: bool = False


def term_seeds(remainder: Remainder, most_bits: float = LONG) -> list[Seed]:
    """Terms that the tests flag, or that come locked together with enough others."""
    matrix = remainder.matrix()
    postings = matrix.tocsc()
    df = np.diff(postings.indptr)
    terms = np.flatnonzero(df >= remainder.min_documents)
    bits = np.log2(remainder.lengths.sum() / np.maximum(remainder.cf, 1))
    arrays = (matrix.indptr, matrix.indices, matrix.data, postings.indptr, postings.indices)
    steady = partial(_steady_bits, *(array.astype(np.int32, copy=False) for array in arrays), bits)
    locked = np.concatenate(in_threads(steady, np.array_split(terms, 4 * cores())))
    needed = np.where(df[terms] >= WIDE * len(remainder), LONG / 4, LONG * 2 / 3)
    chosen = (locked >= needed) | remainder.suspect[terms]
    return [
        Seed(
            df[term] * min(max(12, weight), most_bits),
            partial(remainder.holders, term),
            flagged=remainder.suspect[term],
        )
        for term, weight in zip(terms[chosen], locked[chosen].round(), strict=True)
    ]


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
def _steady_bits(
    starts: Ints, terms: Ints, counts: Ints, bounds: Ints, holders: Ints, bits: Floats, seeds: Ints
) -> Floats:
    """For each seed, the bits of the terms whose counts hardly vary over its documents.

    A natural word's variance is at least its mean, and a template's is near zero.
    """
    sums = np.zeros((len(bits), 3), np.int64)
    met = np.empty(len(bits) + 1, np.int32)
    result = np.zeros(len(seeds))
    for number, seed in enumerate(seeds):
        n = min(bounds[seed + 1] - bounds[seed], _GLANCE)
        n_met = 0
        for document in holders[bounds[seed] : bounds[seed] + n]:
            for entry in range(starts[document], starts[document + 1]):
                term, count = terms[entry], np.int64(counts[entry])
                met[n_met] = term
                n_met += sums[term, 0] == 0
                sums[term, 0] += 1
                sums[term, 1] += count
                sums[term, 2] += count * count
        for term in met[:n_met]:
            df, cf, squares = sums[term, 0], sums[term, 1], sums[term, 2]
            if 10 * df >= 7 * n and squares / cf - cf / n <= 0.4:
                result[number] += bits[term]
            sums[term, 0] = sums[term, 1] = sums[term, 2] = 0
    return result


def run_seeds(text: Text, min_documents: int) -> list[Seed]:
    """Runs of terms that recur although they are nearly LONG. Rare terms in between are skipped."""
    positions = text.open_positions()
    documents = text.stream.document[positions]
    bits = np.cumsum(text.surprise[positions], dtype=np.float64)
    lasts = bits.searchsorted(bits + 0.7 * LONG)
    firsts = np.flatnonzero(documents == np.append(documents, -1)[lasts])
    lasts = lasts[firsts]
    hashes = Runs(text.stream.terms[positions]).hashes(firsts, lasts + 1)
    runs, sizes = recurring(hashes, documents[firsts], min_documents)
    return _seeds(text, positions[firsts[runs]], positions[lasts[runs]], sizes, LONG, placed=False)


def place_seeds(text: Text, min_documents: int) -> list[Seed]:
    """Phrases of three terms that keep close to a document's edge or to its frame."""
    stream, positions = text.stream, text.open_positions()
    near = within(text.frame, NEAR)
    firsts = positions[:-2][positions[2:] - positions[:-2] == 2]
    runs = Runs(stream.terms)
    found, sizes = recurring(
        runs.hashes(firsts, firsts + 3), stream.document[firsts], min_documents
    )
    firsts, phrase = firsts[found], owners(sizes)

    documents = stream.document[positions]
    by_chance = np.bincount(documents, near[positions]) / np.maximum(np.bincount(documents), 1)
    chance = np.bincount(phrase, by_chance[stream.document[firsts]]) / sizes
    placed = np.bincount(phrase, near[firsts] | near[firsts + 2])
    chosen = (placed >= _IN_PLACE * sizes) & (
        chance <= np.exp(-_PLACE_NATS / (placed + 1e-9)).clip(max=0.5)
    )

    # A dateline's town and month also keep their place, but each comes with many of the other.
    starts = positions[near[positions] | near[positions + 1]]
    pairs = np.sort(runs.hashes(starts, starts + 2))
    for start in (0, 1):
        example = firsts[offsets(sizes)[:-1]] + start
        pair = runs.hashes(example, example + 2)
        chosen &= placed >= 0.7 * (pairs.searchsorted(pair, "right") - pairs.searchsorted(pair))
    firsts = firsts[chosen[phrase]]
    return _seeds(text, firsts, firsts + 2, sizes[chosen], 8, placed=True)


def mirror_seeds(text: Text, min_documents: int) -> list[Seed]:
    """Terms that stand by the frame exactly twice, as what is in both a header and a footer does."""
    stream = text.stream
    by_frame = within(text.frame & (text.owner >= 0), REACH)
    positions = np.flatnonzero(by_frame & text.open & (stream.terms >= 0))
    terms, documents = stream.terms[positions], stream.document[positions]
    cells, firsts, times = np.unique(
        terms * np.int64(len(stream.lengths)) + documents, return_index=True, return_counts=True
    )
    terms = terms[firsts]
    twice = np.bincount(terms, times == 2).astype(int)
    chosen = (twice >= min_documents) & (twice >= _IN_PLACE * np.bincount(terms))
    firsts = positions[firsts[chosen[terms] & (times == 2)]]
    return _seeds(text, firsts, firsts, twice[chosen], 4, placed=True)


def _seeds(
    text: Text, firsts: Ints, lasts: Ints, sizes: Ints, bits: float, *, placed: bool
) -> list[Seed]:
    """One seed for each different set of documents among some groups of stretches."""
    bounds = offsets(sizes)
    documents = text.stream.document[firsts]
    _, distinct = np.unique(Runs(documents).hashes(bounds[:-1], bounds[1:]), return_index=True)

    def holders(group: int) -> Ints:
        own = slice(bounds[group], bounds[group + 1])
        return np.unique(documents[own][text.open[firsts[own]] & text.open[lasts[own]]])

    return [Seed(sizes[group] * bits, partial(holders, group), placed) for group in distinct]
