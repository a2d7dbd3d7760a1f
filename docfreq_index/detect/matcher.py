"""Recognising known templates in any document. Plain numpy, so that nothing here compiles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Self

import msgspec
import numpy as np
import scipy.sparse as sp

from docfreq_index.arrays import Bools, Ints, Sparse, offsets, owners, slices
from docfreq_index.counts import Counts
from docfreq_index.detect.by_counts import Bags, BagTable
from docfreq_index.detect.by_order import LinkTable
from docfreq_index.detect.cutting import cut_out, join_spans
from docfreq_index.detect.part import UNKNOWN
from docfreq_index.detect.rules import Rules
from docfreq_index.detect.runs import PhraseTable
from docfreq_index.detect.stream import Stream
from docfreq_index.errors import InputError
from docfreq_index.parallel import map_in_threads
from docfreq_index.settings import Settings
from docfreq_index.storage import File, Format
from docfreq_index.text import Analyzer, AnalyzerLike, Tokens, restore_analyzer
from docfreq_index.text.tokens import joined

_FORMAT = Format("matcher", 1)
_BATCH_TOKENS = 100_000  # matching takes a hundred times their memory


@dataclass(frozen=True)
class Match:
    """Which occurrences in some documents are template.

    Attributes:
        matrix: The occurrences to filter, with the rows and columns of the counts that were given.
        mask: The same for each token of `counts.order`, or None without word order.
        carriers: Documents × templates: the tokens of each template, whether filtered or not.
    """

    matrix: Sparse
    mask: Bools | None
    carriers: Sparse


@dataclass(frozen=True)
class Occurrences:
    """Occurrences of terms in documents, each entry with the number of the template that has them.

    That number is -1 for none, and one past the last template for the method's own phrases.
    """

    document: Ints
    column: Ints
    count: Ints
    template: Ints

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
    """The part of an analysis that recognises its templates."""

    def __init__(self, rules: Rules, settings: Settings, analyzer: Analyzer | None) -> None:
        self.rules = rules
        self.settings = settings
        self.analyzer = analyzer
        self._known = set(chain(rules.terms, *rules.phrases))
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
        self._links = LinkTable(rules.parts, len(self._numbers))
        self._bags = BagTable(rules.parts, len(self._numbers))
        # Both end with the entry for number -1.
        self._template_of = np.array([*rules.template_of, -1], np.int32)
        filtered = [rules.status(name, settings) == "filtered" for name in rules.names]
        self._filtered = np.array([*filtered, True, False])

    def match(self, counts: Counts) -> Match:
        """Match any documents, seen or not. Their word order is used where it is known."""
        found = self.find(counts)
        cut = self.choose(found, counts.terms, counts.lengths, ordered=counts.order is not None)
        return Match(
            found[cut].by_term(*counts.matrix.shape),
            None if counts.order is None else cut,
            found.by_template(len(counts), len(self.rules.names)),
        )

    def mask(self, terms: Sequence[str]) -> Bools:
        """Which of one document's terms, given in order, are template."""
        return self._mask(Tokens(list(terms), np.arange(len(terms)), np.array([len(terms)])))

    def find(self, counts: Counts) -> Occurrences:
        """What the rules recognise, whatever the settings. With word order, an entry a token."""
        if counts.order is not None:
            return self._by_order(Tokens(counts.terms, counts.order, counts.lengths))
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
        numbers = self._number(terms)[found.column]
        cut: Bools = self._filtered[found.template]
        cut |= self._added.locate(numbers, lengths if ordered else None)
        cut &= ~np.isin(numbers, self._protected)
        emptied = np.bincount(found.document[cut], found.count[cut], len(lengths)) == lengths
        cut &= ~emptied[found.document]
        return cut

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each stretch of template text."""
        tokens = self._analyzer().spans(text)
        places = np.array([token[1:] for token in tokens], np.int64).reshape(-1, 2)
        return join_spans(places, self.mask([token[0] for token in tokens]))[0]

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
        tokens = self._analyzer().tokenize(texts, spans=True)
        assert tokens.spans is not None
        spans = join_spans(tokens.spans, self._mask(tokens), tokens.lengths)
        return [spans[number] for number in range(len(texts))]

    def terms_of(self, words: str) -> list[str]:
        """The terms that an entry of `protect` or `add` stands for."""
        terms = self.analyzer.terms(words) if self.analyzer else words.split()
        # A term may be copied from our output, and analysing a stem again can change it.
        is_term = words in self._known and not (len(terms) == 1 and terms[0] in self._known)
        return [words] if is_term else terms

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_json(),
            "settings": msgspec.to_builtins(self.settings),
            "analyzer": self.analyzer.describe() if self.analyzer else None,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], analyzer: AnalyzerLike | None) -> Self:
        return cls(
            Rules.from_json(stored["rules"]),
            Settings().replace(**stored["settings"]),
            restore_analyzer(stored["analyzer"], analyzer) if stored["analyzer"] else None,
        )

    def save(self, file: File) -> None:
        _FORMAT.save(file, self.to_json(), {})

    @classmethod
    def load(cls, file: File, analyzer: AnalyzerLike | None = None) -> Self:
        return cls.from_json(_FORMAT.load(file)[0], analyzer)

    def _mask(self, tokens: Tokens) -> Bools:
        return self.choose(self._by_order(tokens), tokens.terms, tokens.lengths, ordered=True)

    def _by_order(self, tokens: Tokens) -> Occurrences:
        order, bounds = self._number(tokens.terms)[tokens.order], offsets(tokens.lengths)
        batches = [
            (order[bounds[rows.start] : bounds[rows.stop]], tokens.lengths[rows])
            for rows in slices(tokens.lengths, _BATCH_TOKENS)
        ]
        template = joined(list(map_in_threads(self._templates, batches)), np.int32)
        ones = np.ones(len(order), np.int32)
        return Occurrences(owners(tokens.lengths), tokens.order, ones, template)

    def _templates(self, batch: tuple[Ints, Ints]) -> Ints:
        """The template of each token, given their terms and the documents' lengths."""
        stream = Stream(*batch)
        if self.rules.has_order:
            part = self._links.locate(stream)
        else:
            part = self._bags.place(stream, len(self._numbers))
        template: Ints = self._template_of[part[stream.tokens]]
        template[self._phrases.locate(*batch)] = len(self.rules.names)
        return template

    def _number(self, terms: Sequence[str]) -> Ints:
        return np.fromiter(map(self._numbers.get, terms, repeat(UNKNOWN)), np.int32, len(terms))

    def _analyzer(self) -> Analyzer:
        if self.analyzer is None:
            raise InputError(
                "this analysis was made from bare counts, so it cannot read text; "
                "give Counts the analyzer that made its terms"
            )
        return self.analyzer
