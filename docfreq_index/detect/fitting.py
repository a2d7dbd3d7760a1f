"""From counts to an analysis: fit a method on a bounded sample, then match every document."""

import logging
from importlib import import_module
from typing import Any

import numpy as np

from docfreq_index.counts import Counts
from docfreq_index.detect.analysis import Analysis
from docfreq_index.detect.findings import Findings, Method
from docfreq_index.detect.matcher import Matcher
from docfreq_index.detect.tally import Tally
from docfreq_index.errors import CorpusTooSmallError, SettingsError, did_you_mean
from docfreq_index.settings import Settings

log = logging.getLogger(__name__)

FEWEST_DOCUMENTS = 20

_BUILT_IN = {
    "templates": "templates",
    "katz-paper": "baselines.katz_paper",
    "df-cutoff": "baselines.df_cutoff",
    "residual-idf": "baselines.residual_idf",
    "shingles": "baselines.shingles",
}


def analyze(counts: Counts, settings: Settings | None = None, **changes: Any) -> Analysis:
    """Find the templates of a corpus. Keyword arguments change single settings."""
    settings = (settings or Settings()).replace(**changes)
    findings, settings = fit(counts, settings)
    tally = Tally.of(Matcher(findings.rules, settings, counts.analyzer), counts)
    return Analysis(findings, tally, settings, counts.analyzer)


def fit(counts: Counts, settings: Settings) -> tuple[Findings, Settings]:
    """What the chosen method finds, and the settings with `min_documents` filled in."""
    method = _method(settings.method)
    rows = np.flatnonzero(counts.lengths)
    if len(rows) < FEWEST_DOCUMENTS:
        raise CorpusTooSmallError(
            f"too few documents to tell a template from chance: {len(rows)} with any terms, "
            f"and it takes {FEWEST_DOCUMENTS}"
        )
    # An order that depends only on the content makes the result the same for any input order.
    rows = rows[np.argsort(counts.content_hashes[rows], kind="stable")[: settings.sample]]
    if settings.min_documents is None:
        settings = settings.replace(min_documents=min(10, max(5, len(rows) // 30)))
    findings = method(counts.take(rows), settings)
    for line in findings.notes:
        log.info("%s", line)
    for name in sorted(set(settings.disable) - set(findings.rules.names)):
        log.warning(
            "%s", f"disable: no template named {name!r}{did_you_mean(name, findings.rules.names)}"
        )
    return findings, settings


def _method(name: str) -> Method:
    if name in _BUILT_IN:
        method: Method = import_module(f"{__package__}.{_BUILT_IN[name]}").find
        return method
    from importlib.metadata import entry_points

    plugins = entry_points(group="docfreq_index.methods")
    if name not in plugins.names:
        known = [*_BUILT_IN, *plugins.names]
        raise SettingsError(f"unknown method {name!r}{did_you_mean(name, known, 0)}")
    method = plugins[name].load()
    return method
