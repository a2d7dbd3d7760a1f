"""The passages of some documents, each as a hash that is the same in any corpus.

These hashes are stored with an analysis, so changing one needs a new format version.
"""

from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docfreq_index.arrays import Bools, Ints, offsets, owners, running_sums
from docfreq_index.counts import Counts
from docfreq_index.counts.hashing import mixed
from docfreq_index.counts.layout import (
    CODE,
    FLAG_BITS,
    LINE,
    PAGE,
    QUOTED,
    RUNNING,
    SENTENCE,
    TARGET,
)
from docfreq_index.detect.passages.rows import Rows
from docfreq_index.detect.passages.table import key_of

RUN = 4  # terms: three recur by chance in any prose, and five miss a short header
SPELLING_BITS = 24

_UNBROKEN = 150  # tokens: a longer line has lost its line breaks
_LONG = 30  # so has one that is longer than this and than the rest of its page
_SHORT = 6  # terms: as many longer sentences open with "Please" as with any label
_OPENS = 0  # the start of a sentence, as a unit beside SENTENCE and LINE
_BASE = np.uint64(0x9E3779B97F4A7C15)
_EDGE, _NUMBER, _OPENING = map(np.uint64, (0x5851F42D4C957F2D, 0x14057B7EF767814F, 0x2545F491))


class Spans(NamedTuple):
    """Stretches of tokens, in order, and the key of each."""

    starts: Ints
    stops: Ints
    keys: Ints


