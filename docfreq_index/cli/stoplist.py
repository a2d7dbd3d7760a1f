"""`docfreq stoplist`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Annotated, Literal

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, with_settings
from docfreq_index.cli.output import note, printable
from docfreq_index.cli.strip import Using
from docfreq_index.errors import InputError, NoTextError
from docfreq_index.settings import Settings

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
    using: Using = None,
) -> None:
    """Print the words that are safe to drop everywhere."""
    from docfreq_index.export import export_stoplist
    from docfreq_index.loading import Corpus, load_analysis

    corpus = Corpus(sources, settings)

    def texts() -> Iterator[str]:  # read only where the terms are stems
        try:
            yield from (document.text for document in corpus.documents())
        except NoTextError as error:
            raise InputError(
                "the analysis holds stems, and the words behind them are in the documents: "
                "give those as SOURCE and the analysis as --using, or ask for --format terms"
            ) from error

    with corpus.rereadable() if settings.analyzer == "stemming" else nullcontext():
        analysis = load_analysis([using], settings) if using else corpus.analysis()
        note(analysis.summary())
        text = export_stoplist(analysis, format, texts(), with_stop_words=with_stop_words)
    sys.stdout.write(printable(text) if sys.stdout.isatty() else text)
