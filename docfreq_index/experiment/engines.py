"""Each system as a search engine on the corpus's matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from docfreq_index.analysis import Analysis, analyze
from docfreq_index.analysis.titles import Affixes
from docfreq_index.analysis.weights import Weights
from docfreq_index.arrays import Floats, Ints
from docfreq_index.counts import Counts
from docfreq_index.experiment.plan import Filter, System
from docfreq_index.ranking import Intent, Ranker, Weigh, demoted, intents
from docfreq_index.settings import FILTERING, Settings

type Queries = Mapping[str, Sequence[str]]  # each one's terms, by its id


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
        plain = settings.replace(**{name: getattr(Settings(), name) for name in FILTERING})
        if plain not in self._fits:
            self._fits[plain] = analyze(self._counts, plain)
        fit = self._fits[plain]
        return fit if settings == plain else fit.with_settings(settings)


class Engine:
    """Searches the text and the title, as `docfreq search --queries` does.

    One serves all the systems that have its analysis and its `System.weighing`.
    """

    def __init__(
        self, counts: Counts, weighing: Filter, analysis: Analysis | None, queries: Queries
    ) -> None:
        self._queries = queries
        self._n_documents, self._intents = len(counts), dict.fromkeys(queries, Intent())
        terms = set(chain.from_iterable(queries.values()))
        stopped: list[str] = []
        weigh: Weigh | None = None
        affixes = None
        if analysis and weighing == "stoplist":
            stopped = analysis.stoplist()
            weigh = partial(_without, [counts.columns[term] for term in stopped])
        elif analysis:
            weigh = partial(Weights.of, analysis.matcher, graded=weighing != "cut")
            self._intents = dict(zip(queries, intents(list(queries.values()), weigh), strict=True))
            affixes = Affixes.find(counts.titles, analysis)
        self._fields = [Ranker(counts, terms.difference(stopped), weigh)]
        if counts.titles is not None:
            self._fields.append(Ranker(counts.titles, terms, affixes.weigh if affixes else None))
        self.removed: Ints = counts.term_df - self._fields[0].real_df

    def search(
        self, query: str, system: System, depth: int, leave_out: int | None = None
    ) -> Ranking:
        """The ranking for the query with this id."""
        terms = self._queries[query]
        totals, real = np.zeros(self._n_documents), np.zeros(self._n_documents, bool)
        for field in self._fields:
            rows, scores, own = field.hits(terms, self._intents[query], system.b, system.k1)
            totals[rows] += scores
            real[rows] |= own
        if leave_out is not None:
            totals[leave_out], real[leave_out] = 0, False
        rows = np.flatnonzero(real if system.templates == "hide" else totals)
        scores = demoted(totals[rows], real[rows])
        best = np.argsort(-scores, kind="stable")[:depth]
        sizes = int(np.count_nonzero(totals)), int(np.count_nonzero(real))
        return Ranking(rows[best].astype(np.int32), _untied(scores[best]), *sizes)


def _without(columns: list[int], counts: Counts) -> Weights:
    stopped = np.zeros(len(counts.terms), np.int32)
    stopped[columns] = 1
    return Weights.cut((counts.matrix * stopped).tocsr())


def _untied(scores: Floats) -> Floats:
    """Positive scores in falling order, each lowered just enough to differ from the one before.

    trec_eval ignores ranks: it sorts by score in single precision, and then by id.
    """
    steps = np.arange(len(scores), dtype=np.int32)
    bits = scores.astype(np.float32).view(np.int32)  # positive floats sort as their bits do
    untied: Floats = (np.minimum.accumulate(bits + steps) - steps).view(np.float32)
    return untied
