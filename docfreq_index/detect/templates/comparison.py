"""Some documents side by side: the links that most of them have, and the pieces that those form."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.special import bdtrc

from docfreq_index.arrays import Bools, Floats, Ints, offsets
from docfreq_index.detect.part import ALONE, EDGE
from docfreq_index.detect.runs import grouped
from docfreq_index.detect.stream import Hits, link_ends
from docfreq_index.detect.templates.floors import floors
from docfreq_index.detect.templates.remainder import Remainder
from docfreq_index.detect.templates.text import Text

MOST = 0.6  # of the documents: wording that is rarer than this is left to a search of its own
USUALLY = 0.75

_SAMPLE = (32, 128)  # the fewest and the most documents to compare


def comparisons(text: Text, remainder: Remainder, documents: Ints) -> Iterator[Comparison]:
    """A sample of a seed's documents, and then the same without any that are unlike the rest."""
    sample = documents[: np.clip(len(documents) // 3, *_SAMPLE)]
    comparison = Comparison(text, remainder, sample, len(documents))
    yield comparison
    if comparison.steady.sum() >= 4:
        alike = (comparison.counts[:, comparison.steady] > 0).mean(axis=1) >= 2 / 3
        if remainder.min_documents <= alike.sum() <= 0.95 * len(sample):
            yield Comparison(text, remainder, sample[alike], alike.mean() * len(documents))


def _beyond_chance(n_documents: int, length: float) -> float:
    """In how many documents of this length a link must have the same count, to be steady.

    A natural link has any one count in at most 1/e of them, and the longer they are, the more
    links have a try: about one for every ten tokens.
    """
    by_chance = length / 10 * bdtrc(np.arange(-1, n_documents), n_documents, 1 / np.e)
    return max(MOST * n_documents, int(np.sum(by_chance > 0.3)))


class Comparison:
    """The links, and the terms ALONE, that stand in most of some documents.

    Attributes:
        ends: Each link's two terms.
        counts, df: Documents × links, and the documents that have each link.
        floor: Each link's guaranteed count, or 0.
        steady: Which links stand exactly once, or exactly twice, more often than chance allows.
        usual: Each link's count in a typical document.
        sure: Which links are in nearly all the documents, beyond what their lengths explain.
        links: Which are steady or sure, and not terms ALONE.
        share: The part of the corpus of which these documents are a sample.
        are_many: Whether that part is `Remainder.many` documents.
        concentration: For a term ALONE, the part of all its occurrences that is in such documents.
        suspect, repeating: Which are terms ALONE that any test flags, or the repeats test.
        familiar: Which have only terms that earlier parts have mostly claimed.
    """

    def __init__(self, whole: Text, remainder: Remainder, sample: Ints, n_documents: float) -> None:
        text, _ = whole.select(sample)
        self.text, self.stream, self.n = text, text.stream, len(sample)
        self.share, self.are_many = n_documents / len(remainder), n_documents >= remainder.many
        wanted = np.zeros(len(remainder.terms) - ALONE, bool)
        wanted[remainder.common(sample, MOST)] = wanted[EDGE] = True
        wanted[self.stream.terms[text.owner >= 0]] = True
        seen = self.stream.links(wanted)
        usable = text.open | (text.owner >= 0) | text.frame
        first, second = seen.first, seen.second
        seen = seen[(text.open[first] & usable[second]) | (usable[first] & text.open[second])]

        ends = link_ends(seen.link) - ALONE
        ascending, sizes = grouped(ends[:, 0] * len(wanted) + ends[:, 1])
        frequent = sizes >= MOST * self.n
        seen, sizes = seen[ascending[np.repeat(frequent, sizes)]], sizes[frequent]
        self.ends = link_ends(seen.link[offsets(sizes)[:-1]])
        self.alone = self.ends[:, 1] == ALONE
        self.hits = Hits(np.repeat(np.arange(len(sizes)), sizes), seen.first, seen.second)

        self.counts = self.table(self.hits)
        self.df = np.count_nonzero(self.counts, axis=0)
        self.lengths = np.bincount(self.stream.document[text.open], minlength=self.n)
        self.floor = floors(self.counts, self.lengths)
        enough = _beyond_chance(self.n, self.lengths.mean())
        once, self.twice = ((self.counts == count).sum(axis=0) >= enough for count in (1, 2))
        self.steady: Bools = once | self.twice
        self.usual: Ints = np.where(self.steady, 1 + self.twice, np.maximum(self.floor, 1))
        self.sure: Bools = self.floor > 0
        self.links: Bools = (self.sure | self.steady) & ~self.alone

        term = self.ends[:, 0].clip(0)
        occurrences = self.counts.mean(axis=0) * n_documents
        self.concentration = self.alone * occurrences / remainder.cf[term].clip(1)
        self.suspect = self.alone & remainder.suspect[term]
        self.repeating = self.alone & remainder.repeating[term]
        terms = np.where(self.ends >= 0, self.ends, term[:, None])
        self.familiar = (2 * remainder.cf[terms] < remainder.whole_cf[terms]).all(axis=1)

    def at(self, links: Bools) -> Bools:
        """The positions at which some links stand."""
        return self.of(links).cover(self.stream)

    def touching(self, links: Bools) -> Bools:
        """The links that have a term of one of these."""
        terms = self.ends[links]
        return np.asarray(np.isin(self.ends, terms[terms >= 0]).any(axis=1))

    def of(self, links: Bools) -> Hits:
        return self.hits[links[self.hits.link]]

    def hits_at(self, marked: Bools) -> Hits:
        return self.hits[marked[self.hits.first]]

    def cells(self, hits: Hits) -> Ints:
        return self.stream.document[hits.first] * np.int64(len(self.ends)) + hits.link

    def table(self, hits: Hits) -> Ints:
        """How many of some hits each document has of each link."""
        shape = (self.n, len(self.ends))
        return np.bincount(self.cells(hits), minlength=shape[0] * shape[1]).reshape(shape)

    def spread(self, hits: Hits) -> Floats:
        """The part of the documents in which each link has one of some hits."""
        return np.asarray(np.count_nonzero(self.table(hits), axis=0) / self.n)


class Pieces:
    """The chains that some of a comparison's links form, with their open tokens."""

    def __init__(self, comparison: Comparison, links: Bools) -> None:
        self._comparison = comparison
        self.hits = comparison.of(links)
        self._cells = comparison.cells(self.hits)
        self.chains = self.hits.chains(comparison.stream)
        self.n = int(self.chains.max(initial=-1)) + 1
        piece = np.full(len(comparison.stream.terms), -1)
        piece[self.hits.first] = piece[self.hits.second] = self.chains
        self.positions = np.flatnonzero((piece >= 0) & comparison.text.open)
        self.piece = piece[self.positions]

    def tokens(self, marked: Bools) -> Ints:
        """How many tokens each piece has at marked positions."""
        return np.bincount(self.piece[marked[self.positions]], minlength=self.n)

    def any(self, marked: Bools) -> Bools:
        return self.tokens(marked) > 0

    def with_hit(self, chosen: Bools) -> Bools:
        """Which pieces have one of the chosen among their hits."""
        return np.bincount(self.chains[chosen], minlength=self.n) > 0

    def usually(self, pieces: Bools, share: float = USUALLY) -> Bools:
        """The links that stand in one of some pieces, in most documents that have them."""
        if not pieces.any():
            return np.zeros(len(self._comparison.ends), bool)
        cells = np.zeros(self._comparison.counts.shape, bool)
        cells.ravel()[self._cells[pieces[self.chains]]] = True
        return np.asarray(cells.sum(axis=0) >= share * self._comparison.df)

    @cached_property
    def words(self) -> tuple[Ints, Ints, Ints]:
        """Each different term of each piece: its first position, its piece, and its count."""
        terms = self._comparison.stream.terms[self.positions]
        keys = self.piece * (int(terms.max(initial=0)) + 1) + terms
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        return self.positions[firsts], self.piece[firsts], counts

    @cached_property
    def n_terms(self) -> Ints:
        return np.bincount(self.words[1], minlength=self.n)

    @cached_property
    def bits(self) -> Floats:
        """The surprise of each piece, to which a term that it repeats adds nothing."""
        positions, piece, _ = self.words
        return np.bincount(piece, self._comparison.text.surprise[positions], self.n).astype(float)

    @cached_property
    def solid(self) -> Bools:
        """Which pieces have three tokens in a row."""
        in_a_row = (self.positions[2:] - self.positions[:-2] == 2) & (
            self.piece[2:] == self.piece[:-2]
        )
        return np.bincount(self.piece[2:][in_a_row], minlength=self.n) > 0

    def gathered(self) -> Bools:
        """The links that a document usually has all in one piece."""
        comparison = self._comparison
        _, distinct = np.unique(self._cells * self.n + self.chains, return_index=True)
        return np.asarray((comparison.table(self.hits[distinct]) == 1).mean(axis=0) >= USUALLY)

    def sizes(self, copies: Ints) -> Ints:
        """How many hits each link's piece has, at the least, in three documents of four.

        `copies` says how often the template has each link.
        """
        comparison = self._comparison
        size = np.bincount(self.chains)[self.chains]
        descending = size[np.lexsort((-size, self._cells))]
        counts = comparison.table(self.hits)
        # Natural uses form the smallest pieces, so the template's own are the first few.
        own = offsets(counts.ravel())[:-1].reshape(counts.shape) + copies - 1
        has = counts >= copies
        sizes = np.where(has, descending[np.minimum(own, len(size) - 1)], len(size))
        return np.asarray(np.sort(sizes, axis=0)[has.sum(axis=0) // 4, np.arange(counts.shape[1])])
