"""The HTML file: what goes into it, and within what limits."""

import os
from collections.abc import Iterable, Sequence
from importlib.resources import files
from math import ceil
from typing import Any

import jinja2
import msgspec
from plotly.offline import get_plotlyjs

from docfreq_index import progress
from docfreq_index.counts import Counts
from docfreq_index.detect import Analysis, Suspect, Template
from docfreq_index.errors import InputError
from docfreq_index.models import Histograms
from docfreq_index.report.examples import find_examples
from docfreq_index.report.figures import Figure
from docfreq_index.report.pairs import PairModel, natural_pairs, template_pairs
from docfreq_index.report.spectra import counted, explained
from docfreq_index.settings import WORD_LISTS, Settings
from docfreq_index.sources import Document
from docfreq_index.storage import replacing
from docfreq_index.text import Analyzer

MOST_BYTES = 10_000_000  # half of it is Plotly
MOST_TEMPLATES, MOST_SUSPECTS = 1_000, 3_000

_ASSETS = files("docfreq_index.report") / "assets"


def write_report(
    path: str | os.PathLike[str],
    analysis: Analysis,
    counts: Counts | None = None,
    documents: Iterable[Document] = (),
    *,
    title: str = "Corpus",
    text: bool = True,
) -> None:
    """Write one HTML file that needs no network.

    Args:
        counts: Those of the analysed corpus. They add the figures of pairs, and more models.
        documents: The corpus's documents, from which the examples come.
        text: False leaves out examples, wording and ids. Single terms remain.
    """
    if counts is not None and not _same_terms(counts.analyzer, analysis.analyzer):
        raise InputError("the counts and the analysis were made with different analyzers")
    shared_last = sorted(analysis.templates, key=lambda template: template.status == "shared")
    templates = shared_last[:MOST_TEMPLATES]
    with progress.task("Drawing the report"):
        examples = find_examples(templates, analysis.matcher, documents) if text else {}
        rows, blanks = _suspects(analysis.suspects[:MOST_SUSPECTS], analysis, counts)
        pairs = _pairs(analysis, counts) if counts is not None else {}
    for tenths in range(10, 0, -1):
        listed = templates[: ceil(len(templates) * tenths / 10)]
        data = {
            "suspects": rows[: ceil(len(rows) * tenths / 10)],
            "blanks": blanks,
            "review": _review(analysis, listed),
            **pairs,
        }
        page = _render(
            title=title,
            analysis=analysis,
            templates=listed,
            examples=examples,
            text=text,
            data=data,
        )
        if len(page) < MOST_BYTES:
            break
    with replacing(path) as file:
        file.write(page)


def _same_terms(a: Analyzer | None, b: Analyzer | None) -> bool:
    return a.is_interchangeable_with(b) if a and b else a is b


def _suspects(
    suspects: Sequence[Suspect], analysis: Analysis, counts: Counts | None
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
        shown = {
            "templates": suspect.templates[:3],
            "share": round(suspect.share, 6),
            "verdict": explanation.sentence if own else "",
            "heights": heights,
            "settable": _as_term(suspect.term, analysis) == suspect.term,
        }
        rows.append(vars(suspect) | shown)
    return rows, blanks


def _pairs(analysis: Analysis, counts: Counts) -> dict[str, Any]:
    kinds = dict.fromkeys(natural_pairs(analysis, counts, 3), "ordinary words")
    kinds |= dict.fromkeys(template_pairs(analysis, counts, 3), "template wording")
    model = PairModel(counts, (term for pair in kinds for term in pair))
    pairs = [
        {
            "label": f"{a} + {b} ({kind})",
            "observed": model.joint_counts(a, b, modelled=False),
            "modelled": model.joint_counts(a, b, modelled=True),
            "totals": model.totals(a, b),
        }
        for (a, b), kind in kinds.items()
    ]
    return {"pairs": pairs, "scatter": model.scatter(), "components": model.mixture.n_components}


def _review(analysis: Analysis, templates: Sequence[Template]) -> dict[str, Any]:
    """What the downloads start from. A word is listed under its term, which the table shows."""

    def by_term(words: Iterable[str]) -> list[tuple[str, str]]:
        return [(_as_term(word, analysis) or word, word) for word in words]

    settings, defaults = map(msgspec.structs.asdict, (analysis.settings, Settings()))
    protect, add, disable, enable = map(settings.pop, WORD_LISTS)
    homes = {suspect.term: suspect.templates for suspect in analysis.suspects}
    numbers = {template.name: number for number, template in enumerate(templates)}
    return {
        "templates": list(numbers),
        "others": {name: value for name, value in settings.items() if value != defaults[name]},
        "protect": by_term(protect),
        "add": by_term(add),
        "disable": [(name, name) for name in disable],
        "enable": [(name, name) for name in enable],
        "stoplist": [
            (term, [numbers[name] for name in homes[term] if name in numbers])
            for term in analysis.stoplist()
        ],
    }


def _as_term(word: str, analysis: Analysis) -> str:
    return " ".join(analysis.matcher.terms_of(word))


def _render(**values: Any) -> bytes:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["number"] = "{:,}".format
    environment.filters["percent"] = lambda part: "<0.1%" if 0 < part < 0.0005 else f"{part:.1%}"
    page = environment.from_string(_asset("report.html")).render(
        values, style=_asset("report.css"), plotly=get_plotlyjs(), script=_asset("report.js")
    )
    return page.encode(errors="replace")


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
