"""The compiled search for words: where they stand in many texts, and their lower case."""

import sys
from functools import cache
from typing import NamedTuple

import numpy as np

from docfreq_index.arrays import Ints, offsets, ranges
from docfreq_index.compiled import kernel
from docfreq_index.errors import InputError
from docfreq_index.text.tokens import characters, code_points

_DOT, _SIGMA = ord("."), ord("Σ")
_DOTTED_I = ord("İ")  # the one character whose lower case is two
_MOST_CHARACTERS = 500_000_000  # so that their bytes can be counted in 32 bits


class Words(NamedTuple):
    """The words of some texts, one text after another."""

    letters: Ints  # the words in lower case, as UTF-8, and at least 8 spare bytes
    cuts: Ints  # words × 2: each word's first and past-the-last byte in `letters`
    spans: Ints  # words × 2: its first and past-the-last character, counted through all texts
    starts: Ints  # the character at which each text starts
    firsts: Ints  # the first word of each text, and then the number of words

    def replacing(self, stretches: Ints, words: list[str], spans: Ints) -> Words:
        """Without the words that start in some stretches, and with others at the given spans."""
        letters = np.frombuffer(" ".join([*words, "\0" * 8]).encode(), np.uint8)
        ends = np.flatnonzero(letters == ord(" ")) + len(self.letters)
        cuts = np.column_stack((np.append(len(self.letters), ends + 1)[:-1], ends))

        first, last = self.spans[:, 0].searchsorted(stretches.T.astype(np.int32))
        dropped = ranges(first, last - first)
        before = self.spans[:, 0].searchsorted(spans[:, 0].astype(np.int32))
        before -= dropped.searchsorted(before)

        def spliced(old: Ints, new: Ints) -> Ints:
            # As single numbers, pairs move several times faster.
            old_pairs, new_pairs = (rows.astype(old.dtype).view(np.int64) for rows in (old, new))
            pairs = np.insert(np.delete(old_pairs, dropped), before, new_pairs.ravel())
            return pairs.view(old.dtype).reshape(-1, 2)

        cuts, spans = spliced(self.cuts, cuts), spliced(self.spans, spans)
        firsts = np.append(spans[:, 0].searchsorted(self.starts), len(spans)).astype(np.int32)
        return Words(np.concatenate((self.letters, letters)), cuts, spans, self.starts, firsts)


def find_words(texts: list[str]) -> Words:
    """Each match of `\\w+(\\.\\w+)*` whose lower case has two characters or more."""
    text = " ".join([*texts, " "])
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"a text has more than {_MOST_CHARACTERS:,} characters; split it")
    letters = np.empty(len(text) * (1 if text.isascii() else 4) + 8, np.uint8)
    cuts: Ints = np.empty(len(text), np.uint32)
    spans: Ints = np.empty(len(text), np.int32)
    codes = np.frombuffer(text.encode(), np.uint8) if text.isascii() else code_points(text)
    size = _scan(codes, _lower_case(), from_any_byte(letters), cuts, spans)
    cuts, spans = cuts[:size].reshape(-1, 2), spans[:size].reshape(-1, 2)
    if chr(_SIGMA) in text:
        # It becomes σ or ς by its neighbours, which no table can know. Both take two bytes.
        sigmas = np.searchsorted(np.flatnonzero(codes == _SIGMA), spans)
        rows = np.flatnonzero(sigmas[:, 0] != sigmas[:, 1])
        exact = "".join([text[start:end].lower() for start, end in spans[rows].tolist()]).encode()
        letters[ranges(cuts[rows, 0], np.diff(cuts[rows].astype(int)).ravel())] = np.frombuffer(
            exact, np.uint8
        )
    letters = letters[: int(cuts[-1, 1] if size else 0) + 8]
    bounds = offsets(np.fromiter(map(len, texts), np.int64) + 1).astype(np.int32)
    firsts = spans.ravel().searchsorted(bounds) // 2
    return Words(letters, cuts, spans, bounds[:-1], firsts.astype(np.int32))


def from_any_byte(letters: Ints) -> Ints:
    """A view whose item i is the eight bytes from byte i on."""
    return np.ndarray(len(letters) - 7, np.uint64, letters.data, strides=(1,))


@cache
def _lower_case() -> Ints:
    """For each code point in `\\w`, its lower case as UTF-8 with the size above it; else 0."""
    everything = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    codes = np.append(np.flatnonzero(np.strings.isalnum(everything.view("U1"))), ord("_"))
    spaced = characters(np.column_stack((codes, np.full_like(codes, ord(" ")))).ravel())
    utf8 = np.frombuffer(spaced.lower().encode() + bytes(8), np.uint8)
    ends = np.flatnonzero(utf8 == ord(" "))
    starts = np.append(0, ends[:-1] + 1)
    table = np.zeros(len(everything), np.uint64)
    table[codes] = (ends - starts).astype(np.uint64) << 32 | from_any_byte(utf8)[
        starts
    ] & 0xFFFFFFFF
    return table


@kernel
def _scan(codes: Ints, lower_case: Ints, letters: Ints, cuts: Ints, spans: Ints) -> int:
    """Fill the last three with words; return the number of their edges."""
    u = np.uint64  # numba checks a signed index for being negative
    n_edges = n_bytes = u(0)
    inside = False
    # A branch at the edges of words would be mispredicted, so every character writes an edge,
    # and only a real one is not overwritten.
    for i in range(len(codes) - 1):
        letter = lower_case[codes[u(i)]]
        if codes[u(i)] == _DOT and inside and lower_case[codes[u(i + 1)]]:
            letter = u(1 << 32 | _DOT)
        letters[n_bytes], cuts[n_edges], spans[n_edges] = letter, n_bytes, i
        n_bytes += letter >> u(32)
        n_edges += u(inside != (letter != 0))
        inside = letter != 0

    kept = 0
    for edge in range(0, int(n_edges), 2):
        start, end = spans[u(edge)], spans[u(edge + 1)]
        cuts[u(kept)], cuts[u(kept + 1)] = cuts[u(edge)], cuts[u(edge + 1)]
        spans[u(kept)], spans[u(kept + 1)] = start, end
        kept += 2 * ((end - start > 1) | (codes[u(start)] == _DOTTED_I))
    return kept
