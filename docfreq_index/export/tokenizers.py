"""Where each engine's default tokenizer finds the words of a text.

The patterns run on a text's shape, in which a letter stands for each kind of character.
`make test-engines` compares them with the engines themselves.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

type Tokenizer = Callable[[str], Iterable[tuple[int, int]]]

_SCRIPTS = {
    "h": ("CJK", "HIRAGANA", "IDEOGRAPHIC"),
    "k": ("KATAKANA", "HALFWIDTH KATAKANA"),
    "g": ("HANGUL",),
    "t": ("THAI", "LAO", "KHMER", "MYANMAR"),
}
_ACTS_AS = {"‘": "'", "’": "'", "·": ":", "\u200b": "z"}


class _Shapes(dict[int, str]):
    """A table for `str.translate`. ASCII punctuation stands for itself.

    a, 0: an ASCII letter, digit.  e, 9: any other.  h, k, g, t: a letter of one of `_SCRIPTS`.
    m: a mark that belongs to the character before it.  s: a symbol.  z: a space of no width.
    """

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, _shape_of(chr(code)))


def _shape_of(character: str) -> str:
    category = unicodedata.category(character)
    if character.isascii():
        return "a" if character.isalpha() else "0" if character.isdigit() else character
    if character in _ACTS_AS:
        return _ACTS_AS[character]
    if category[0] == "L" or category == "Nl":
        name = unicodedata.name(character, "")
        return next((shape for shape, names in _SCRIPTS.items() if name.startswith(names)), "e")
    if category[0] == "M" or category == "Cf":
        return "m"
    return "9" if category == "Nd" else "s" if category[0] in "SN" else " "


_SHAPES = _Shapes()


def matching(pattern: str) -> Tokenizer:
    """A tokenizer whose words are the matches of a pattern in the text itself."""
    return lambda text: map(re.Match.span, re.finditer(pattern, text))


_RUN = r"(?:(?:[aeg][aegm]*+(?:[.':](?=[aeg]))?|[09][09m]*+(?:[.',;](?=[09]))?)++|k[km]*+)"
_LUCENE = matching(rf"(?:(?<!_)_++)?{_RUN}(?:_++{_RUN})*+_*+|hm*|t[tm]*")


def lucene(text: str) -> Iterable[tuple[int, int]]:
    """Unicode's word breaks: an apostrophe or full stop joins, and an ideograph stands alone."""
    return _LUCENE(text.translate(_SHAPES))


_MEILISEARCH = matching(r"[ae09msz$+<=>^`|~]+")


def meilisearch(text: str) -> Iterable[tuple[int, int]]:
    """Punctuation parts words, and symbols do not. Scripts that need a dictionary give none."""
    return _MEILISEARCH(text.translate(_SHAPES))


_HOST = r"[a0]++(?:[-_.][a0]++){0,20}\.aa++(?!0)"
_PART = r"(?>0*+[aeghkt9][aeghkt90mz]*)"
_POSTGRESQL = re.compile(
    rf"""
      (?P<protocol>a++://)  # which is not indexed
    | [a0]++(?:[-_.][a0]++){{0,20}}@{_HOST}  # an e-mail address
    | (?P<host>{_HOST})(?P<path>/[a0!#-;=?@\[\]_~]+)?  # a host or a URL
    | [-+]?0++(?:\.0++)++ | [-+]0++ | 0++(?![aeghkt9])  # a number
    | (?:[a0]++(?:\.(?=[a0_])|/)|/)(?:[a0_][-a0_]*+(?:[./](?=[a0_]))?)++  # a file
    | (?P<compound>{_PART}(?:-{_PART})++)
    | {_PART}
    """,
    re.VERBOSE,
)


def postgresql(text: str) -> Iterator[tuple[int, int]]:
    """Addresses and numbers are whole. A URL or hyphenated word comes whole and in its parts."""
    for found in _POSTGRESQL.finditer(text.translate(_SHAPES)):
        if not found["protocol"]:
            yield found.span()
        if found["path"]:
            yield from (found.span("host"), found.span("path"))
        elif found["compound"]:
            start = found.start()
            for part in found[0].split("-"):
                yield start, start + len(part)
                start += len(part) + 1
