"""From counts to an analysis: fit a method on a bounded sample, then match every document."""

import logging
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any, Self, cast

from docfreq_index import parallel
from docfreq_index.arrays import slices
from docfreq_index.counts import Counts
from docfreq_index.detect.analysis import Analysis
from docfreq_index.detect.findings import Findings, Method
from docfreq_index.detect.matcher import Matcher
from docfreq_index.detect.sampling import FEWEST_DOCUMENTS, Shortlist, sample_rows
from docfreq_index.detect.tally import Tally
from docfreq_index.errors import CorpusTooSmallError, SettingsError, did_you_mean
from docfreq_index.settings import Settings

log = logging.getLogger(__name__)

BATCH_TOKENS = 600_000

_BUILT_IN = {
    "templates": "templates",
    "katz-paper": "baselines.katz_paper",
    "df-cutoff": "baselines.df_cutoff",
    "residual-idf": "baselines.residual_idf",
    "shingles": "baselines.shingles",
}


def analyze(counts: Counts, settings: Settings | None = None, **changes: Any) -> Analysis:
    """Find the templates of a corpus. Keyword arguments change single settings."""
    fit = Fit.of(Shortlist.of(counts), (settings or Settings()).replace(**changes))
    return fit.analysis(_tally(fit.matcher, counts))


@dataclass(frozen=True)
class Fit:
    """What the chosen method finds in the sample.

    Attributes:
        matcher: Its settings have `min_documents` filled in.
        sampled: The part of the documents with any terms that is in the sample.
    """

    findings: Findings
    matcher: Matcher
    sampled: float

    @classmethod
    def of(cls, shortlist: Shortlist, settings: Settings) -> Self:
        method, population = _method(settings.method), shortlist.population
        if population < FEWEST_DOCUMENTS:
            raise CorpusTooSmallError(
                f"too few documents to tell a template from chance: {population} with any terms, "
                f"and it takes {FEWEST_DOCUMENTS}"
            )
        sample = shortlist.counts.take(sample_rows(shortlist.counts, settings))
        if len(sample) < population:
            log.info("%s", f"Fitting on a sample of {len(sample):,} of {population:,} documents.")
            sample = sample.compact()
        if settings.min_documents is None:
            settings = settings.replace(min_documents=min(10, max(5, len(sample) // 30)))
        findings = method(sample, settings)
        for complaint in findings.rules.unknown_names(settings):
            log.warning("%s", complaint)
        matcher = Matcher(findings.rules, settings, sample.analyzer)
        return cls(findings, matcher, len(sample) / population)

    @property
    def min_documents(self) -> int:
        """The fewest documents of the corpus in which a template could have been found."""
        assert self.matcher.settings.min_documents
        return round(self.matcher.settings.min_documents / self.sampled)

    def analysis(self, tally: Tally) -> Analysis:
        """The analysis of the corpus that `matcher` made this tally of."""
        tally = replace(tally, sampled=self.sampled)
        return Analysis(self.findings, tally, self.matcher.settings, self.matcher.analyzer)


def _tally(matcher: Matcher, counts: Counts) -> Tally:
    """Many documents go in batches, as a match takes several times the memory of the counts."""
    if counts.lengths.sum() <= 10 * BATCH_TOKENS and not parallel.on_cluster():
        return Tally.of(matcher, counts)
    batches = (counts.take(rows).compact() for rows in slices(counts.lengths, BATCH_TOKENS))
    return Tally.merge(parallel.spread(partial(Tally.of, matcher), batches), counts.terms)


def _method(name: str) -> Method:
    if name in _BUILT_IN:
        method: Method = import_module(f"{__package__}.{_BUILT_IN[name]}").find
        return method
    from importlib.metadata import entry_points

    plugins = entry_points(group="docfreq_index.methods")
    if name not in plugins.names:
        known = [*_BUILT_IN, *plugins.names]
        raise SettingsError(f"unknown method {name!r}{did_you_mean(name, known, 0)}")
    return cast(Method, plugins[name].load())
