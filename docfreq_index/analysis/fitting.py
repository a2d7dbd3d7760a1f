"""From documents to an analysis: fit a method to the corpus, then match every document."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any, Self, cast, get_args

import numpy as np

from docfreq_index.analysis.analysis import Analysis, fewest_findable
from docfreq_index.analysis.tally import Tally
from docfreq_index.counts import Counts
from docfreq_index.counts.headings import DocumentLike
from docfreq_index.detect import method
from docfreq_index.detect.baselines import lines
from docfreq_index.detect.corpus import FEWEST_DOCUMENTS, Corpus
from docfreq_index.detect.findings import Findings, Method
from docfreq_index.detect.matching.matcher import Matcher
from docfreq_index.errors import CorpusTooSmallError, InputError, SettingsError, did_you_mean
from docfreq_index.settings import AnalyzerName, Settings
from docfreq_index.sources import Document
from docfreq_index.text import as_analyzer

log = logging.getLogger(__name__)

_OF_A_SAMPLE = {
    "templates": "bags.method",  # where word order is unknown
    "katz-paper": "baselines.katz_paper",
    "df-cutoff": "baselines.df_cutoff",
    "residual-idf": "baselines.residual_idf",
    "shingles": "baselines.shingles",
}


def analyze(
    corpus: Counts | Iterable[str] | Iterable[DocumentLike],
    settings: Settings | None = None,
    **changes: Any,
) -> Analysis:
    """Find the templates of some texts, documents or counts, of any size.

    Keyword arguments change single settings. Counts bring their own analyzer.
    """
    settings = (settings or Settings()).replace(**changes)
    with _opened(corpus, settings) as opened:
        fit = Fit.of(opened, settings)
        tallies = opened.map(partial(Tally.of, fit.matcher))
        tally = Tally.merge(tallies, corpus.terms if isinstance(corpus, Counts) else ())
    tally = replace(tally, sampled=fit.sampled)
    return Analysis(fit.findings, tally, fit.matcher.settings, fit.matcher.analyzer)


def fit_stream(documents: Iterable[DocumentLike], settings: Settings) -> Fit:
    """All of `analyze` but its last pass, for when only the matcher is wanted."""
    with _opened(documents, settings) as opened:
        return Fit.of(opened, settings)


@dataclass(frozen=True)
class Fit:
    """What the chosen method finds.

    Attributes:
        matcher: Its settings have `min_documents` filled in.
        sampled: The part of the distinct documents that the method saw.
    """

    findings: Findings
    matcher: Matcher
    sampled: float

    @classmethod
    def of(cls, corpus: Corpus, settings: Settings) -> Self:
        find, is_sampled = _method(settings.method, corpus)
        if (population := np.count_nonzero(corpus.lengths)) < FEWEST_DOCUMENTS:
            raise CorpusTooSmallError(
                f"too few documents to tell a template from chance: {population} with any terms, "
                f"and it takes {FEWEST_DOCUMENTS}"
            )
        sample = corpus.take(corpus.sample(settings), order=is_sampled)
        distinct = int(corpus.distinct.sum())
        if sample.analyzer:
            sample.analyzer.check_suits(sample)
            settings = settings.replace(**_analyzer_settings(sample))
        seen = len(sample) if is_sampled else distinct
        if seen < distinct:
            log.info("%s", f"Fitting on a sample of {seen:,} of {distinct:,} distinct documents.")
        if settings.min_documents is None:
            settings = settings.replace(min_documents=default_min_documents(seen))
        findings = find(sample, settings)
        if passages := findings.rules.passages:
            settings = settings.replace(min_documents=passages.table.floor)
        matcher = Matcher(findings.rules, settings, sample.analyzer)
        for complaint in matcher.complaints():
            log.warning("%s", complaint)
        return cls(findings, matcher, seen / distinct)

    @property
    def min_documents(self) -> int:
        """The fewest documents of the corpus in which a template could have been found."""
        return fewest_findable(self.matcher.settings, self.sampled)


def default_min_documents(n_documents: int) -> int:
    return min(10, max(5, n_documents // 30))


def _opened(corpus: Counts | Iterable[str] | Iterable[DocumentLike], settings: Settings) -> Corpus:
    if isinstance(corpus, Counts):
        return Corpus.of(corpus)
    if isinstance(corpus, str | bytes) or not isinstance(corpus, Iterable):
        raise InputError(
            f"expected texts, documents or Counts, not {corpus!r:.40}; "
            "read_documents(path) gives the documents of a file"
        )
    return Corpus.read(_documents(corpus), as_analyzer(settings.analyzer, settings.parts_of_speech))


def _documents(corpus: Iterable[Any]) -> Iterator[DocumentLike]:
    for number, each in enumerate(corpus):
        if not isinstance(each, str) and not hasattr(each, "text"):
            raise InputError(f"item {number} is {each!r:.40}, and not a text or a document")
        yield Document(str(number), each) if isinstance(each, str) else each


def _analyzer_settings(counts: Counts) -> dict[str, Any]:
    """The settings that name the analyzer of these counts, if it is a built-in one."""
    described = counts.analyzer.describe() if counts.analyzer else {}
    if described.get("name") not in get_args(AnalyzerName):
        return {}
    return {"analyzer": described["name"], "parts_of_speech": described.get("parts_of_speech")}


def _method(name: str, corpus: Corpus) -> tuple[Method, bool]:
    """The function, and whether it sees only the sample."""
    whole: dict[str, Callable[..., Findings]] = {"templates": method.find, "lines": lines.find}
    if name in whole and (corpus.has_order or name not in _OF_A_SAMPLE):
        return partial(whole[name], corpus), False
    if name in _OF_A_SAMPLE:
        return import_module(f"docfreq_index.detect.{_OF_A_SAMPLE[name]}").find, True
    from importlib.metadata import entry_points

    plugins = entry_points(group="docfreq_index.methods")
    if name not in plugins.names:
        known = [*whole, *_OF_A_SAMPLE, *plugins.names]
        raise SettingsError(f"unknown method {name!r}{did_you_mean(name, set(known), 0)}")
    return cast(Method, plugins[name].load()), True
