"""The compiled tokenizer: the terms of Whoosh's StandardAnalyzer, for many texts at once."""

import secrets
import sys
from collections.abc import Collection
from functools import cache

import numpy as np

from docfreq_index.arrays import Ints, offsets
from docfreq_index.compiled import kernel
from docfreq_index.text.tokens import Tokens, characters, code_points

# No table can lower these two: İ becomes two characters, and Σ looks at its neighbours.
_DOTTED_I, _SIGMA = ord("İ"), ord("Σ")
_DOT, _SPACE = ord("."), ord(" ")
_BLOCK = 4096  # characters scanned at a time, so that their words stay in the fastest cache
# Random, so that no text is slow on every run. The terms do not depend on it.
_MULTIPLIER = secrets.randbits(64) | 1


def scan(texts: list[str], stop_words: Collection[str], spans: bool) -> Tokens:
    """The lower-cased words of two characters or more that are not stop words."""
    # The stop words go first, to take the lowest numbers.
    stops = [word for word in stop_words if len(word) > 1]
    pieces = [" ".join(stops), *texts, " "]
    codes = code_points(" ".join(pieces))
    most = len(codes) // 2  # a word and the gap after it take two characters at least
    order, starts, ends = np.empty(most, np.int32), np.empty(most, int), np.empty(most, int)
    spellings = np.empty(len(codes) + 1, np.uint32)
    slots = np.zeros(1 << (len(codes) // 3 + 1).bit_length(), np.uint32)  # never full
    n_tokens, n_letters = _number_words(
        codes, _lowered(), np.uint64(_MULTIPLIER), len(stops), slots, spellings, order, starts, ends
    )

    bounds = offsets(np.fromiter(map(len, pieces), np.int64) + 1)[1:-1]
    lengths = np.diff(np.searchsorted(starts[:n_tokens], bounds))
    places = None
    if spans:
        places = np.column_stack((starts[:n_tokens], ends[:n_tokens]))
        places -= np.repeat(bounds[:-1], lengths)[:, None]
    words = characters(spellings[:n_letters])
    tokens = Tokens(words.split(" ")[len(stops) : -1], order[:n_tokens].copy(), lengths, places)
    if chr(_DOTTED_I) in words or chr(_SIGMA) in words:
        return tokens.renamed(map(str.lower, tokens.terms))
    return tokens


@cache
def _lowered() -> Ints:
    """For each code point, its lower case if it matches `\\w`, or else 0."""
    codes = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    as_they_are = [_DOTTED_I, _SIGMA, ord("_")]
    is_letter = np.strings.isalnum(codes.view("U1"))
    is_letter[as_they_are] = False
    table = np.zeros_like(codes)
    table[is_letter] = code_points(characters(codes[is_letter]).lower())
    table[as_they_are] = as_they_are
    return table


@kernel
def _number_words(
    codes: Ints,
    lowered: Ints,
    multiplier: np.uint64,
    n_stops: int,
    slots: Ints,
    spellings: Ints,
    order: Ints,
    starts: Ints,
    ends: Ints,
) -> tuple[int, int]:
    """Number each word, and write each distinct one to `spellings`, followed by a space."""
    u = np.uint64  # numba checks a signed index for being negative
    spelt_at = np.empty(len(order) + 2, np.uint32)
    edges, hashes = np.empty(_BLOCK + 2, np.int64), np.empty(_BLOCK + 2, np.uint64)
    mask = u(len(slots) - 1)
    n_tokens = n_words = n_letters = n_edges = 0
    inside, running = False, u(0)
    for block in range(0, len(codes) - 1, _BLOCK):
        # Where words start and end, and their hashes. A branch here would be mispredicted twice
        # a word, so every character writes an edge and only a real one is kept.
        for i in range(block, min(block + _BLOCK, len(codes) - 1)):
            letter = lowered[codes[u(i)]]
            now = letter != 0
            if codes[u(i)] == _DOT:
                now = inside and lowered[codes[u(i + 1)]] != 0
            edges[u(n_edges)], hashes[u(n_edges)] = i, running
            n_edges += now != inside
            running = (running + letter) * multiplier & -u(now)
            inside = now

        for edge in range(1, n_edges, 2):
            start, size = edges[u(edge - 1)], edges[u(edge)] - edges[u(edge - 1)]
            if size == 1 and codes[u(start)] != _DOTTED_I:
                continue
            slot = hashes[u(edge)] >> u(32) & mask
            while slots[slot]:  # the hash only says where to look: the spelling decides
                at, same = np.int64(spelt_at[slots[slot]]), 0
                while same < size and spellings[u(at + same)] == (
                    lowered[codes[u(start + same)]] or _DOT
                ):
                    same += 1
                if same == size and spellings[u(at + size)] == _SPACE:
                    break
                slot = slot + u(1) & mask
            else:
                n_words += 1
                slots[slot], spelt_at[n_words] = n_words, n_letters
                for i in range(size):
                    spellings[u(n_letters + i)] = lowered[codes[u(start + i)]] or _DOT
                spellings[n_letters + size] = _SPACE
                n_letters += size + 1
            number = np.int64(slots[slot]) - 1 - n_stops
            order[u(n_tokens)], starts[u(n_tokens)], ends[u(n_tokens)] = number, start, start + size
            n_tokens += number >= 0

        if inside:  # the word goes on in the next block
            edges[0] = edges[n_edges - 1]
        n_edges = int(inside)
    return n_tokens, n_letters
