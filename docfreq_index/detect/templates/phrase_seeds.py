"""Seeds from word order: long runs that recur, and short phrases that keep their place."""

from functools import partial

import numpy as np
from scipy.special import bdtrc

from docfreq_index.arrays import Ints, offsets, owners
from docfreq_index.detect.runs import Runs, recurring
from docfreq_index.detect.stream import NEAR, REACH, within
from docfreq_index.detect.templates.remainder import LONG
from docfreq_index.detect.templates.search import Seed
from docfreq_index.detect.templates.text import Text

_IN_PLACE = 0.8  # of a phrase's occurrences
_PLACE_NATS = 12  # enough against chance for the hundred thousand phrases of a large corpus


def run_seeds(text: Text, min_documents: int) -> list[Seed]:
    """Runs of terms that recur although they are nearly LONG. Rare terms in between are skipped."""
    positions = np.flatnonzero(text.stream.terms >= 0)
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
    stream, anchors = text.stream, text.anchors()
    near = within(anchors, NEAR)
    free = text.open & (stream.terms >= 0)
    base = np.uint64(stream.terms.max() + 1)
    pairs = stream.terms[:-1].astype(np.uint64) * base + stream.terms[1:].astype(np.uint64)
    firsts = np.flatnonzero(free[:-2] & free[1:-1] & free[2:])
    phrases = pairs[firsts] * base + stream.terms[firsts + 2].astype(np.uint64)
    found, sizes = recurring(phrases, stream.document[firsts], min_documents)
    firsts, phrase = firsts[found], owners(sizes)

    starts = stream.starts - 1
    by_chance = np.add.reduceat(near & free, starts) / np.add.reduceat(free, starts).clip(1)
    chance = np.bincount(phrase, by_chance[stream.document[firsts]]) / sizes
    in_place = near[firsts] | near[firsts + 2]
    placed = np.bincount(phrase[in_place], minlength=len(sizes))
    # On a site, what the navigation says also stands in tables of contents.
    on_site = np.bincount(phrase, anchors[starts][stream.document[firsts]]) == sizes
    chosen = placed >= np.maximum(np.where(on_site, 0.5, _IN_PLACE) * sizes, min_documents)
    chosen &= chance <= 0.5
    chosen &= bdtrc(placed - 1, sizes, chance) <= np.exp(-_PLACE_NATS)

    # A dateline's town and month also keep their place, but each comes with many of the other.
    placed_pairs = np.sort(pairs[free[:-1] & (near[:-1] | near[1:])])
    for start in (0, 1):
        pair = pairs[firsts[offsets(sizes)[:-1]] + start]
        times = placed_pairs.searchsorted(pair, "right") - placed_pairs.searchsorted(pair)
        chosen &= placed >= 0.7 * times
    firsts = firsts[chosen[phrase] & in_place]
    return _seeds(text, firsts, firsts + 2, placed[chosen], 8, placed=True)


def mirror_seeds(text: Text, min_documents: int) -> list[Seed]:
    """Terms that stand by the frame exactly twice, as what a header and a footer both say does."""
    stream = text.stream
    by_frame = within(text.frame & (text.owner >= 0), REACH)
    positions = np.flatnonzero(by_frame & text.open & (stream.terms >= 0))
    cells = stream.terms[positions] * np.int64(len(stream.lengths)) + stream.document[positions]
    _, firsts, times = np.unique(cells, return_index=True, return_counts=True)
    positions = positions[firsts]
    terms = stream.terms[positions]
    twice = np.bincount(terms, times == 2).astype(int)
    chosen = (twice >= min_documents) & (twice >= _IN_PLACE * np.bincount(terms))
    positions = positions[chosen[terms] & (times == 2)]
    return _seeds(text, positions, positions, twice[chosen], 4, placed=True)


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