class Keys:
    """The runs, sentences and lines of some documents whose word order is known.

    Attributes:
        document, flags, is_number: Of each token.
        pages: The first token of each document and page, and then the number of tokens.
    """

    def __init__(self, counts: Counts, *, use_layout: bool = True) -> None:
        assert counts.order is not None
        layout = counts.layout if use_layout else None
        self.counts, self.order, self.has_layout = counts, counts.order, layout is not None
        self.document = owners(counts.lengths)
        self._layout = np.zeros(len(self.order), np.uint32) if layout is None else layout
        self.flags = self._layout.astype(np.uint16)
        self.flags[offsets(counts.lengths)[:-1][counts.lengths > 0]] |= SENTENCE | LINE | PAGE
        self.is_number: Bools = counts.is_number.take(counts.order)
        self.pages = self.bounds(PAGE)
        self._is_token = np.zeros(len(self) + (RUN - 1) * len(self.pages), bool)
        self._is_token[np.arange(len(self)) + (RUN - 1) * (1 + owners(np.diff(self.pages)))] = True

    def __len__(self) -> int:
        return len(self.flags)

    def bounds(self, flag: int) -> Ints:
        """The tokens that start a sentence, line or page, and then the number of tokens."""
        return np.append(np.flatnonzero(self.flags & flag > 0), len(self))

    def runs(self) -> Ints:
        """Every run of `RUN` terms and edges. In a run that is half words, any number will do."""
        terms = self._with_edges(self._exact, _EDGE)
        numbers = self._with_edges(2 * self.is_number.view(np.int8) - 1, 0)  # words are -1
        few_words = np.flatnonzero(reduce(np.add, windows(numbers)) > 0)
        exact = _joined([window[few_words] for window in windows(terms)])
        terms[numbers > 0] = _NUMBER
        runs = _joined(windows(terms))
        runs[few_words] = exact
        return key_of(runs)

    @cached_property
    def unbroken(self) -> Bools:
        """Which tokens are in text that has lost its line breaks, or whose layout is unknown."""
        lines = self.bounds(LINE)
        sizes, page = np.diff(lines), self.pages.searchsorted(lines[:-1], "right") - 1
        others = np.diff(self.pages)[page] - sizes
        unbroken = (sizes > _UNBROKEN) | (others == 0) | (sizes > others.clip(_LONG))
        return np.asarray(np.repeat(unbroken, sizes) & (self.flags & CODE == 0))

    @cached_property
    def pairs(self) -> Spans:
        """Every two words in a row in unbroken text, where they may once have been a line."""
        words = self.unbroken & ~self.is_number
        starts = np.flatnonzero(words[:-1] & words[1:] & (self.flags[1:] & LINE == 0))
        first, second = (self.counts.term_hashes.take(self.order[starts + at]) for at in (0, 1))
        second += self._layout[starts + 1] >> FLAG_BITS
        return Spans(starts, starts + 2, key_of(_joined([first, second])))

    @cached_property
    def terms(self) -> Ints:
        """The key of each column of the counts."""
        return key_of(self.counts.term_hashes)

    @cached_property
    def sentences(self) -> Spans:
        return self._as_written(SENTENCE)

    @cached_property
    def lines(self) -> Spans:
        """A line of one sentence has that sentence's key."""
        return self._as_written(LINE)

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.bounds(LINE), self._exact, self.is_number, self.flags, self.unbroken)

    def by_terms(self, *stretches: tuple[Ints, Ints]) -> list[Ints]:
        """For each set of starts and stops, keys of their terms in order, whatever is between."""
        seen = self.flags & TARGET == 0
        # Weighing each term by its place tells "dog bites man" from "man bites dog".
        terms, places = self._exact * seen, running_sums(seen)
        plain, weighted = running_sums(terms), running_sums(terms * places[1:])
        return [
            key_of(mixed(weighted[b] - weighted[a] - (plain[b] - plain[a]) * places[a]))
            for a, b in stretches
        ]

    @cached_property
    def openings(self) -> Ints:
        """For each sentence, a key of how it starts: with one term if it is short, or with two."""
        return key_of(mixed(self._units[_OPENS].keys + _OPENING))

    def spellings(self, runs: Ints) -> Ints:
        """For some runs, a checksum of their very numbers and of what is between their terms."""
        terms = self._with_edges(self._exact, _EDGE)
        written = terms + self._with_edges(self._layout >> FLAG_BITS, 0)
        rest = [window[runs] for window in windows(written)[1:]]
        return _joined([terms[runs], *rest]) >> np.uint64(64 - SPELLING_BITS)

    def witnesses(self, distinct: Bools) -> Ints:
        """Each token's document, or -1 where it is no evidence: a quotation, or a mere copy."""
        counted = distinct.repeat(self.counts.lengths) & (self.flags & (QUOTED | RUNNING) == 0)
        return np.where(counted, self.document, -1)

    def evidence(self, distinct: Bools) -> tuple[Ints, Ints]:
        """The key and the document of each passage that counts."""
        document = self.witnesses(distinct)
        matrix = self.counts.matrix
        keys = [self.runs(), self.pairs.keys, self.terms.take(matrix.indices)]
        documents = [
            self.of_runs(document),
            document[self.pairs.starts],
            owners(np.diff(matrix.indptr)),
        ]
        if self.has_layout:
            sentences, lines = self.sentences, self.lines
            first, stop = sentences.starts.searchsorted([lines.starts, lines.stops])
            several = stop - first > 1
            keys += [sentences.keys, self._units[SENTENCE].keys]
            keys += [lines.keys[several], self._units[LINE].keys[several]]
            documents += 2 * [document[sentences.starts]] + 2 * [document[lines.starts[several]]]
            keys += [self.openings, self.rows.keys]
            documents += [document[sentences.starts], document[self.rows.starts]]
        every = np.concatenate(documents)
        counted = np.append(distinct, False).take(every)
        return np.concatenate(keys)[counted], every[counted]

    def first_runs(self, tokens: Ints) -> Ints:
        """For some tokens, the first of the `RUN` runs that hold each."""
        return np.flatnonzero(self._is_token)[tokens] - RUN + 1

    def of_runs(self, of_tokens: Ints) -> Ints:
        """For each run, the highest of its tokens' values."""
        return reduce(np.maximum, windows(self._with_edges(of_tokens, -1)))

    def of_tokens[T: np.generic](self, of_runs: NDArray[T], skipped: int = 0) -> NDArray[T]:
        """For each token, the highest value of a run that holds it and `skipped` more before it."""
        best: NDArray[T] = reduce(np.maximum, windows(of_runs)[: RUN - skipped])
        return np.asarray(best[self._is_token[RUN - 1 : 1 - RUN]])

    def _with_edges(self, values: Ints, edge: int | np.uint64) -> Ints:
        """With `RUN` − 1 edges around each page."""
        spread = np.full(len(self._is_token), edge, values.dtype)
        spread[self._is_token] = values
        return spread

    @property
    def _exact(self) -> Ints:
        """The hash of each token's term, which is too large and too cheap to keep."""
        return self.counts.term_hashes.take(self.order)

    @cached_property
    def _units(self) -> dict[int, Spans]:
        """The sentences, their openings and the lines, by their terms alone."""
        sentences, lines = self.bounds(SENTENCE), self.bounds(LINE)
        stretches = {
            SENTENCE: (sentences[:-1], sentences[1:]),
            _OPENS: (sentences[:-1], sentences[:-1] + 1 + (np.diff(sentences) > _SHORT)),
            LINE: (lines[:-1], lines[1:]),
        }
        keys = self.by_terms(*stretches.values())
        return {
            unit: Spans(*stretches[unit], own) for unit, own in zip(stretches, keys, strict=True)
        }

    def _as_written(self, flag: int) -> Spans:
        starts, stops, keys = self._units[flag]
        written = np.add.reduceat(self._layout >> FLAG_BITS, starts, dtype=np.uint64)
        return Spans(starts, stops, key_of(mixed(keys + written)))


def windows[T: np.generic](values: NDArray[T]) -> list[NDArray[T]]:
    """`RUN` views, whose items at one index are the values of one run."""
    return [values[step : len(values) - RUN + 1 + step] for step in range(RUN)]


def _joined(terms: list[Ints]) -> Ints:
    joined = terms[0] * _BASE
    for term in terms[1:]:
        joined += term
        joined *= _BASE
    return joined
