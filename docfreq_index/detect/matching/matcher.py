"""Recognising known templates in any document. Plain numpy, so that nothing here compiles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Literal, Self

import msgspec
import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from docfreq_index.arrays import Bools, Ints, Sparse, owners
from docfreq_index.counts import Counts
from docfreq_index.counts.layout import Units
from docfreq_index.detect.matching.by_counts import Bags, BagTable
from docfreq_index.detect.matching.by_order import LinkTable
from docfreq_index.detect.matching.cutting import Mark, cut_out, marks_of
from docfreq_index.detect.matching.known import Located
from docfreq_index.detect.matching.part import UNKNOWN
from docfreq_index.detect.matching.phrases import PhraseTable
from docfreq_index.detect.matching.stream import Stream
from docfreq_index.detect.passages.keys import Keys
from docfreq_index.detect.passages.pieces import Pieces
from docfreq_index.detect.rules import Rules
from docfreq_index.errors import InputError, did_you_mean
from docfreq_index.parallel import batched, map_in_threads, spread
from docfreq_index.settings import Settings
from docfreq_index.storage import File, Format
from docfreq_index.text import Analyzer, AnalyzerLike, Tokens, restore_analyzer
from docfreq_index.text.analyzer import strings

type Status = Literal["filtered", "disabled", "shared"]

_FORMAT = Format("matcher", 2)
_COMPILING_PAYS = 1_000_000  # characters
_BATCH_CHARACTERS = 2_000_000  # cutting takes twenty times their memory


@dataclass(frozen=True)
class Match:
    """Which occurrences in some documents are template.

    Attributes:
        matrix: The occurrences to filter, with the rows and columns of the counts that were given.
        mask: The same for each token of `counts.order`, or None without word order.
        carriers: Documents × templates: the tokens of each template, whether filtered or not.
        templates: For each token, the number of its template, or -1. None without word order.
        copies: For each token, how many of the fitted documents share its passage, or 0 for under
            `min_documents`. None unless the default method was fitted with word order.
    """

    matrix: Sparse
    mask: Bools | None
    carriers: Sparse
    templates: Ints | None
    copies: Ints | None


@dataclass(frozen=True)
class Occurrences:
    """Occurrences of terms in documents, each entry with the number of the template that has them.

    That number is -1 for none, and one past the last template for the method's own phrases.
    """

    document: Ints
    column: Ints
    count: Ints
    template: Ints

    @classmethod
    def of_tokens(cls, counts: Counts, template: Ints) -> Self:
        assert counts.order is not None
        return cls(owners(counts.lengths), counts.order, np.ones_like(template), template)

    def __getitem__(self, chosen: Bools) -> Occurrences:
        return Occurrences(*(array[chosen] for array in vars(self).values()))

    def by_term(self, n_documents: int, n_terms: int) -> Sparse:
        entries = (self.count, (self.document, self.column))
        return sp.csr_array(entries, (n_documents, n_terms), np.int32)

    def by_template(self, n_documents: int, n_templates: int) -> Sparse:
        own = self[(self.template >= 0) & (self.template < n_templates)]
        entries = (own.count, (own.document, own.template))
        return sp.csr_array(entries, (n_documents, n_templates), np.int32)


class Matcher:
    """The part of an analysis that recognises its templates.

    Attributes:
        statuses: Of each template, by its number in `rules.names`.
        n_documents: The distinct documents that `Match.copies` are out of, or else 0.
    """

    def __init__(self, rules: Rules, settings: Settings, analyzer: Analyzer | None) -> None:
        self.rules = rules
        self.settings = settings
        self.analyzer = analyzer
        self.n_documents = rules.passages.n_documents if rules.passages else 0
        self._known = set(chain(rules.terms, *rules.phrases, *map(str.split, rules.spoken)))
        added = list(filter(None, map(self.terms_of, settings.add)))
        self.added = {phrase[0] for phrase in added if len(phrase) == 1}
        self.protected = {term for words in settings.protect for term in self.terms_of(words)}
        vocabulary = chain(rules.terms, *rules.phrases, *added, self.protected)
        self._numbers = {term: number for number, term in enumerate(dict.fromkeys(vocabulary))}
        self._protected = self._number(list(self.protected))
        self._phrases, self._added = (
            PhraseTable([[self._numbers[term] for term in phrase] for phrase in phrases])
            for phrases in (rules.phrases, added)
        )
        self._links = LinkTable(rules.parts, len(self._numbers)) if rules.has_links else None
        self._bags = BagTable(rules.parts, len(self._numbers))
        self.statuses = self._statuses()
        # Both end with the entry for number -1.
        self._template_of = np.array([*rules.template_of, -1], np.int32)
        self._filtered = np.array([*(each == "filtered" for each in self.statuses), True, False])

    def holding(self, entry: str) -> list[int]:
        """The numbers of the templates that a name or a quotation in the settings stands for."""
        return self.rules.holding(entry, self._split)

    def complaints(self) -> list[str]:
        """One for each entry of `disable` and `enable` that stands for no template."""
        names = self.rules.names
        return [
            f"{setting}: no template is named or says {entry!r}{did_you_mean(entry, names)}"
            for setting in ("disable", "enable")
            for entry in getattr(self.settings, setting)
            if not self.holding(entry)
        ]

    def match(self, counts: Counts) -> Match:
        """Match any documents, seen or not. Their word order and layout are used where known."""
        located = None if counts.order is None else self.locate(counts)
        found = Occurrences.of_tokens(counts, located.template) if located else self.find(counts)
        cut = self.choose(found, counts.terms, counts.lengths, ordered=bool(located))
        return Match(
            found[cut].by_term(*counts.matrix.shape),
            cut if located else None,
            found.by_template(len(counts), len(self.rules.names)),
            located.template if located else None,
            located.copies if located else None,
        )

    def mask(self, terms: Sequence[str]) -> Bools:
        """Which of one document's terms, given in order, are template."""
        counts = Counts.from_tokens(Tokens.of([terms]))
        return self._cut(counts, self.locate(counts))

    def locate(self, counts: Counts) -> Located:
        """What the rules say of each token, whatever the settings."""
        found = list(map_in_threads(self._locate, counts.batches()))
        if len(found) == 1:
            return found[0]
        template, *others = zip(*found, strict=True)
        rest = (None if each[0] is None else np.concatenate(each) for each in others)
        return Located(np.concatenate(template), *rest)

    def find(self, counts: Counts) -> Occurrences:
        """What the rules recognise, whatever the settings. With word order, an entry a token."""
        if counts.order is not None:
            return Occurrences.of_tokens(counts, self.locate(counts).template)
        numbers = self._number(counts.terms)
        known = np.flatnonzero(numbers != UNKNOWN)
        columns = np.zeros(len(self._numbers), np.int64)
        columns[numbers[known]] = known
        shape = (len(numbers), len(columns))
        renumber = sp.csr_array((np.ones(len(known), np.int32), (known, numbers[known])), shape)
        bags = Bags(counts.matrix @ renumber, counts.lengths)
        documents, terms, amounts, part = self._bags.locate(bags)
        template = self._template_of[part]
        template[self._phrases.locate(terms, None)] = len(self.rules.names)
        return Occurrences(documents, columns[terms], amounts, template)

    def choose(
        self, found: Occurrences, terms: Sequence[str], lengths: Ints, *, ordered: bool = False
    ) -> Bools:
        """What the settings cut of what was found. No document is ever emptied."""
        cut: Bools = self._filtered[found.template]
        if self.settings.add or self.protected:
            numbers = self._number(terms)[found.column]
            cut |= self._added.locate(numbers, lengths if ordered else None)
            cut &= ~np.isin(numbers, self._protected)
        emptied = np.bincount(found.document[cut], found.count[cut], len(lengths)) == lengths
        cut &= ~emptied[found.document]
        return cut

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each stretch of template text."""
        return self._spans([text])[0]

    def strip(self, text: str) -> str:
        """The text with its template occurrences cut out, and all else as it was."""
        return cut_out(text, self.spans(text))

    def strip_all(self, texts: Iterable[str]) -> list[str]:
        """`strip` for a batch of texts, much faster than one at a time."""
        if isinstance(texts, str):
            raise InputError("expected several texts, not one string; use strip, or a list")
        texts = list(texts)
        return list(map(cut_out, texts, self.spans_all(texts), strict=True))

    def spans_all(self, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        """`spans` for a batch of texts."""
        batches = batched(strings(texts), len, _BATCH_CHARACTERS)
        return list(chain.from_iterable(spread(self._spans, batches, self.analyzer)))

    def cuts(self, texts: Sequence[str]) -> tuple[list[list[tuple[int, int]]], Bools]:
        """`spans_all`, and whether each token of the texts is cut."""
        counts, units, located = self._read(texts)
        cut = self._cut(counts, located)
        running = 0 if self._filtered[self._running] else -1
        marks = marks_of(units, cut.astype(np.int32) - 1, located.written, running)
        return [[mark[:2] for mark in own] for own in marks], cut

    def marks(self, texts: Sequence[str]) -> list[list[Mark]]:
        """For each text, the start, end and number of each template in it, filtered or not."""
        _, units, located = self._read(texts)
        return marks_of(units, located.template, located.written, self._running)

    def terms_of(self, words: str) -> list[str]:
        """The terms that an entry of `protect` or `add` stands for."""
        terms = self._split(words)
        # A term may be copied from our output, and analysing a stem again can change it.
        is_term = words in self._known and not (len(terms) == 1 and terms[0] in self._known)
        return [words] if is_term else terms

    def to_json(self) -> dict[str, Any]:
        """All but `to_arrays`."""
        return {
            "rules": self.rules.to_json(),
            "settings": msgspec.to_builtins(self.settings),
            "analyzer": self.analyzer.describe() if self.analyzer else None,
        }

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return self.rules.to_arrays()

    @classmethod
    def from_stored(
        cls, header: dict[str, Any], arrays: dict[str, NDArray[Any]], analyzer: AnalyzerLike | None
    ) -> Self:
        return cls(
            Rules.from_stored(header["rules"], arrays),
            Settings().replace(**header["settings"]),
            restore_analyzer(header["analyzer"], analyzer) if header["analyzer"] else None,
        )

    def save(self, file: File) -> None:
        _FORMAT.save(file, self.to_json(), self.to_arrays())

    @classmethod
    def load(cls, file: File, analyzer: AnalyzerLike | None = None) -> Self:
        return cls.from_stored(*_FORMAT.load(file), analyzer)

    @property
    def _running(self) -> int:
        return self.rules.passages.running if self.rules.passages else -1

    def _statuses(self) -> list[Status]:
        disabled, enabled = (
            set(chain.from_iterable(map(self.holding, entries)))
            for entries in (self.settings.disable, self.settings.enable)
        )

        def status(number: int, name: str) -> Status:
            if name in self.rules.shared and number not in enabled:
                return "shared"
            return "disabled" if number in disabled else "filtered"

        return [status(*each) for each in enumerate(self.rules.names)]

    def _spans(self, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        return self.cuts(texts)[0]

    def _read(self, texts: Sequence[str]) -> tuple[Counts, Units, Located]:
        if self.analyzer is None:
            raise InputError(
                "this analysis was made from bare counts, so it cannot read text; "
                "give Counts the analyzer that made its terms"
            )
        # A searcher marks one text at a time, and must not wait for the compiler.
        is_little = len(texts) == 1 and len(texts[0]) < _COMPILING_PAYS
        tokenize = self.analyzer.tokenize_plainly if is_little else self.analyzer.tokenize
        tokens = tokenize(texts, spans=True)
        units = Units(texts, tokens)
        counts = Counts.from_tokens(tokens, layout=units.layout())
        return counts, units, self.locate(counts)

    def _cut(self, counts: Counts, located: Located) -> Bools:
        found = Occurrences.of_tokens(counts, located.template)
        return self.choose(found, counts.terms, counts.lengths, ordered=True)

    def _locate(self, counts: Counts) -> Located:
        if passages := self.rules.passages:
            keys = Keys(counts, use_layout=passages.has_layout)
            return passages.locate(Pieces(keys, passages.table))
        order = self._number(counts.terms)[counts.order]
        stream = Stream(order, counts.lengths)
        if self._links:
            part = self._links.locate(stream)
        else:
            part = self._bags.place(stream, len(self._numbers))
        template = self._template_of[part[stream.tokens]]
        template[self._phrases.locate(order, counts.lengths)] = len(self.rules.names)
        return Located(template)

    def _split(self, words: str) -> list[str]:
        return self.analyzer.terms(words) if self.analyzer else words.split()

    def _number(self, terms: Sequence[str]) -> Ints:
        return np.fromiter(map(self._numbers.get, terms, repeat(UNKNOWN)), np.int32, len(terms))
