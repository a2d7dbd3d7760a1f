"""How each shared passage stands in its page. Every measurement is between 0 and 1."""

import numpy as np
from numpy.typing import ArrayLike

from docfreq_index.arrays import Bools, Floats, Ints, offsets
from docfreq_index.counts.layout import CAPITAL, LABEL, LINE, PAGE, PROSE, SENTENCE
from docfreq_index.detect.passages.pieces import STEP, Pieces, Shape

# The scales, in tokens. The weights in `judge` are fitted to them.
_PHRASE = 3  # a name or a stock phrase
_LINE = 10
_SENTENCE = 20  # what a document must have of its own, to be more than a variant of others
_NEARBY = 30
_PARAGRAPH = 50
_MENU = 200  # a block is no more like a menu for being longer


def measure(pieces: Pieces, once_each: Floats, repeats: Floats) -> dict[str, Floats]:
    """For each piece, given the share of each term's occurrences that those two tests point to.

    Neighbours with like copies are one block, and are measured together.
    """
    keys, blocks, mean = pieces.keys, _Blocks(pieces), pieces.mean
    flags, columns = keys.flags[pieces.tokens], keys.order[pieces.tokens]
    sentences = keys.bounds(SENTENCE)
    opens, closes = (np.isin(at, sentences, kind="table") for at in (blocks.start, blocks.stop))
    stopped = mean(flags & PROSE > 0)
    prose = stopped * closes
    length = _logarithm(blocks.size)
    before, after = _own_tokens(pieces, blocks)
    depth = np.minimum(before, after)
    meagre = (1.25 - (before + after) / _SENTENCE).clip(0, 1)
    rivals, reworded = _variants(pieces)
    first, following = keys.flags[blocks.start], np.append(keys.flags, PAGE)[blocks.stop]
    # Whole numbers, so that their sums do not depend on what else is in the batch.
    breadth = np.rint(_LINE * np.log1p(pieces.copies / pieces.table.floor)).clip(1)
    of_blocks = {
        "unbroken": keys.unbroken[pieces.starts],
        "plain": keys.unbroken[pieces.starts] & ~blocks.page_has(CAPITAL | PROSE),
        "once-each": mean(once_each[columns]),
        "repeats": mean(repeats[columns]),
        "locked": mean(pieces.copies[pieces.owner] / pieces.df(pieces.tokens).clip(1)).clip(max=1),
        "numbers": mean(keys.is_number[pieces.tokens]) * (pieces.shape >= Shape.ROW),
        "capitals": mean(flags & CAPITAL > 0),
        "label": mean(flags & LABEL > 0) * (pieces.shape != Shape.ROW),
        "stopped": stopped,
        "prose": prose,
        "short": 1 - _half_at(_PHRASE, blocks.size),
        "long": _half_at(_SENTENCE, blocks.size),
        "capital first": first & CAPITAL > 0,
        "name first": first & (CAPITAL | SENTENCE) == CAPITAL,
        "name next": following & (CAPITAL | SENTENCE) == CAPITAL,
        "inside": 1 - opens / 2 - closes / 2,
        "lines": blocks.density(keys.bounds(LINE)[:-1], _SENTENCE),
        "figures": blocks.density(np.flatnonzero(keys.is_number), _LINE),
        "beside": blocks.beside(blocks.size >= _LINE, _LINE),
        "among": (blocks.beside(breadth, _NEARBY) / breadth).clip(max=1),
        "top": 1 / (1 + before),
        "edge": 1 / (1 + depth),
        "deep": _half_at(_LINE, depth),
        "place": _half_at(_PARAGRAPH, depth),
        "scant": meagre**2 * (1 - (1 - prose) * length),
        "meagre": meagre,
        "bare": before + after < _LINE - 2,
        "ample": before + after > 2 * _SENTENCE,
        "rivals": rivals,
        "reworded": reworded,
    }
    is_option = (pieces.sizes <= 2 * _PHRASE) & (pieces.shape == Shape.WHOLE)
    own = {"option": rivals * is_option * prose, "chain": _logarithm(pieces.chain)}
    return {name: blocks.mean(values) for name, values in of_blocks.items()} | own


