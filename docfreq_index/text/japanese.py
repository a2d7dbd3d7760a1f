"""Japanese words, as MeCab finds them with the IPA dictionary."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from docfreq_index.arrays import Ints, offsets
from docfreq_index.errors import MissingExtraError, SettingsError, did_you_mean, needs_extra
from docfreq_index.text.analyzer import Analyzer, Span, built_in
from docfreq_index.text.spelling import folded, narrowed
from docfreq_index.text.tokens import Tokens, code_points, joined

# How the tag of a kept word starts.
_TAGS = {"all": "", "nouns": "名詞", "proper-nouns": "名詞,固有名詞"}
# A line for each word: itself, a tab and its tag. Unknown words count as nouns, as in the paper.
_TAGGED = r"-F '%m\t%f[0],%f[1]\n' -U '%m\t名詞,%f[1]\n' -E '\n'"

# Lines are segmented one by one, so that a template's words do not depend on the text around it.
# MeCab stops at a NUL, cannot be given a surrogate, and crashes on a very long line, which is
# therefore cut, after a sentence or a space if it has one.
_IN_LINE = r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029\0\ud800-\udfff]"
_LINE = re.compile(
    rf"{_IN_LINE}{{1,2000}}+(?!{_IN_LINE})|{_IN_LINE}{{,2000}}[。 ]|{_IN_LINE}{{2000}}"
)
_BLANK = re.compile(r"[\s\ud800-\udfff]")


@built_in
class Japanese(Analyzer):
    """Words as written, folded for width and case, without punctuation."""

    name = "japanese"

    def __init__(self, parts_of_speech: str = "all") -> None:
        if parts_of_speech not in _TAGS:
            hint = did_you_mean(parts_of_speech, _TAGS, 0)
            raise SettingsError(f"unknown parts_of_speech {parts_of_speech!r}{hint}")
        self.parts_of_speech = parts_of_speech

    @property
    def whoosh(self) -> Any:
        from docfreq_index.text.tokenizer import BuiltInTokenizer

        return BuiltInTokenizer(self.describe())

    def terms(self, text: str) -> list[str]:
        if self.parts_of_speech != "all":
            return [term for term, _, _ in self.spans(text)]
        return list(filter(None, map(_term, _segmented(text))))

    def spans(self, text: str) -> list[Span]:
        spans = []
        text, end = narrowed(text), 0
        for word, kept in self._words(text):
            start = text.index(word, end)
            end = start + len(word)
            if kept and (term := _term(word)):
                spans.append((term, start, end))
        return spans

    def describe(self) -> dict[str, Any]:
        return {"name": self.name, "parts_of_speech": self.parts_of_speech}

    def _tokenize_batch(self, texts: list[str], spans: bool) -> Tokens:
        if self.parts_of_speech != "all":
            return super()._tokenize_batch(texts, spans)
        words = Tokens.of(map(_segmented, texts))
        if spans:
            # The words are the characters that are not blank, in order, so their sizes place them.
            places = joined(list(map(_not_blank, texts)), np.int64)
            bounds = offsets(np.fromiter(map(len, words.terms), np.int64)[words.order])
            if bounds[-1] != len(places):
                return super()._tokenize_batch(texts, spans)
            edges = places[bounds[:-1]], places[bounds[1:] - 1] + 1
            words = replace(words, spans=np.column_stack(edges))
        return words.renamed(_term)

    def _words(self, text: str) -> Iterator[tuple[str, bool]]:
        """Every word and mark, with whether its part of speech is wanted."""
        wanted = _TAGS[self.parts_of_speech]
        for line in _LINE.findall(text):
            for entry in _tagger(_TAGGED if wanted else "-Owakati").parse(line).split("\n"):
                words, _, tag = entry.partition("\t")
                kept = tag.startswith(wanted)
                for word in words.split():
                    yield word, kept


def _segmented(text: str) -> list[str]:
    return " ".join(map(_tagger("-Owakati").parse, _LINE.findall(narrowed(text)))).split()


def _not_blank(text: str) -> Ints:
    return np.flatnonzero(code_points(_BLANK.sub("\0", text)))


@lru_cache(1 << 17)
def _term(word: str) -> str:
    """The term for a word, or nothing for punctuation."""
    return folded(word) if any(map(str.isalnum, word)) else ""


@cache
def _tagger(output: str) -> Any:
    """Threads can share one, since fugashi holds the GIL while it parses."""
    if sys.version_info >= (3, 15) and not find_spec("fugashi"):  # the extra leaves it out there
        raise MissingExtraError(
            "the japanese analyzer needs Python 3.14, since fugashi has no build for later ones; "
            "the unicode analyzer reads Japanese without it"
        )
    with needs_extra("japanese"):
        import fugashi
        import ipadic

    return fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} {output}")
