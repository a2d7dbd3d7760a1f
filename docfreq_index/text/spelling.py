"""One spelling for the several ways in which the same word can be typed."""

import re
import string
import unicodedata
from functools import lru_cache

NARROW = {ord(letter) + 0xFEE0: letter for letter in string.ascii_letters + string.digits}
_WIDE_RUN = re.compile("[０-９Ａ-Ｚａ-ｚ]+")

# Radicals, ligatures, Arabic letter shapes, and wide and narrow letters. NFKC of everything would
# also turn m² into m2, and take Thai's ำ apart.
_PRESENTATION_FORMS = re.compile("[\u2f00-\u2fdf\ufb00-\uffef]+")
_OPTIONAL = re.compile(
    "[ "  # from a ligature of several words
    "\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef\u20e3"  # choices of a glyph
    "\u0591-\u05c7"  # Hebrew points
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"  # Arabic vowel marks, and stretching
    "\u0730-\u074a]"  # Syriac vowel marks
    "|(?<=[\u0400-\u04ff])[\u0300\u0301]"  # Cyrillic stress
)


def narrowed(text: str) -> str:
    """The text with full-width letters and digits as ASCII. No character moves."""
    return _WIDE_RUN.sub(lambda run: run[0].translate(NARROW), text)


@lru_cache(1 << 17)
def folded(word: str) -> str:
    """In NFKC and lower case."""
    return unicodedata.normalize("NFKC", word).lower()


def as_typed(word: str) -> str:
    """As people type it in a query: composed, in lower case, with no optional or invisible mark."""
    if not word.isprintable():
        word = "".join([each for each in word if unicodedata.category(each) != "Cf"])
    word = _PRESENTATION_FORMS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), word)
    return _OPTIONAL.sub("", unicodedata.normalize("NFC", word)).lower()
