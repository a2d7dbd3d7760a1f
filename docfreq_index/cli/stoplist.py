"""`docfreq stoplist`."""

import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, with_settings
from docfreq_index.cli.output import note, printable, show, table
from docfreq_index.errors import SettingsError
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.export.audit import Audit

Format = Literal[
    "words",
    "terms",
    "whoosh",
    "elasticsearch",
    "opensearch",
    "solr",
    "postgresql",
    "meilisearch",
    "sklearn",
    "weights-json",
    "weights-yaml",
]


@with_settings(*READING, *DETECTING, "min_share", "max_real_use")
def stoplist(
    sources: Sources,
    settings: Settings,
    format: Annotated[
        Format,
        typer.Option(
            metavar="NAME",
            help="words (one a line), terms (the same, but stems stay stems), whoosh, "
            "elasticsearch, opensearch, solr, postgresql, meilisearch, sklearn, "
            "weights-json or weights-yaml.",
        ),
    ] = "words",
    with_stop_words: Annotated[
        bool,
        typer.Option(
            "--with-stop-words",
            help="Add the analyzer's own stop words, since a list replaces most engines' own.",
        ),
    ] = False,
    check: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Judge each word of this stoplist, and name those that it lacks. "
            "--format says which engine it is for.",
        ),
    ] = None,
    using: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A saved analysis. SOURCE then only gives the words."),
    ] = None,
) -> None:
    """Print the words that are safe to drop everywhere, or check a list of them."""
    from docfreq_index.export import check_stoplist, export_stoplist
    from docfreq_index.export.audit import read_stoplist
    from docfreq_index.loading import Inputs, load_analysis

    if check and (with_stop_words or format.startswith("weights")):
        raise SettingsError("--check takes a list of words: no weights, and no --with-stop-words")
    listed = read_stoplist(check) if check else []
    with Inputs(sources, settings).rereadable() as corpus:
        analysis = load_analysis([using], settings) if using else corpus.analysis()
        note(analysis.summary())
        texts = (document.text for document in corpus.documents())
        if check:
            _show_audit(check_stoplist(analysis, listed, format, texts))
        else:
            text = export_stoplist(analysis, format, texts, with_stop_words=with_stop_words)
            sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def _show_audit(audit: Audit) -> None:
    worst_first = sorted(
        audit.entries, key=lambda entry: (entry.verdict != "harmful", -(entry.real_df or 0))
    )
    if worst_first:
        show(table(list(map(asdict, worst_first)), {"share": ".1%"}), "")
    verdicts = Counter(entry.verdict for entry in worst_first)
    counted = ", ".join(f"{verdict}: {number:,}" for verdict, number in verdicts.items())
    show(
        f"{counted.capitalize() or 'The list is empty'}.",
        f"Safe to drop, and not listed: {', '.join(audit.lacking) or 'none'}",
    )
