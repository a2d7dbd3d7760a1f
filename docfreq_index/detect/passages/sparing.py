"""The shared text that a document keeps whatever the verdict: its values, sentences and code."""

import numpy as np

from docfreq_index.arrays import Bools
from docfreq_index.counts.layout import CAPITAL, CODE, LABEL, PAGE, PROSE
from docfreq_index.detect.passages.pieces import CONSTANT, MENU, Pieces, Shape

_FEW_WORDS = 6  # tokens: the most in a form's value, or in a stock phrase
_SENTENCE = 20  # tokens: a longer one, in unbroken text, may have a menu run into it


def spared(pieces: Pieces, varying: Bools) -> Bools:
    """For each of the pieces' tokens, given which are numbers that vary."""
    whole = _answers_a_label(pieces) | _splits_a_sentence(pieces) | _is_amid_code(pieces)
    only_numbers = pieces.each(np.minimum, pieces.keys.is_number[pieces.tokens]) > 0
    whole |= only_numbers & (pieces.chain <= MENU)
    whole |= _surrounds_a_number(pieces, varying)
    return varying | _varies_in_a_row(pieces) | _fills_a_gap(pieces) | whole[pieces.owner]


def _surrounds_a_number(pieces: Pieces, varying: Bools) -> Bools:
    """A few words around one that varies are a heading or a sentence, and no table."""
    words = np.cumsum(~pieces.keys.is_number[pieces.tokens])
    amid = words < pieces.each(np.maximum, words)[pieces.owner]
    amid &= pieces.tokens > pieces.starts[pieces.owner]
    is_short = (pieces.shape == Shape.FRAGMENT) & (pieces.sizes < _FEW_WORDS)
    return np.asarray(is_short & (pieces.each(np.maximum, varying & amid) > 0))


def _is_amid_code(pieces: Pieces) -> Bools:
    """A line or two that many programs have. A menu that lists functions is far longer."""
    return np.asarray((pieces.keys.flags[pieces.starts] & CODE > 0) & (pieces.chain <= _SENTENCE))


def _varies_in_a_row(pieces: Pieces) -> Bools:
    varies = np.isin(pieces.tokens, pieces.keys.rows.values(pieces.table), kind="table")
    return np.asarray(varies & (pieces.shape == Shape.ROW)[pieces.owner])


def _fills_a_gap(pieces: Pieces) -> Bools:
    """In unbroken text, a word or two that some copies lack, between two that all have."""
    copies = np.pad(np.maximum(pieces.run_copies, pieces.table.at(pieces.pair)), 2)
    at = pieces.tokens + 2
    left, right = (np.maximum(copies[at + step], copies[at + 2 * step]) for step in (-1, 1))
    lower, higher = np.minimum(left, right), np.maximum(left, right)
    between: Bools = (copies[at] < CONSTANT * lower) & (lower > CONSTANT * higher)
    return between & (pieces.shape > Shape.ROW)[pieces.owner]


def _answers_a_label(pieces: Pieces) -> Bools:
    """The short pieces after a commoner one that is marked as a label, or before another."""
    starts, copies, flags = pieces.starts, pieces.copies, pieces.keys.flags[pieces.starts]
    is_label = flags & LABEL > 0
    follows = (starts == np.roll(pieces.stops, 1)) & (flags & PAGE == 0)
    under = follows & (copies < CONSTANT * np.roll(copies, 1))
    over = ~np.roll(follows, -1) | (copies < CONSTANT * np.roll(copies, -1))
    over &= ~pieces.keys.unbroken[starts] & (pieces.chain <= MENU)
    # A menu's item always has the same neighbours, which may recur elsewhere too.
    settled = pieces.steady[starts] & np.append(pieces.steady, False)[pieces.stops]
    over &= ~settled | (pieces.run_copies[starts] < CONSTANT * copies)
    in_a_slot = under & (np.roll(is_label, 1) | over)
    return np.asarray(in_a_slot & ~is_label & (pieces.sizes <= _FEW_WORDS))


def _splits_a_sentence(pieces: Pieces) -> Bools:
    """The pieces that are a few words of a short sentence, whose other words are in no piece."""
    starts, stops, _ = pieces.keys.sentences
    flags = np.append(pieces.keys.flags, PAGE)
    own = np.logical_or.reduceat(pieces.free, starts)
    short = (stops - starts <= _SENTENCE) & (flags[starts] & PROSE > 0)
    sentence = starts.searchsorted(pieces.starts, "right") - 1
    inside = (own & short)[sentence]
    # A header that has lost its line break opens the page, or has a capital after it.
    apart = (flags[pieces.starts] & PAGE > 0) | (flags[pieces.stops] & (CAPITAL | PAGE) > 0)
    # However long a sentence is, many end in the same way.
    ends_it = own[sentence] & (pieces.stops == stops[sentence])
    ends_it &= flags[pieces.starts] & (PROSE | CAPITAL) == PROSE
    return np.asarray(((inside & ~apart) | ends_it) & (pieces.chain <= _FEW_WORDS))
