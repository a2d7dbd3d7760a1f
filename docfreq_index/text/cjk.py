"""Chinese, Japanese and Korean text without a dictionary: character pairs, or given words."""

import re
from functools import cache
from itertools import filterfalse
from typing import Any

import numpy as np

from docfreq_index.text.analyzer import Analyzer, Span, built_in
from docfreq_index.text.spelling import NARROW, folded, narrowed
from docfreq_index.text.tokens import Counted, Tokens

_CJK = (
    "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Han
    "\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9d"  # kana
    "\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3"  # Hangul
)
_VOICING = "\u3099\u309a\uff9e\uff9f"  # marks that belong to the kana before them
_CHARACTER = f"[{_CJK}][{_VOICING}]?+"
_OTHER = rf"[^\W{_CJK}{_VOICING}]"
# A lookahead, because pairs overlap.
_PAIR_OR_WORD = (
    f"(?=({_CHARACTER}{_CHARACTER}|(?<![{_CJK}{_VOICING}]){_CHARACTER}|(?<!{_OTHER}){_OTHER}+))"
)
_SPACED_WORD = re.compile(r"(?<!\S)(?:[^\s\w]|_)*+\w\S*")
_LETTERS_PER_CJK_CHARACTER = 2.5  # a word is about five letters, or two such characters

# Classes this large take milliseconds to compile, which English text should not pay.
_pattern = cache(re.compile)


def is_mostly_cjk(corpus: Counted) -> bool:
    """Whether most words of a corpus are in Chinese, Japanese or Korean script."""
    if not any(map(_pattern(f"[{_CJK}]").search, filterfalse(str.isascii, corpus.terms))):
        return False

    def total(letter: str) -> float:
        runs = map(_pattern(f"{letter}+").findall, corpus.terms)
        return float(np.average([sum(map(len, found)) for found in runs], weights=corpus.term_cf))

    return total(f"[{_CJK}]") * _LETTERS_PER_CJK_CHARACTER > total(_OTHER)


@built_in
class Bigrams(Analyzer):
    """Overlapping pairs of CJK characters. One that stands alone, and other words, stay whole."""

    name = "cjk"

    @property
    def whoosh(self) -> Any:
        from docfreq_index.text.tokenizer import BuiltInTokenizer

        return BuiltInTokenizer(self.describe())

    def terms(self, text: str) -> list[str]:
        return list(map(folded, _pattern(_PAIR_OR_WORD).findall(text)))

    def spans(self, text: str) -> list[Span]:
        matches = _pattern(_PAIR_OR_WORD).finditer(text)
        return [(folded(found[1]), found.start(1), found.end(1)) for found in matches]

    def _tokens_of(self, texts: list[str]) -> Tokens:
        return Tokens.of(map(_pattern(_PAIR_OR_WORD).findall, texts)).renamed(folded)


@built_in
class Whitespace(Analyzer):
    """What stands between spaces, in lower case and narrow, unless it is only punctuation."""

    name = "whitespace"

    @property
    def whoosh(self) -> Any:
        from whoosh.analysis import CharsetFilter, LowercaseFilter, RegexTokenizer

        return RegexTokenizer(_SPACED_WORD.pattern) | CharsetFilter(NARROW) | LowercaseFilter()

    def terms(self, text: str) -> list[str]:
        return list(map(str.lower, _SPACED_WORD.findall(narrowed(text))))

    def spans(self, text: str) -> list[Span]:
        matches = _SPACED_WORD.finditer(narrowed(text))
        return [(found[0].lower(), found.start(), found.end()) for found in matches]
