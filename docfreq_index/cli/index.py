"""`docfreq index`."""

from typing import Annotated

import typer

from docfreq_index.cli.indexes import Folder, plural, summary
from docfreq_index.cli.options import DETECTING, READING, Sources, with_settings
from docfreq_index.cli.output import note_shared, show
from docfreq_index.settings import Settings


@with_settings(*READING, *DETECTING)
def index(
    sources: Sources,
    folder: Folder,
    settings: Settings,
    remove_templates: Annotated[
        bool,
        typer.Option(
            "--remove-templates", help="Leave template text out of the postings, for good."
        ),
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the index that is in DIR.")
    ] = False,
) -> None:
    """Build a Whoosh index, and keep an analysis of its templates with it."""
    from docfreq_index.loading import Inputs
    from docfreq_index.whoosh import build_index

    documents = Inputs(sources, settings).documents()
    ix = build_index(
        documents, folder, settings, remove_templates=remove_templates, overwrite=overwrite
    )
    show(f"Indexed {plural(ix.doc_count(), 'document')} in {folder}.")
    if analysis := ix.kept_analysis():
        show(summary(analysis, "removed" if remove_templates else "demoted in searches"))
        note_shared(analysis.matcher)
