"""`docfreq analyze`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, output_file, with_settings
from docfreq_index.cli.output import note, show, show_json
from docfreq_index.cli.overview import show_analysis, show_templates
from docfreq_index.cli.overwriting import is_analysis, replace_only, spare
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.analysis import Analysis, Template

_SCREENFUL = 6  # templates
_JSON_VERSION = 1


@with_settings(*READING, *DETECTING)
def analyze(
    sources: Sources,
    settings: Settings,
    output: Annotated[Path | None, output_file("Save the analysis to this file.")] = None,
    shared: Annotated[
        bool, typer.Option("--shared", help="List the shared content, which is left whole.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=0, help=f"Most to list; by default {_SCREENFUL}, or all with --shared."),
    ] = None,
    format: Annotated[
        Literal["table", "json"], typer.Option(help="json gives everything that was found.")
    ] = "table",
) -> None:
    """Find the templates of a corpus, and sum them up."""
    from docfreq_index.loading import Inputs

    corpus = Inputs(sources, settings)
    spare(corpus.paths(), output)
    replace_only("a saved analysis", is_analysis, output)
    analysis = corpus.analysis()
    if output:
        analysis.save(output)
    if format == "json":
        show_json(_everything(analysis))
    elif shared:
        _show_shared(analysis, limit)
    else:
        show_analysis(analysis, _SCREENFUL if limit is None else limit)
    if output:
        note(f"Saved to {output}.")


def _show_shared(analysis: Analysis, limit: int | None) -> None:
    shared = [each for each in analysis.templates if each.status == "shared"]
    show(*analysis.notes, analysis.summary())
    show_templates(shared[:limit], analysis)
    if shared:
        show(f"Shared content, left whole: {len(shared):,}. --enable NAME cuts one.")
    else:
        show("There is no shared content.")


def _everything(analysis: Analysis) -> dict[str, Any]:
    return {
        "version": _JSON_VERSION,
        "documents": analysis.n_documents,
        "tokens": analysis.n_tokens,
        "template_tokens": analysis.n_template_tokens,
        "share": analysis.n_template_tokens / analysis.n_tokens,
        "min_documents": analysis.min_documents,
        "notes": analysis.notes,
        "templates": list(map(_described, analysis.templates)),
        "stoplist": analysis.stoplist(),
        "held_back": [each.term for each in analysis.held_back()],
        "suspects": list(map(vars, analysis.suspects)),
    }


def _described(template: Template) -> dict[str, Any]:
    plain = ("name", "status", "reason", "confidence", "quotation", "tokens", "wordings", "terms")
    return {name: getattr(template, name) for name in plain} | {
        "measurements": [each._asdict() for each in template.measurements],
        "documents": template.documents,
    }
