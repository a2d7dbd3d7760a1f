"""`docfreq analyze`."""

from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, output_file, with_settings
from docfreq_index.cli.output import note, show, table
from docfreq_index.cli.overwriting import is_analysis, replace_only, spare
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.detect import Analysis, Matcher


@with_settings(*READING, *DETECTING)
def analyze(
    sources: Sources,
    settings: Settings,
    output: Annotated[Path | None, output_file("Save the analysis to this file.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="Most templates to list.")] = 8,
) -> None:
    """Find the templates of a corpus, and sum them up."""
    from docfreq_index.loading import Corpus

    corpus = Corpus(sources, settings)
    spare(corpus.paths(), output)
    replace_only("a saved analysis", is_analysis, output)
    analysis = corpus.analysis()
    if output:
        analysis.save(output)
    show_analysis(analysis, limit)
    if output:
        note(f"Saved to {output}.")


def note_shared(matcher: Matcher) -> None:
    """Point to what was found and left whole, for a command that does not list it."""
    statuses = matcher.statuses
    if "shared" in statuses:
        note("Shared content is left whole; docfreq analyze lists it, and --enable NAME cuts it.")


def show_analysis(analysis: Analysis, limit: int) -> None:
    """The main templates and the stoplist, in a screenful."""
    show(*analysis.notes, analysis.summary())
    templates = [each for each in analysis.templates if each.status != "shared"]
    rows = [
        {
            "template": each.name + " (disabled)" * (each.status == "disabled"),
            "documents": len(each.documents),
            "of text": each.tokens / analysis.n_tokens,
            "wording": shorten(each.wording, 110, placeholder=" …"),
        }
        for each in templates[:limit]
    ]
    if rows:
        show("", table(rows, {"of text": ".1%"}), "")
    if len(templates) > limit:
        show(f"Smaller templates: {len(templates) - limit:,}; --limit lists more.")
    shared = [each.name for each in analysis.templates if each.status == "shared"]
    held_back = [each.term for each in analysis.held_back()]
    for heading, items in (
        ("Shared content, left whole unless you --enable it", shared),
        ("Stoplist", analysis.stoplist()),
        ("Held back from it, as real words too", held_back),
    ):
        if items:
            show(shorten(f"{heading} ({len(items):,}): {' '.join(items)}", 115, placeholder=" …"))