class _Blocks:
    """For each piece, in tokens: its block's `start`, `stop` and `size`, and its page's bounds."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces, pages = pieces, pieces.keys.pages
        page = pages.searchsorted(pieces.starts, "right") - 1
        self.top, self.bottom = pages[page], pages[page + 1]
        copies, previous = pieces.copies, np.roll(pieces.copies, 1)
        opens = (pieces.starts != np.roll(pieces.stops, 1)) | (pieces.starts == self.top)
        opens |= np.maximum(copies, previous) >= STEP * np.minimum(copies, previous)
        self._firsts, self._of = np.flatnonzero(opens), np.cumsum(opens) - 1
        self.start = pieces.starts[self._firsts][self._of]
        self.size = np.add.reduceat(pieces.sizes, self._firsts)[self._of]
        self.stop = self.start + self.size

    def mean(self, values: ArrayLike) -> Floats:
        sums = np.add.reduceat(values * self._pieces.sizes, self._firsts, dtype=float)
        return np.asarray(sums[self._of] / self.size)

    def page_has(self, flags: int) -> Bools:
        count = np.flatnonzero(self._pieces.keys.flags & flags).searchsorted
        return count(self.bottom) > count(self.top)

    def density(self, tokens: Ints, reach: int) -> Floats:
        """The part that these tokens are of each piece and what is within reach of it."""
        low = np.maximum(self._pieces.starts - reach, self.top)
        high = np.minimum(self._pieces.stops + reach, self.bottom)
        return np.asarray((tokens.searchsorted(high) - tokens.searchsorted(low)) / (high - low))

    def beside(self, weights: Floats | Bools, reach: int) -> Floats:
        """The pieces' mean weight within reach of each block, on its fuller side."""
        sums = offsets(weights[self._pieces.owner].astype(np.int64))

        def total(start: Ints, stop: Ints) -> Ints:
            low, high = self._pieces.tokens.searchsorted([start, stop])
            return np.asarray(sums[high] - sums[low])

        before = total(np.maximum(self.start - reach, self.top), self.start)
        after = total(self.stop, np.minimum(self.stop + reach, self.bottom))
        return np.asarray(np.maximum(before, after) / reach)


def _own_tokens(pieces: Pieces, blocks: _Blocks) -> tuple[Ints, Ints]:
    """The tokens of its page before and after each piece that have under about half its copies."""
    before, after = pieces.starts - blocks.top, blocks.bottom - pieces.stops
    first, last = pieces.starts.searchsorted([blocks.top, blocks.bottom])
    levels = np.rint(2 * np.log2(pieces.copies))
    for level in np.unique(levels):
        shared = offsets(pieces.sizes * (levels > level - 2))
        at = np.flatnonzero(levels == level)
        before[at] -= shared[at] - shared[first[at]]
        after[at] -= shared[last[at]] - shared[at + 1]
    return before, after


def _variants(pieces: Pieces) -> tuple[Floats, Floats]:
    """How often a sentence that opens so goes on otherwise, and its terms are written otherwise."""
    keys, table, copies = pieces.keys, pieces.table, pieces.copies
    sentence = keys.bounds(SENTENCE).searchsorted(pieces.starts, "right") - 1
    opening = table.at(table.find(keys.openings))[sentence]
    opening *= keys.flags[pieces.starts] & SENTENCE > 0
    same_terms = table.at(table.find(*keys.by_terms((pieces.starts, pieces.stops))))
    any_numbers = pieces.each(np.minimum, pieces.run_copies[pieces.tokens])
    any_numbers *= pieces.each(np.maximum, keys.is_number[pieces.tokens])
    alike = np.maximum(same_terms, any_numbers) * (pieces.shape == Shape.WHOLE)
    return 1 - copies / np.maximum(opening, copies), 1 - copies / np.maximum(alike, copies)


def _half_at(scale: int, tokens: Ints) -> Floats:
    return tokens / (tokens + scale)


def _logarithm(tokens: Ints) -> Floats:
    return np.asarray(np.log(tokens.clip(max=_MENU)) / np.log(_MENU))
