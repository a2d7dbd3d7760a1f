"""The words of a text in any script, where `\\w+` would cut them wrongly.

As in Unicode's word segmentation (UAX #29), marks and invisible characters belong to their word,
and ICU's dictionaries cut the scripts that have no spaces. Punctuation parts words as it does for
Whoosh. Nothing looks beyond white space, so a word is the same in a query as in a document.
"""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from docfreq_index.arrays import Ints, offsets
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


def words(text: str) -> tuple[list[str], Ints]:
    """Each word `as_typed`, and their spans. One letter counts only where it is a syllable."""
    found, unspaced = [], []
    edges: list[int] = []
    for match in _WORD.finditer(_kinds(code_points(text)).tobytes()):
        (start, end), kind = match.span(), match.lastgroup
        if not kind:
            unspaced.append((start, end))
            continue
        word = text[start:end].lower() if kind == "plain" else _respelt(text[start:end])
        if len(word) > (kind != "hangul"):
            found.append(word)
            edges += start, end
    spans = np.array(edges, np.intp).reshape(-1, 2)
    if not unspaced:
        return found, spans
    pieces, more = _cut(text, unspaced)
    spans = np.concatenate((spans, more))
    order = spans[:, 0].argsort(kind="stable")
    return np.array(found + pieces, object)[order].tolist(), spans[order]


def _cut(text: str, runs: list[tuple[int, int]]) -> tuple[list[str], Ints]:
    """The words of some runs of unspaced letters. ICU gets them all at once, one to a line."""
    lines, places = zip(*(_line(text[start:end], start) for start, end in runs), strict=True)
    # The breaker's own offsets count UTF-16 units, so the pieces are measured instead.
    cut = " ".join(_word_breaker()("".join(lines), ""))
    cut = cut.replace(" ー", "ー")  # in a word that ICU lacks, it may part a vowel from its length
    edges = offsets(np.fromiter(map(len, cut.split(" ")), np.intp))
    written = np.fromiter(chain.from_iterable(places), np.intp)
    is_word = code_points("".join(lines))[edges[:-1]] != ord("\n")
    return cut.split(), written[np.column_stack((edges[:-1], edges[1:]))[is_word]]


def _line(run: str, start: int) -> tuple[str, Iterable[int]]:
    """A run `as_typed`, with a line end, and where each of those characters stands in the text."""
    if as_typed(run) == run:
        return f"{run}\n", range(start, start + len(run) + 1)
    syllables = _SYLLABLE.finditer(_kinds(code_points(run)).tobytes())
    typed = {start + each.start(): _respelt(run[slice(*each.span())]) for each in syllables}
    typed[start + len(run)] = "\n"
    return "".join(typed.values()), [place for place, letters in typed.items() for _ in letters]


@cache
def _word_breaker() -> Callable[[str, str], Iterable[str]]:
    from icu4py.breakers import WordBreaker  # loads 40 MB, which spaced scripts never need

    return WordBreaker


_respelt = lru_cache(1 << 17)(as_typed)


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
