"""The rows of tables: lines whose words recur while their numbers change."""

import numpy as np

from docfreq_index.arrays import Bools, Ints, firsts, owners, ranges
from docfreq_index.counts.hashing import mixed
from docfreq_index.counts.layout import LABEL, PAGE, PROSE
from docfreq_index.detect.passages.table import Copies, key_of

_NUMBERS = 0.25  # of a row's tokens. With fewer it is prose, which is not taken apart
_RARER = 4  # times: how much less a row's name recurs than its labels, or a sibling row than it


class Rows:
    """The lines that could be rows, given the first token of every line and then their number.

    Attributes:
        starts, stops, keys: Of each. A key stands for the set of its words.
    """

    def __init__(
        self, lines: Ints, terms: Ints, is_number: Bools, flags: Ints, unbroken: Bools
    ) -> None:
        starts, sizes = lines[:-1], np.diff(lines)
        numbers = np.add.reduceat(is_number, starts, dtype=np.int32)
        words = np.append(np.flatnonzero(~is_number), len(is_number))
        numbering = words[words.searchsorted(starts)] - starts  # as a heading has
        # One word beside numbers is a name or a value, and so is one number beside words.
        chosen = (numbers - numbering >= (_NUMBERS * sizes).clip(2)) & (sizes - numbers >= 2)
        chosen &= ~unbroken[starts] & (flags[lines[1:] - 1] & (PROSE | LABEL) == 0)
        starts, sizes = starts[chosen], sizes[chosen]

        tokens = ranges(starts, sizes)
        words, row = (each[~is_number[tokens]] for each in (tokens, owners(sizes)))
        page = np.flatnonzero(flags & PAGE).searchsorted(words, "right").astype(np.uint64)
        _, word, counts = np.unique(terms[words] + page, return_inverse=True, return_counts=True)
        most = np.maximum.reduceat(counts[word], np.flatnonzero(firsts(row)))
        in_table = most > 1  # labels recur down a table, and a lone line with a date is none
        self.starts, self.stops = starts[in_table], (starts + sizes)[in_table]
        kept = in_table[row]
        self._words, self._row = words[kept], (np.cumsum(in_table) - 1)[row[kept]]
        self._terms, self._is_name = terms[words[kept]], (_RARER * counts[word] <= most[row])[kept]
        once = np.unique(self._terms + self._row.astype(np.uint64), return_index=True)[1]
        self._sums = np.zeros(len(self.starts), np.uint64)
        np.add.at(self._sums, self._row[once], self._terms[once])
        self.keys = key_of(mixed(self._sums))

    def values(self, table: Copies) -> Ints:
        """The tokens of words that vary, and so stay: a team, or the "loss" in "Net loss 5 vs 7".

        Such a word is missing from like rows elsewhere, or recurs less than the rest of its row.
        """
        without = table.at(table.find(key_of(mixed(self._sums[self._row] - self._terms))))
        optional = _RARER * without > table.at(table.find(self.keys))[self._row]
        return np.asarray(self._words[optional | self._is_name])
