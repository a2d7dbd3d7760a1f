"""The HTML file: what goes into it, and within what limits."""

import hashlib
import os
from collections.abc import Iterable
from importlib.resources import files
from itertools import islice
from math import ceil
from typing import Any
from urllib.parse import quote

import jinja2
from plotly.offline import get_plotlyjs

from docfreq_index import progress
from docfreq_index.analysis import Analysis
from docfreq_index.counts import Counts
from docfreq_index.errors import InputError
from docfreq_index.phrasing import counted, one_line, percent
from docfreq_index.report.documents import packed, shown_documents
from docfreq_index.report.labels import labels_of
from docfreq_index.report.pairs import pair_figures
from docfreq_index.report.review import in_review_order, review_data, template_rows
from docfreq_index.report.suspects import suspect_rows
from docfreq_index.sources import Document
from docfreq_index.storage import replacing
from docfreq_index.text import Analyzer

MOST_BYTES = 9_900_000  # half of it is Plotly
DOCUMENT_BYTES = 1_500_000  # the lists shrink to leave the documents at least this much
MOST_TEMPLATES, MOST_SUSPECTS = 1_000, 3_000

_ASSETS = files("docfreq_index.report") / "assets"


def write_report(
    path: str | os.PathLike[str],
    analysis: Analysis,
    counts: Counts | None = None,
    documents: Iterable[Document] = (),
    *,
    title: str = "Inputs",
    text: bool = True,
) -> None:
    """Write one HTML file that needs no network.

    Args:
        counts: Those of the analysed corpus. They add the figures of pairs, and more models.
        documents: The corpus's documents, to be shown before and after.
        text: False leaves out documents, wording and ids. Single terms remain.
    """
    if counts is not None and not _same_terms(counts.analyzer, analysis.analyzer):
        raise InputError("the counts and the analysis were made with different analyzers")
    templates, labels = in_review_order(analysis), labels_of(analysis, text)
    with progress.task("Drawing the report"):
        suspects, blanks = suspect_rows(
            analysis.suspects[:MOST_SUSPECTS], analysis, counts, labels, text
        )
        pairs = pair_figures(analysis, counts) if counts is not None else {}
        for part in (0.7**step for step in range(20)):
            listed = dict(islice(templates.items(), ceil(MOST_TEMPLATES * part)))
            rows = template_rows(listed, analysis, labels, text)
            data = {
                "key": _key(title, analysis),
                "templates": rows,
                "review": review_data(analysis, rows, labels, text),
                "suspects": suspects[: ceil(MOST_SUSPECTS * part)],
                "blanks": blanks,
                **pairs,
            }
            values = {"title": title, "analysis": analysis, "text": text, "data": data}
            room = MOST_BYTES - len(_render(values, documents=""))
            if room >= DOCUMENT_BYTES:
                break
        shown = shown_documents(listed, analysis.matcher, documents) if text else []
        page = _render(values, documents=packed(shown, room))
    with replacing(path) as file:
        file.write(page)


def _same_terms(a: Analyzer | None, b: Analyzer | None) -> bool:
    return a.is_interchangeable_with(b) if a and b else a is b


def _key(title: str, analysis: Analysis) -> str:
    """What the browser keeps the ticks under, so that no other report takes them for its own."""
    identity = (title, analysis.n_tokens, analysis.settings, analysis.matcher.rules.names)
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]


def _render(values: dict[str, Any], documents: str) -> bytes:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "number": "{:,}".format,
        "percent": percent,
        "counted": counted,
        "one_line": one_line,
    }
    page = environment.from_string(_asset("report.html")).render(
        values,
        documents=documents,
        style=_asset("report.css"),
        plotly=get_plotlyjs(),
        modules=_modules(),
    )
    return page.encode(errors="replace")


def _modules() -> dict[str, str]:
    """An import map that holds the scripts themselves, so that they need no bundler."""
    names = sorted(file.name for file in _ASSETS.iterdir() if file.name.endswith(".js"))
    return {name: f"data:text/javascript;charset=utf-8,{quote(_asset(name))}" for name in names}


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
