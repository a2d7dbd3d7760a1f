"""Each system as a search engine on the corpus's matrix."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from docfreq_index.arrays import Bools, Floats, Ints, Sparse, offsets
from docfreq_index.counts import Counts
from docfreq_index.detect import Analysis, Matcher, analyze
from docfreq_index.experiment.plan import System
from docfreq_index.ranking import Ranker, demoted, pasted_terms
from docfreq_index.settings import Settings
from docfreq_index.text import Tokens

Queries: TypeAlias = Mapping[str, Sequence[str]]  # each one's terms, by its id

# The settings that `Analysis.with_settings` takes on with no new fit.
_FILTERING = ("protect", "add", "disable", "min_share", "max_real_use")


class Ranking(NamedTuple):
    """The best rows for one query, and how many rows match it in all and outside templates."""

    rows: Ints
    scores: Floats
    n_hits: int
    n_real: int


@dataclass(frozen=True)
class Run:
    """One system's rankings, by query, and what it filters."""

    rankings: Mapping[str, Ranking]
    removed: Ints  # for each term, its postings that are all template


class Fits:
    """A corpus's analyses. Settings that differ only in what they filter share one fit."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self._fits: dict[Settings, Analysis] = {}

    def __getitem__(self, settings: Settings) -> Analysis:
        plain = settings.replace(**{name: getattr(Settings(), name) for name in _FILTERING})
        if plain not in self._fits:
            with _without_notes():
                self._fits[plain] = analyze(self._counts, plain)
        fit = self._fits[plain]
        return fit if settings == plain else fit.with_settings(settings)


class Engine:
    """Searches the text and the title, as `docfreq search --queries` does under one system."""

    def __init__(
        self, counts: Counts, system: System, analysis: Analysis | None, queries: Queries
    ) -> None:
        template, self._masks = None, None
        self._queries, self._hide = queries, system.templates == "hide"
        self._n_documents, df = len(counts), counts.term_df
        if analysis and system.templates == "stoplist":
            counts = _without(counts, analysis.stoplist())
        elif analysis:
            template, self._masks = analysis.matrix, cast(Matcher, _Masks(analysis, queries))
        real: Sparse = counts.matrix if template is None else counts.matrix - template
        self.removed: Ints = df - (real > 0).sum(axis=0)
        self._fields = [
            Ranker(field, cut, b=system.b, k1=system.k1)
            for field, cut in ((counts, template), (counts.titles, None))
            if field is not None
        ]

    def search(self, query: str, depth: int, leave_out: int | None = None) -> Ranking:
        """The ranking for the query with this id."""
        terms = self._queries[query]
        totals, real = np.zeros(self._n_documents), np.zeros(self._n_documents, bool)
        pasted = pasted_terms(terms, self._masks) if self._masks else set()
        for field in self._fields:
            rows, scores, own = field.hits(terms, pasted)
            totals[rows] += scores
            real[rows] |= own
        if leave_out is not None:
            totals[leave_out], real[leave_out] = 0, False
        rows = np.flatnonzero(real if self._hide else totals)
        scores = demoted(totals[rows], real[rows])
        best = np.argsort(-scores, kind="stable")[:depth]
        sizes = int(np.count_nonzero(totals)), int(np.count_nonzero(real))
        return Ranking(rows[best].astype(np.int32), _untied(scores[best]), *sizes)


class _Masks:
    """Stands in for a matcher on known queries, which are far quicker to match in one batch."""

    def __init__(self, analysis: Analysis, queries: Queries) -> None:
        counts = Counts.from_tokens(Tokens.of(queries.values()))
        mask = analysis.match(counts).mask
        assert mask is not None
        masks = (mask[start:end] for start, end in pairwise(offsets(counts.lengths)))
        self._masks = dict(zip(map(tuple, queries.values()), masks, strict=True))

    def mask(self, terms: Sequence[str]) -> Bools:
        return self._masks[tuple(terms)]


@contextmanager
def _without_notes() -> Iterator[None]:
    """Each method's account of its steps would bury the experiment's own notes."""
    log = logging.getLogger("docfreq_index.detect")
    level = log.level
    log.setLevel(logging.WARNING)
    try:
        yield
    finally:
        log.setLevel(level)


def _without(counts: Counts, terms: list[str]) -> Counts:
    kept = np.ones(len(counts.terms), np.int32)
    kept[[counts.columns[term] for term in terms]] = 0
    return Counts(counts.matrix * kept, counts.terms, titles=counts.titles)


def _untied(scores: Floats) -> Floats:
    """Positive scores in falling order, each lowered just enough to differ from the one before.

    trec_eval ignores ranks: it sorts by score in single precision, and then by id.
    """
    steps = np.arange(len(scores), dtype=np.int32)
    bits = scores.astype(np.float32).view(np.int32)  # positive floats sort as their bits do
    untied: Floats = (np.minimum.accumulate(bits + steps) - steps).view(np.float32)
    return untied
