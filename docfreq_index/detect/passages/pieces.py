"""Dividing the shared text of some documents into pieces, each of which goes or stays whole."""

from enum import IntEnum
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Bools, Floats, Ints, Sparse, offsets, owners, ranges
from docfreq_index.counts.layout import LINE, PAGE
from docfreq_index.detect.passages.keys import RUN, Keys, Spans
from docfreq_index.detect.passages.table import Copies

STEP = 1.5  # a passage ends where its neighbour has this many times more copies, or fewer
CONSTANT = 0.9  # of a passage's copies must have a word or a number, or else it is a value
MENU = 60  # tokens: a longer chain of short lines is no form, and has no values

_CHANCE = 4  # two pieces that are apart this many times more often only meet by chance
_LOCK = 0.5  # of the documents with the rarer of two words have the pair, if it is a label
_PAIR_FLOORS = 3  # two words meet by chance far more easily than four


class Shape(IntEnum):
    WHOLE = 0  # a line or a sentence that recurs as it is written
    REWRAPPED = 1  # a sentence that is all of one passage, which elsewhere breaks otherwise
    ROW = 2  # a line whose numbers vary
    FRAGMENT = 3  # what runs find in text that has lost its line breaks
    PAIR = 4  # two words or more there, with different neighbours each time


class Pieces:
    """The text whose passages are in a table.

    Attributes:
        found: For each run, its entry in the table, or -1.
        run_copies: For each token, the most copies of a run that holds it.
        starts, stops, sizes, shape, copies: Of each piece, in order.
        tokens, owner: The tokens of all the pieces, and the piece of each.
        steady: Which tokens one passage joins to the token before.
        free: Which tokens are in no piece.
        pair: For each token, the entry of the commoner locked pair that it is in, or -1.
        ends_a_pair: The second token of each locked pair.
        run: For each of `tokens`, the entry of the commonest run that holds it, or -1.
        entry: For each of `tokens`, the entry whose verdict it follows.
    """

    def __init__(self, keys: Keys, table: Copies) -> None:
        self.keys, self.table = keys, table
        self.found = table.find(keys.runs())
        of_run = table.at(self.found)
        self.run_copies = keys.of_tokens(of_run)
        self._df = table.at(table.find(keys.terms))
        # The most copies of a run that holds both a token and the one before it.
        joining = keys.of_tokens(of_run, 1) * (keys.flags & PAGE == 0)
        higher = np.maximum(self.run_copies, np.roll(self.run_copies, 1))
        self.steady = STEP * joining > higher
        self.pair = self._pairs()

        self.free = np.ones(len(keys), bool)
        self._taken: list[tuple[Ints, ...]] = []
        if keys.has_layout:
            self._take_rows()
            self._take_whole(keys.lines)
            self._take_whole(keys.sentences)
            self._take_rewrapped()
        self._take_stretches(keys.unbroken & (self.run_copies > 0), self.steady, Shape.FRAGMENT)
        self._take_stretches(self.pair >= 0, keys.flags & LINE == 0, Shape.PAIR)
        columns = [np.concatenate(column) for column in zip(*self._taken, strict=True)]
        ascending = np.argsort(columns[0], kind="stable")
        self.starts, self.sizes, self.shape, self.copies, whole = (c[ascending] for c in columns)
        self.stops, self._joining = self.starts + self.sizes, joining[self.starts]
        self.tokens, self.owner = ranges(self.starts, self.sizes), owners(self.sizes)

        first = keys.first_runs(self.tokens)
        best, most = first, self.run_copies[self.tokens]
        for step in reversed(range(RUN)):
            best = np.where(of_run[step:].take(first) == most, first + step, best)
        self.run: Ints = self.found[best]
        self.entry = np.select(
            [(whole >= 0)[self.owner], (self.shape == Shape.PAIR)[self.owner]],
            [whole[self.owner], self.pair[self.tokens]],
            self.run,
        )

    def __len__(self) -> int:
        return len(self.starts)

    def df(self, tokens: Ints) -> Ints:
        """The documents that have the term of each, or 0 if they are under the floor."""
        return self._df.take(self.keys.order[tokens])

    def each(self, function: np.ufunc, of_tokens: Ints | Bools) -> Ints:
        """For each piece, the sum, least or most of a value for each of `tokens`."""
        return np.asarray(function.reduceat(of_tokens, offsets(self.sizes)[:-1], dtype=np.int64))

    def mean(self, of_tokens: Floats | Bools) -> Floats:
        return np.asarray(np.bincount(self.owner, of_tokens, len(self)) / self.sizes)

    def own_text(self) -> Sparse:
        """The counts of what is in no piece. A mixture of these finds topics, not templates."""
        matrix, ones = self.keys.counts.matrix, np.ones(len(self.tokens), np.int32)
        cells = self.keys.document[self.tokens], self.keys.order[self.tokens]
        return matrix - sp.csr_array((ones, cells), matrix.shape)

    @cached_property
    def chain(self) -> Ints:
        """For each piece, the tokens in the whole stretch that shared runs join it to."""
        apart = _CHANCE * self._joining < np.minimum(self.copies, np.roll(self.copies, 1))
        apart |= self.starts != np.roll(self.stops, 1)
        chains = np.cumsum(apart)
        return np.asarray(np.bincount(chains, self.sizes)[chains], np.int32)

    def _pairs(self) -> Ints:
        starts, _, pair_keys = self.keys.pairs
        rarer = np.minimum(self.df(starts), self.df(starts + 1))
        fewest = _PAIR_FLOORS * self.table.floor
        common = np.flatnonzero(rarer >= fewest)
        entries = self.table.find(pair_keys[common])
        copies = self.table.at(entries)
        locked = (copies >= fewest) & (copies >= _LOCK * rarer[common])
        starts, entries, copies = starts[common[locked]], entries[locked], copies[locked]
        self.ends_a_pair = starts + 1
        pair = np.full(len(self.keys), -1, np.int32)
        pair[starts] = entries
        better = copies > self.table.at(pair[starts + 1])
        pair[starts[better] + 1] = entries[better]
        return pair

    def _take_rows(self) -> None:
        """Those whose words recur, unless they mostly do so with the same numbers."""
        rows, lines = self.keys.rows, self.keys.lines
        entry, line = self.table.find(rows.keys), lines.starts.searchsorted(rows.starts)
        exact = self.table.at(self.table.find(lines.keys[line]))
        least = np.minimum.reduceat(self.run_copies, lines.starts)[line]
        copies = np.where(entry >= 0, self.table.at(entry), least)
        self._take(copies >= (2 * exact).clip(1), rows.starts, rows.stops, Shape.ROW, copies, entry)

    def _take_whole(self, units: Spans) -> None:
        entry = self.table.find(units.keys)
        self._take(entry >= 0, units.starts, units.stops, Shape.WHOLE, self.table.at(entry), entry)

    def _take_rewrapped(self) -> None:
        starts, stops, _ = self.keys.sentences
        least = np.minimum.reduceat(self.run_copies, starts)
        breaks = np.add.reduceat(~self.steady, starts, dtype=np.int32) - ~self.steady[starts]
        # A sentence shorter than a run would be covered by its neighbours' runs.
        covered = (least > 0) & (breaks == 0) & (stops - starts >= RUN)
        covered &= ~self.keys.unbroken[starts]
        self._take(covered, starts, stops, Shape.REWRAPPED, least, np.full_like(starts, -1))

    def _take(
        self, wanted: Bools, starts: Ints, stops: Ints, shape: Shape, copies: Ints, entry: Ints
    ) -> None:
        chosen = np.flatnonzero(wanted & self.free[starts])
        starts, sizes = starts[chosen], (stops - starts)[chosen]
        self.free[ranges(starts, sizes)] = False
        shapes = np.full_like(sizes, shape)
        self._taken.append((starts, sizes, shapes, copies[chosen], entry[chosen]))

    def _take_stretches(self, wanted: Bools, joined: Bools, shape: Shape) -> None:
        tokens = np.flatnonzero(wanted & self.free)
        opens = np.flatnonzero(~joined[tokens] | (np.diff(tokens, prepend=-2) > 1))
        sizes = np.diff(opens, append=len(tokens))
        each = self.table.at(self.pair[tokens]) if shape == Shape.PAIR else self.run_copies[tokens]
        copies = np.add.reduceat(each, opens, dtype=np.int64) // sizes
        self.free[tokens] = False
        self._taken.append((tokens[opens], sizes, np.full_like(sizes, shape), copies, -sizes))
