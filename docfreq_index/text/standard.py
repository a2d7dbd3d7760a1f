"""Whoosh's StandardAnalyzer and StemmingAnalyzer, term for term."""

import re
from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from docfreq_index.errors import InputError
from docfreq_index.parallel import map_in_processes, map_in_threads
from docfreq_index.text.analyzer import Analyzer, Span, built_in
from docfreq_index.text.cjk import is_mostly_cjk
from docfreq_index.text.lexicon import Lexicon
from docfreq_index.text.scanner import Words, find_words
from docfreq_index.text.tokens import Counted, Tokens, Vocabulary

_WORD = re.compile(r"\w+(?:\.\w+)*")
_ONE_LETTER = re.compile(r"""(?<![^\s("':])(?<!\w')[^\W\d_](?=[+#]*[)"',.?!]*(?:\s|$))""")
# Whoosh's list, spelt out because counting has no other reason to import Whoosh.
_STOP_WORDS = """
    a an and are as at be by can for from have if in is it may not of on or tbd that the this to
    us we when will with yet you your
"""


@built_in
class Standard(Analyzer):
    """Lower-cased words of two characters or more, without English stop words.

    It and its subclasses refuse a text of over 500 million characters, and a vocabulary of 4 GB.
    """

    name = "standard"
    stop_words = frozenset(_STOP_WORDS.split())
    local_map = staticmethod(map_in_threads)  # the compiled scanner releases the GIL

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

    def check_suits(self, corpus: Counted) -> None:
        if is_mostly_cjk(corpus):
            raise InputError(
                f"the text is mostly Chinese, Japanese or Korean, which the {self.name} analyzer "
                "cannot split into words; unicode can, and so can --analyzer japanese, cjk "
                "(character pairs) or whitespace (text that is already segmented)"
            )

    def _tokenize_batches(self, batches: Iterable[list[str]], spans: bool) -> Iterator[Tokens]:
        lexicon = Lexicon(self.stop_words)
        return (lexicon.tokens(words, spans) for words in self._scan(batches))

    def _scan(self, batches: Iterable[list[str]]) -> Iterator[Words]:
        return map_in_threads(find_words, batches)


@built_in
class Stemming(Standard):
    """The standard terms, cut to their Porter stems."""

    name = "stemming"
    stems = True
    local_map = staticmethod(map_in_processes)

    @property
    def whoosh(self) -> Any:
        from whoosh.analysis import StemmingAnalyzer

        return StemmingAnalyzer()

    def terms(self, text: str) -> list[str]:
        return list(map(_stem, super().terms(text)))

    def spans(self, text: str) -> list[Span]:
        return [(_stem(word), start, end) for word, start, end in super().spans(text)]

    def _tokenize_batches(self, batches: Iterable[list[str]], spans: bool) -> Iterator[Tokens]:
        waiting: deque[Tokens] = deque()

        def new_words(stream: Iterable[Tokens]) -> Iterator[list[str]]:
            n_seen = 0
            for tokens in stream:
                waiting.append(tokens)
                new, n_seen = tokens.terms[n_seen:], len(tokens.terms)
                yield new

        # Each distinct word is stemmed once, in the batch where it first comes.
        vocabulary, stem_of = Vocabulary(), array("i")
        words = new_words(super()._tokenize_batches(batches, spans))
        for stems in map_in_processes(_stem_all, words):
            stem_of.frombytes(vocabulary.number(stems).tobytes())
            tokens = waiting.popleft()
            order = np.frombuffer(stem_of, np.int32)[tokens.order]
            yield replace(tokens, terms=vocabulary.terms, order=order)


def one_letter_advice(query: str, analyzer: Analyzer) -> str | None:
    """A sentence on how to keep words such as C and R, if the analyzer drops one from a query."""
    for letter in _ONE_LETTER.findall(query):
        if letter.lower() not in analyzer.stop_words and not analyzer.terms(letter):
            return (
                f"Words of one letter, such as {letter!r}, are left out; to keep them, read the "
                "documents with --analyzer cjk, which also reads English, or Whoosh's "
                "StandardAnalyzer(minsize=1)."
            )
    return None


def _stem_all(words: list[str]) -> list[str]:
    from whoosh.lang.porter import stem

    return list(map(stem, words))


@lru_cache(1 << 17)
def _stem(word: str) -> str:
    return _stem_all([word])[0]
