"""The standard analyzer's terms wherever those are right, and whole words in every script."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from docfreq_index.arrays import ranges
from docfreq_index.parallel import map_in_processes, map_in_threads
from docfreq_index.text.analyzer import Span, built_in
from docfreq_index.text.scanner import Words, find_words
from docfreq_index.text.segmentation import hard_places, words
from docfreq_index.text.spelling import as_typed
from docfreq_index.text.standard import Standard
from docfreq_index.text.tokens import Counted, characters, code_points

_FEW = 0.02  # of the characters; with more hard ones, Python outweighs the compiled scanner


@built_in
class Unicode(Standard):
    """Words of any script, without English stop words."""

    name = "unicode"

    @property
    def whoosh(self) -> Any:
        from docfreq_index.text.tokenizer import BuiltInTokenizer

        return BuiltInTokenizer(self.describe())

    def terms(self, text: str) -> list[str]:
        if not len(hard_places(text)):
            return super().terms(text)
        return [word for word in words(text)[0] if word not in self.stop_words]

    def spans(self, text: str) -> list[Span]:
        if not len(hard_places(text)):
            return super().spans(text)
        found, spans = words(text)
        every = zip(found, *spans.T.tolist(), strict=True)
        return [span for span in every if span[0] not in self.stop_words]

    def spelling(self, text: str) -> str:
        return as_typed(text)

    def equals_standard_on(self, texts: Iterable[str]) -> bool:
        hard = (text for text in texts if len(hard_places(text)))
        return all(self.terms(text) == Standard.terms(self, text) for text in hard)

    def check_suits(self, corpus: Counted) -> None:
        """It suits every corpus."""

    def _scan(self, batches: Iterable[list[str]]) -> Iterator[Words]:
        batches = iter(batches)
        first = list(islice(batches, 1))
        sample = "".join(chain.from_iterable(first))
        holds_the_gil = len(hard_places(sample)) > _FEW * len(sample)
        spread = map_in_processes if holds_the_gil else map_in_threads
        yield from spread(_find_words, chain(first, batches))


def _find_words(texts: list[str]) -> Words:
    """The compiled scanner's, but for those between spaces that have a hard character too."""
    scanned, text = find_words(texts), " ".join([*texts, ""])
    if not len(hard := hard_places(text)):
        return scanned
    codes = code_points(text)
    edges = np.append(0, np.flatnonzero(codes <= ord(" ")) + 1)
    chosen = np.unique(edges.searchsorted(hard, "right"))
    stretches = np.column_stack((edges[chosen - 1], edges[chosen]))  # each ends with its space
    places = ranges(stretches[:, 0], np.diff(stretches).ravel())
    found, spans = words(characters(codes[places]))
    return scanned.replacing(stretches, found, places[spans])
