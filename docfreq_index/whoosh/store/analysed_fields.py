"""How each field of an index is weighed: the prose by its analysis, and two kinds beside it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from docfreq_index.analysis.titles import Affixes
from docfreq_index.analysis.weights import Weights
from docfreq_index.arrays import Ints
from docfreq_index.counts import Counts
from docfreq_index.detect import Matcher
from docfreq_index.text import as_analyzer
from docfreq_index.whoosh.store.postings import Postings
from docfreq_index.whoosh.store.stored_text import lay_out, template_ngrams
from docfreq_index.whoosh.store.template_marks import Marks, among

type Texts = Callable[[str], Iterable[str]]  # a segment's stored values of the named field

_NONE = np.empty(0, np.int64)
_SPARE_BITS = 8


@dataclass(frozen=True)
class Seen:
    """Tells new documents from the fitted ones, well enough to count them.

    It keeps so few bits of each content hash that one text in some hundreds, whatever it says,
    passes for a fitted one. So it cannot confirm a guess at a document that was since deleted.
    """

    hashes: Ints
    bits: int

    @classmethod
    def of(cls, content_hashes: Ints) -> Self:
        bits = len(content_hashes).bit_length() + _SPARE_BITS
        return cls(np.unique(content_hashes & np.uint64(2**bits - 1)), bits)

    def strangers(self, counts: Counts) -> Ints:
        return np.flatnonzero(
            ~among(counts.content_hashes & np.uint64(2**self.bits - 1), self.hashes)
        )


@dataclass(frozen=True)
class Weighed:
    """A field whose occurrences count for more or less. `stamp` names the analysis that says so."""

    field: str
    stamp: str

    def weigh(self, counts: Counts) -> Weights:
        return Weights.even(counts)

    def mark(self, counts: Counts, places: Ints | None) -> Marks:
        """Weigh a segment whose tokens stand at these places."""
        return Marks.find(counts, places, self.weigh(counts), _NONE)

    def mark_postings(self, schema: Any, postings: Postings, texts: Texts, fast: bool) -> Marks:
        """The same, for a segment that is already written. For `fast`, see `lay_out`."""
        return self.mark(*postings.in_order())


@dataclass(frozen=True)
class Prose(Weighed):
    """An analysed field: the part of its analysis that commits and searches need."""

    matcher: Matcher
    terms: list[str]  # those of its templates, the commonest first
    seen: Seen | None  # if it was fitted on this index
    followers: tuple[Weighed, ...] = ()  # the title and n-gram fields that go with it
    is_format_1: bool = False

    def weigh(self, counts: Counts) -> Weights:
        return Weights.of(self.matcher, counts)

    def mark(self, counts: Counts, places: Ints | None) -> Marks:
        unseen = self.seen.strangers(counts) if self.seen else _NONE
        return Marks.find(counts, places, self.weigh(counts), unseen)

    def mark_postings(self, schema: Any, postings: Postings, texts: Texts, fast: bool) -> Marks:
        counts, places = postings.in_order()
        if (field := schema[self.field]).stored and places is not None:
            lay_out(counts, texts(self.field), as_analyzer(field.analyzer), fast)
        return self.mark(counts, places)

    def what_is_gone(self) -> str:
        some = ", ".join(self.terms[:5])
        return (
            f"Template occurrences of {len(self.terms):,} terms (such as {some}) were left out of "
            f"{self.field!r}. Only a new index can bring them back."
        )


@dataclass(frozen=True)
class Title(Weighed):
    affixes: Affixes

    def weigh(self, counts: Counts) -> Weights:
        return self.affixes.weigh(counts)


@dataclass(frozen=True)
class Ngrams(Weighed):
    """A field of n-grams, as for autocomplete, that may be made from the text of `source`."""

    source: str
    matcher: Matcher

    def mark_postings(self, schema: Any, postings: Postings, texts: Texts, fast: bool) -> Marks:
        counts = Counts(postings.matrix(), postings.terms)
        template = template_ngrams(counts, texts(self.source), self.matcher, schema[self.field])
        return Marks.find(counts, None, Weights.cut(template), _NONE)
