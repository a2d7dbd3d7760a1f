"""Whoosh's StandardAnalyzer and StemmingAnalyzer, term for term."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from docfreq_index.arrays import Ints
from docfreq_index.errors import InputError
from docfreq_index.text.analyzer import Analyzer, Span
from docfreq_index.text.cjk import is_mostly_cjk
from docfreq_index.text.scanner import scan
from docfreq_index.text.streams import map_in_processes, map_in_threads
from docfreq_index.text.tokens import Tokens

_WORD = re.compile(r"\w+(?:\.\w+)*")
# Whoosh's list, spelt out because counting has no other reason to import Whoosh.
_STOP_WORDS = """
    a an and are as at be by can for from have if in is it may not of on or tbd that the this to
    us we when will with yet you your
"""


class Standard(Analyzer):
    """Lower-cased words of two characters or more, without English stop words."""

    name = "standard"
    stop_words = frozenset(_STOP_WORDS.split())

    _batch_characters = 1 << 20

    @property
    def whoosh(self) -> Any:
        from whoosh.analysis import StandardAnalyzer

        return StandardAnalyzer()

    def terms(self, text: str) -> list[str]:
        words = map(str.lower, _WORD.findall(text))
        return [word for word in words if len(word) > 1 and word not in self.stop_words]

    def spans(self, text: str) -> list[Span]:
        return [
            (word, found.start(), found.end())
            for found in _WORD.finditer(text)
            if len(word := found[0].lower()) > 1 and word not in self.stop_words
        ]

    def check_suits(self, texts: Sequence[str], weights: Ints | None = None) -> None:
        if is_mostly_cjk(texts, weights):
            raise InputError(
                f"the text is mostly Chinese, Japanese or Korean, which the {self.name} analyzer "
                "cannot split into words; choose --analyzer japanese, cjk (character pairs, any "
                "of the three) or whitespace (text that is already segmented)"
            )

    def _tokenize_batches(self, batches: Iterable[list[str]], spans: bool) -> Iterator[Tokens]:
        return map_in_threads(lambda texts: scan(texts, self.stop_words, spans), batches)


class Stemming(Standard):
    """The standard terms, cut to their Porter stems."""

    name = "stemming"
    stems = True

    @property
    def whoosh(self) -> Any:
        from whoosh.analysis import StemmingAnalyzer

        return StemmingAnalyzer()

    @property
    def unstemmed(self) -> Analyzer:
        return Standard()

    def terms(self, text: str) -> list[str]:
        return list(map(_stem, super().terms(text)))

    def spans(self, text: str) -> list[Span]:
        return [(_stem(word), start, end) for word, start, end in super().spans(text)]

    def _tokenize_batches(self, batches: Iterable[list[str]], spans: bool) -> Iterator[Tokens]:
        return map_in_processes(_stemmed, super()._tokenize_batches(batches, spans))


def _stemmed(tokens: Tokens) -> Tokens:
    return tokens.renamed(map(_stem, tokens.terms))


@lru_cache(1 << 17)
def _stem(word: str) -> str:
    from whoosh.lang.porter import stem

    return str(stem(word))
