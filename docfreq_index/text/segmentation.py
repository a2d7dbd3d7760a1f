"""The words of a text in any script, where `\\w+` would cut them wrongly.

As in Unicode's word segmentation (UAX #29), marks and invisible characters belong to their word,
and ICU's dictionaries cut the scripts that have no spaces. Punctuation parts words as it does for
Whoosh. Nothing looks beyond white space, so a word is the same in a query as in a document.
"""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np

from docfreq_index.arrays import Ints
from docfreq_index.text.analyzer import Span
from docfreq_index.text.spelling import as_typed
from docfreq_index.text.tokens import code_points

# Words are sought in a string that has one of these letters for each character:
#   w  a letter or digit           v  one that `as_typed` respells      .  a full stop
#   m  a combining mark            i  an invisible character            n  the non-joiner
#   u  a letter of an unspaced script      k  katakana      l  its long vowel      h  Hangul
# The non-joiner parts a Persian word from its affixes, but beside a mark it only shapes a letter.
_INVISIBLE = rb"(?:i|(?<=m)n|n(?=m))++"
_WORD = re.compile(
    rb"(?P<plain>w++(?:\.w++)*+(?![vmin]|\.v))"
    rb"|(?P<spaced>[wv][wvm]*+(?:(?:%b|\.(?=[wv]))[wvm]++)*+)"
    rb"|(?P<hangul>h[hm]*+(?:%b[hm]++)*+)"
    # Katakana goes to the dictionary alone, or its neighbours would change how it is cut.
    rb"|u[ulm]*+(?:%b[ulm]++)*+|k[klm]*+(?:%b[klm]++)*+" % ((_INVISIBLE,) * 4)
)
_SYLLABLE = re.compile(rb".[min]*")
_SCRIPTS = {  # by how the names of their letters begin
    "l": ("KATAKANA-HIRAGANA PROLONGED",),
    "k": ("KATAKANA",),
    "h": ("HANGUL",),
    "u": ("CJK", "IDEOGRAPHIC", "HIRAGANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"),
}
_FIXED_KINDS = {".": ".", "_": "w", "\u200b": " ", "\u200c": "n", "\uff9e": "m", "\uff9f": "m"}
_EASY_KINDS = " .wn"
_LONGEST_CACHED = 40

# By code point, filled in as characters are met.
_known_kinds = np.zeros(sys.maxunicode + 1, np.uint8)
_known_easy = np.zeros(sys.maxunicode + 1, bool)


def hard_places(text: str) -> Ints:
    """Where the characters stand that `\\w+` and lower case alone may get wrong."""
    if text.isascii():
        return np.empty(0, np.intp)
    codes = code_points(text)
    places = np.flatnonzero(~_known_easy.take(codes))
    _kinds(doubtful := codes.take(places))
    return places[~_known_easy.take(doubtful)]


def words(text: str) -> Iterator[Span]:
    """Each word `as_typed`, with its place. A single letter counts only where it is a syllable."""
    for found in _WORD.finditer(_kinds(code_points(text)).tobytes()):
        (start, end), kind = found.span(), found.lastgroup
        run = text[start:end]
        if kind:
            word = run.lower() if kind == "plain" else _respelt(run)
            if len(word) > (kind != "hangul"):
                yield word, start, end
        else:
            for word, first, last in (_cut if len(run) > _LONGEST_CACHED else _cut_cached)(run):
                yield word, start + first, start + last


def _cut(run: str) -> list[Span]:
    """The words of a run of unspaced letters."""
    typed = as_typed(run)
    # The breaker's own offsets count UTF-16 units, so the pieces are measured instead.
    pieces = list(_word_breaker()(typed, ""))
    if "ー" in typed:  # in a word that its dictionary lacks, ICU may part a vowel from its length
        pieces = " ".join(pieces).replace(" ー", "ー").split()
    edges = [0, *accumulate(map(len, pieces))]
    if typed != run:
        places = _places_as_written(run)
        edges = [places[edge] for edge in edges[:-1]] + [len(run)]
    return list(zip(pieces, edges, edges[1:], strict=False))


@cache
def _word_breaker() -> Callable[[str, str], Iterable[str]]:
    from icu4py.breakers import WordBreaker  # loads 40 MB, which spaced scripts never need

    return WordBreaker


def _places_as_written(run: str) -> list[int]:
    """For each character of a run `as_typed`, where its syllable starts in the run."""
    syllables = _SYLLABLE.finditer(_kinds(code_points(run)).tobytes())
    return [found.start() for found in syllables for _ in _respelt(run[slice(*found.span())])]


_respelt = lru_cache(1 << 17)(as_typed)
_cut_cached = lru_cache(1 << 14)(_cut)


def _kinds(codes: Ints) -> Ints:
    kinds = _known_kinds.take(codes)
    if kinds.all():
        return kinds
    for code in np.unique(codes[kinds == 0]).tolist():
        kind = _kind(chr(code))
        _known_easy[code] = kind in _EASY_KINDS  # first, since other threads look at the kind
        _known_kinds[code] = ord(kind)
    return _known_kinds.take(codes)


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character in _FIXED_KINDS:
        return _FIXED_KINDS[character]
    if category == "Cf":
        return "i"
    if category.startswith("M"):
        return "m"
    if not (character.isalnum() or unicodedata.name(character, "").startswith("KANGXI RADICAL")):
        return " "
    typed = as_typed(character)
    name = unicodedata.name(typed[0], "") if typed and category not in ("Nd", "No") else ""
    spaced = "w" if typed == character.lower() else "v"
    return next((kind for kind, starts in _SCRIPTS.items() if name.startswith(starts)), spaced)
