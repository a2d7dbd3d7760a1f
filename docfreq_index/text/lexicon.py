"""The compiled hash table that numbers words, so that only a new one becomes a Python string."""

import secrets
from collections.abc import Iterable
from typing import Any

import numpy as np

from docfreq_index.arrays import Ints
from docfreq_index.compiled import kernel
from docfreq_index.errors import InputError
from docfreq_index.text.scanner import Words, find_words, from_any_byte
from docfreq_index.text.tokens import Tokens

# Random, so that no text is slow on every run. The numbers do not depend on it.
_MULTIPLIER = secrets.randbits(64) | 1
_SPACES = int.from_bytes(b" " * 8)
_STEP = 1 << 17  # words at a time, so that a huge text does not claim a huge table


class Lexicon:
    """Numbers words in the order in which they first come, and drops stop words."""

    def __init__(self, stop_words: Iterable[str]) -> None:
        # A slot is 0, or a word's number from 1 in its high half and its place in the low half.
        self._slots = np.zeros(1, np.uint64)
        # Each word's UTF-8 in blocks of eight bytes, filled up with one space or more.
        self._blocks = np.empty(0, np.uint64)
        self._n_words = self._n_blocks = self._n_stops = 0
        self._terms: list[str] = []
        self.tokens(find_words([" ".join(stop_words)]), spans=False)
        self._n_stops, self._terms = self._n_words, []

    def tokens(self, words: Words, spans: bool) -> Tokens:
        """The words as tokens. Every result has the same list of terms, which grows."""
        known, size = self._n_blocks, 0
        order, rows = np.empty(len(words.cuts), np.int32), np.empty(len(words.cuts), np.int32)
        for start in range(0, len(words.cuts), _STEP):
            cuts = words.cuts[: start + _STEP]
            self._make_room(len(cuts) - start, len(words.letters))
            size += self._number(words.letters, cuts, start, order[size:], rows[size:])
        self._terms += str(self._blocks[known : self._n_blocks].data, "utf-8").split()

        order, rows = order[:size], rows[:size]
        lengths = np.diff(rows.searchsorted(words.firsts))
        if not spans:
            return Tokens(self._terms, order, lengths)
        places = words.spans.take(rows, axis=0).ravel() - words.starts.repeat(2 * lengths)
        return Tokens(self._terms, order, lengths, places.reshape(-1, 2))

    def _number(self, letters: Ints, cuts: Ints, first: int, order: Ints, rows: Ints) -> int:
        table = (self._slots, self._blocks, self._n_words, self._n_blocks, self._n_stops)
        size, self._n_words, self._n_blocks = _look_up(
            from_any_byte(letters), cuts, first, np.uint64(_MULTIPLIER), *table, order, rows
        )
        return size

    def _make_room(self, n_words: int, n_bytes: int) -> None:
        blocks = self._blocks[: self._n_blocks]
        needed = len(blocks) + n_words + n_bytes // 8
        if needed >= 1 << 29:  # its bytes are counted in 32 bits
            raise InputError("the vocabulary takes more than 4 GB; count the corpus in parts")
        if needed > len(self._blocks):
            self._blocks = np.empty(2 * needed, np.uint64)
            self._blocks[: len(blocks)] = blocks
        if (needed := 2 * self._n_words + n_words) >= len(self._slots):
            self._slots = np.zeros(2 << needed.bit_length(), np.uint64)
            letters = np.append(blocks, np.zeros(2, np.uint64)).view(np.uint8)
            ends = 8 * np.flatnonzero(letters[7::8] == ord(" ")) + 7
            cuts = np.column_stack((np.append(0, ends + 1)[:-1], ends)).astype(np.uint32)
            self._n_words = self._n_blocks = 0
            self._number(letters, cuts, 0, *np.empty((2, len(cuts)), np.int32))


@kernel
def _look_up(
    letters: Ints,
    cuts: Ints,
    first: int,
    multiplier: np.uint64,
    slots: Ints,
    blocks: Ints,
    n_words: int,
    n_blocks: int,
    n_stops: int,
    order: Ints,
    rows: Ints,
) -> tuple[int, int, int]:
    """Write the number and row of each word that is not a stop word, adding new ones."""
    u: Any = np.uint64  # numba checks a signed index for being negative
    mask, size = u(len(slots) - 1), 0
    for row in range(first, len(cuts)):
        start, length = u(cuts[u(row), 0]), u(cuts[u(row), 1] - cuts[u(row), 0])
        n_full, filler = length >> u(3), ~u(0) << u(8) * (length & u(7))
        last = letters[start + u(8) * n_full] & ~filler | u(_SPACES) & filler
        code = last * multiplier
        for i in range(n_full):
            code = (code ^ code >> u(32) ^ letters[start + u(8) * i]) * multiplier

        slot = (code ^ code >> u(32)) * multiplier >> u(32) & mask
        while slots[slot]:  # the hash only says where to look: the spelling decides
            at, i = slots[slot] & u(0xFFFFFFFF), u(0)
            while i < n_full and blocks[at + i] == letters[start + u(8) * i]:
                i += u(1)
            if i == n_full and blocks[at + i] == last:
                break
            slot = slot + u(1) & mask
        else:
            n_words += 1
            slots[slot] = n_words << 32 | n_blocks
            for i in range(n_full):
                blocks[u(n_blocks) + i] = letters[start + u(8) * i]
            blocks[u(n_blocks) + n_full] = last
            n_blocks += np.int64(n_full).item() + 1

        number = np.int64(slots[slot] >> u(32)).item() - 1 - n_stops
        order[u(size)], rows[u(size)] = number, row
        size += number >= 0
    return size, n_words, n_blocks
