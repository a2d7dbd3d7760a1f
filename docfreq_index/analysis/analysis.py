"""The result of analysing a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from html import escape
from textwrap import shorten
from typing import Any, Self

import msgspec
import numpy as np

from docfreq_index.analysis.explanation import Explanation
from docfreq_index.analysis.listing import Suspect, Template, list_suspects, list_templates
from docfreq_index.analysis.tally import Tally
from docfreq_index.analysis.weights import Weights
from docfreq_index.arrays import Bools, Sparse
from docfreq_index.counts import Counts
from docfreq_index.counts.words import term_for
from docfreq_index.detect.corpus import divided
from docfreq_index.detect.findings import Findings
from docfreq_index.detect.matching.matcher import Match, Matcher
from docfreq_index.errors import SettingsError
from docfreq_index.parallel import map_in_threads
from docfreq_index.phrasing import counted, percent
from docfreq_index.settings import FIELDS, FILTERING, Settings
from docfreq_index.storage import File, Format
from docfreq_index.term_tests import TopicModel
from docfreq_index.text import Analyzer, AnalyzerLike, restore_analyzer

_FORMAT = Format("analysis", 2)


class Analysis:
    """The templates of a corpus, the evidence against its terms, and the means to filter text.

    Attributes:
        settings: Those that it was made with; `min_documents` is the value that was used.
        analyzer: What made its terms, if that is known.
        matcher: The small part that recognises the templates.
        notes: Lines for the user on how the method fared.
        ids, terms: The rows and the columns of `matrix`.
    """

    def __init__(
        self, findings: Findings, tally: Tally, settings: Settings, analyzer: Analyzer | None
    ) -> None:
        self._findings = findings
        self._tally = tally
        self.settings = settings
        self.analyzer = analyzer
        self.matcher = Matcher(findings.rules, settings, analyzer)
        self.notes = list(findings.notes)
        self.ids = tally.ids
        self.terms = tally.terms

    def __repr__(self) -> str:
        return (
            f"<Analysis of {self.n_documents:,} documents: {len(self.templates):,} templates, "
            f"{self.n_template_tokens / self.n_tokens:.1%} of the tokens>"
        )

    def _repr_html_(self) -> str:
        rows = [
            (each.name, each.status, f"{len(each.documents):,}", shorten(each.wording, 160))
            for each in self.templates[:10]
        ]
        head = "<tr><th>template</th><th>status</th><th>documents</th><th>wording</th></tr>"
        body = "".join(f"<tr>{''.join(f'<td>{escape(c)}</td>' for c in row)}</tr>" for row in rows)
        # The class keeps a notebook from typesetting what stands between dollar signs.
        table = f'<table class="tex2jax_ignore mathjax_ignore">{head}{body}</table>'
        return f"<p>{escape(self.summary())}</p>{table if rows else ''}"

    @property
    def n_documents(self) -> int:
        return len(self.ids)

    @property
    def n_tokens(self) -> int:
        return int(self._tally.lengths.sum())

    @cached_property
    def n_template_tokens(self) -> int:
        """Those that are filtered: `matrix`, and every occurrence of a word in `add`."""
        everywhere = self.matcher.added - self.matcher.protected
        added = [term in everywhere for term in self.terms]
        return int(np.where(added, self._tally.cf, self.matrix.sum(axis=0)).sum())

    @property
    def min_documents(self) -> int:
        """The fewest documents of the corpus in which a template could have been found."""
        return fewest_findable(self.settings, self._tally.sampled)

    @cached_property
    def matrix(self) -> Sparse:
        """The template occurrences that are filtered: CSR, documents × terms."""
        return self._tally.found[self._cut].by_term(len(self.ids), len(self.terms))

    @cached_property
    def templates(self) -> list[Template]:
        """The largest first."""
        return list_templates(self._findings, self.matcher, self._tally)

    @cached_property
    def suspects(self) -> list[Suspect]:
        """The most suspect first."""
        return list_suspects(self._findings, self.matcher, self._tally, self._cut, self.matrix)

    def summary(self) -> str:
        """How much of the corpus is template, and how small a template could have been found."""
        corpus = f"{self.n_documents:,} documents"
        if not self.n_template_tokens:
            finding = f"No template text in {corpus}."
        else:
            n = sum(each.status == "filtered" for each in self.templates)
            cause = "the setting add" if self.settings.add else self.settings.method
            how = f"in {counted(n, 'template')}" if n else f"by {cause}"
            part = percent(self.n_template_tokens / self.n_tokens)
            finding = f"{part} of the tokens of {corpus} are template, {how}."
        shared = sum(each.tokens for each in self.templates if each.status == "shared")
        if shared >= 0.05 * self.n_tokens:
            finding += (
                f" {percent(shared / self.n_tokens)} are shared content, which is left whole."
            )
        return f"{finding} {what_is_missed(self.min_documents)}"

    def stoplist(self, min_share: float | None = None) -> list[str]:
        """The terms that are safe to drop everywhere: nearly all template, and seldom real."""
        return [each.term for each in self._mostly_template(min_share) if not self._needed(each)]

    def held_back(self, min_share: float | None = None) -> list[Suspect]:
        """The terms that are template enough for the stoplist, but real in too many documents."""
        return [each for each in self._mostly_template(min_share) if self._needed(each)]

    def explain(self, word: str) -> Explanation:
        """Why a word is, or is not, suspect."""
        term = term_for(word, self.analyzer, self.terms, self._tally.df)
        suspect = next((each for each in self.suspects if each.term == term), None)
        return Explanation.of(term, suspect, self._findings, self._tally, self.matcher)

    def match(self, counts: Counts) -> Match:
        """Recognise the templates in any documents, seen or not."""
        return self.matcher.match(counts)

    def weighted(self, counts: Counts) -> Sparse:
        """Counts as floats. An occurrence is worth less the more documents share its passage."""
        return counts.matrix - Weights.of(self.matcher, counts).discounts

    def mask(self, terms: Sequence[str]) -> Bools:
        """Which of one document's terms, given in order, are template."""
        return self.matcher.mask(terms)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each stretch of template text."""
        return self.matcher.spans(text)

    def strip(self, text: str) -> str:
        """The text with its template occurrences cut out, and all else as it was."""
        return self.matcher.strip(text)

    def strip_all(self, texts: Iterable[str]) -> list[str]:
        """`strip` for a batch of texts, much faster than one at a time."""
        return self.matcher.strip_all(texts)

    def with_settings(self, settings: Settings) -> Self:
        """The same findings, filtered as other settings say. Nothing is fitted again."""
        for name, value in settings.asked().items():
            if name not in (*FILTERING, *FIELDS) and value != getattr(self.settings, name):
                raise SettingsError(f"{name} cannot change without a new fit; analyze again")
        settings = self.settings.replace(**{name: getattr(settings, name) for name in FILTERING})
        adjusted = type(self)(self._findings, self._tally, settings, self.analyzer)
        for complaint in set(adjusted.matcher.complaints()).difference(self.matcher.complaints()):
            raise SettingsError(complaint)
        return adjusted

    def applied_to(self, counts: Counts) -> Self:
        """The same findings, with the figures of other documents. Nothing is fitted again."""
        tallies = map_in_threads(partial(Tally.of, self.matcher), divided(counts))
        tally = replace(Tally.merge(tallies, counts.terms), sampled=self._tally.sampled)
        return type(self)(self._findings, tally, self.settings, self.analyzer)

    def anonymous(self) -> Self:
        """With nothing that is particular to one document: no ids, and no rare terms."""
        assert self.settings.min_documents
        tally = self._tally.anonymous(self.settings.min_documents)
        return type(self)(self._findings, tally, self.settings, self.analyzer)

    def save(self, file: File) -> None:
        """Write to a path, atomically, or to an open binary file."""
        header: dict[str, Any] = {
            "settings": msgspec.to_builtins(self.settings),
            "analyzer": self.analyzer and self.analyzer.describe(),
            "findings": self._findings.to_json(),
            "ids": self.ids,
            "terms": self.terms,
        }
        arrays = self._tally.to_arrays() | self.matcher.to_arrays()
        if topics := self._findings.topics:
            header["topic_terms"], arrays["topics"] = topics.terms, topics.to_bytes()
        _FORMAT.save(file, header, arrays)

    @classmethod
    def load(cls, file: File, analyzer: AnalyzerLike | None = None) -> Self:
        """Read what `save` wrote. An analyzer that is not built in must be given again."""
        header, arrays = _FORMAT.load(file)
        findings = Findings.from_stored(header["findings"], arrays)
        if "topics" in arrays:
            topics = TopicModel.from_bytes(arrays["topics"], header["topic_terms"])
            findings = replace(findings, topics=topics)
        return cls(
            findings,
            Tally.from_arrays(header["ids"], header["terms"], arrays),
            Settings().replace(**header["settings"]),
            header["analyzer"] and restore_analyzer(header["analyzer"], analyzer),
        )

    @cached_property
    def _cut(self) -> Bools:
        return self.matcher.choose(self._tally.found, self.terms, self._tally.lengths)

    def _mostly_template(self, min_share: float | None) -> list[Suspect]:
        settings = (
            self.settings if min_share is None else self.settings.replace(min_share=min_share)
        )
        return [each for each in self.suspects if each.share and each.share >= settings.min_share]

    def _needed(self, suspect: Suspect) -> bool:
        return suspect.real_df > self.settings.max_real_use * self.n_documents


def fewest_findable(settings: Settings, sampled: float) -> int:
    """`min_documents` counts in the sample. This is what it comes to in the whole corpus."""
    assert settings.min_documents
    return round(settings.min_documents / sampled)


def what_is_missed(min_documents: int) -> str:
    return f"A template in under {min_documents:,} documents would be missed."
