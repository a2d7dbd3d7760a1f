"""The page's table of suspects, and the plots behind each row."""

from collections.abc import Mapping, Sequence
from typing import Any

from docfreq_index.analysis import Analysis, Suspect
from docfreq_index.counts import Counts
from docfreq_index.models import Histograms
from docfreq_index.phrasing import percent
from docfreq_index.report.figures import Figure
from docfreq_index.report.labels import Label, without_names
from docfreq_index.report.spectra import counted, explained


def suspect_rows(
    suspects: Sequence[Suspect],
    analysis: Analysis,
    counts: Counts | None,
    labels: Mapping[str, Label],
    text: bool,
) -> tuple[list[dict[str, Any]], list[Figure]]:
    """The table's rows. Their plots differ only in heights, so all else is stored once."""
    spectra = {}
    if counts is not None:
        terms = [suspect.term for suspect in suspects if suspect.term in counts.columns]
        histograms = Histograms(counts.matrix)[list(map(counts.column, terms))]
        spectra = dict(zip(terms, counted(histograms), strict=True))
    blanks: list[Figure] = [{"traces": {}}, {"traces": {}}]
    rows = []
    for suspect in suspects:
        explanation, spectrum = analysis.explain(suspect.term), spectra.get(suspect.term)
        own = explanation.term == suspect.term  # analysing a stem again can give another stem
        spectrum = explained(explanation, spectrum) if own else spectrum
        plots = (spectrum.repeat_curve(), spectrum.distribution()) if spectrum else ()
        heights = [{trace["name"]: trace.pop("y") for trace in plot["data"]} for plot in plots]
        for blank, plot in zip(blanks, plots, strict=False):
            blank["layout"] = plot["layout"]
            blank["traces"] |= {trace["name"]: trace for trace in plot["data"]}
        verdict = explanation.sentence if own else ""
        shown = {
            "templates": [labels[name].name for name in suspect.templates if name in labels][:3],
            "share": round(suspect.share, 6),
            "percent": percent(suspect.share),
            "verdict": verdict if text else without_names(verdict),
            "heights": heights,
            "settable": analysis.matcher.terms_of(suspect.term) == [suspect.term],
        }
        rows.append(vars(suspect) | shown)
    return rows, blanks
