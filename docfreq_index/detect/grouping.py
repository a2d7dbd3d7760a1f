"""Gathering judged passages into templates: those with one verdict and much the same documents."""

import numpy as np
from scipy.special import expit

from docfreq_index.arrays import Bools, Floats, Ints
from docfreq_index.detect import judge
from docfreq_index.detect.corpus import Corpus
from docfreq_index.detect.findings import Measurement
from docfreq_index.detect.matching.known import SCORE_UNIT, KnownPassages
from docfreq_index.detect.passages import carriers
from docfreq_index.detect.passages.survey import Survey
from docfreq_index.detect.passages.table import Copies

_OVERLAP = 0.6  # the Jaccard index of the carriers of one template's passages
_WORTH_LISTING = 8  # tokens: shorter shared content is a stock phrase, unless it is doubtful
_DOUBTFUL = -1.5  # log odds
_SELDOM = 0.2  # of its copies are not the first in their document
_MOST_SHARED = 500  # to list, which is more than anyone reads

_REASONS = {
    "copies": ("bare", "scant", "variants"),
    "values": ("choice", "option", "reworded"),
    "topic": ("topic", "heading"),
}


class Groups:
    """The templates and the shared content that is worth listing, the largest first.

    Attributes:
        passages: The table, whose templates have these groups' numbers. Running headers come last.
        is_template, signatures: Of each group: its verdict, and the MinHash of its documents.
    """

    def __init__(self, corpus: Corpus, table: Copies, survey: Survey, log_odds: Floats) -> None:
        score = np.ceil(log_odds * SCORE_UNIT).clip(-127, 127)
        signed = survey.signatures ^ (score > 0)[:, None]
        leader = carriers.leaders(signed, survey.tokens, _OVERLAP, survey.copies)
        while (leader != leader[leader]).any():
            leader = leader[leader]
        tokens = np.bincount(leader, survey.tokens, len(leader))
        listed = (log_odds > _DOUBTFUL) | (tokens >= _WORTH_LISTING * survey.copies)
        leaders = np.flatnonzero(listed & (tokens >= table.floor))
        leaders = leaders[np.argsort(-tokens[leaders], kind="stable")]
        leaders = leaders[(score[leaders] > 0) | (np.cumsum(score[leaders] <= 0) <= _MOST_SHARED)]
        self.is_template, self.signatures = score[leaders] > 0, survey.signatures[leaders]

        numbers = np.full(len(leader), -1)
        numbers[leaders] = np.arange(len(leaders))
        self._group, self._weights = numbers[leader], survey.tokens
        self._parts = {
            name: (self._mean(values), self._mean(part))
            for name, values, part in judge.parts(survey.measurements)
        }

        def of_entries(values: Floats | Ints | Bools, missing: int, kind: type[np.integer]) -> Ints:
            spread = np.full(len(table), missing, kind)
            spread[survey.entries] = values
            return spread

        self.passages = KnownPassages(
            table,
            of_entries(self._group, -1, np.int32),
            of_entries(score, -127, np.int8),
            of_entries(survey.chain, 0, np.int32),
            survey.spelling,
            of_entries(survey.measurements["again"] < _SELDOM, 0, np.int8) > 0,
            len(leaders) if corpus.has_running else -1,
            int(corpus.distinct.sum()),
            corpus.has_layout,
        )

    def __len__(self) -> int:
        return len(self.is_template)

    def verdict(self, group: int) -> tuple[float, list[Measurement], str | None]:
        """Its confidence, what that comes from, and the reason if it is shared content."""
        parts = {name: float(part[group]) for name, (_, part) in self._parts.items()}
        measurements = [
            Measurement(name, round(float(self._parts[name][0][group]), 2), round(parts[name], 2))
            for name in sorted(parts, key=lambda name: -abs(parts[name]))
            if round(parts[name], 2)
        ]
        against = {why: sum(map(parts.__getitem__, names)) for why, names in _REASONS.items()}
        reason = min(against, key=against.__getitem__) if min(against.values()) <= -1 else "weak"
        confidence = float(expit(sum(parts.values())))
        return confidence, measurements, None if self.is_template[group] else reason

    def _mean(self, values: Floats) -> Floats:
        group, weights = self._group + 1, self._weights
        sums, sizes = (
            np.bincount(group, w, len(self) + 1)[1:] for w in (values * weights, weights)
        )
        return sums / sizes
