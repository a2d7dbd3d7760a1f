"""`docfreq similar`."""

import logging
from typing import Annotated, Literal

import typer

from docfreq_index.cli.indexes import Folder, Limit, Templates, hit_rows, show_hits
from docfreq_index.cli.options import with_settings
from docfreq_index.settings import Settings

log = logging.getLogger(__name__)


@with_settings("id_field", "text_field")
def similar(
    folder: Folder,
    id: Annotated[str, typer.Argument(help="The id of a document in the index.")],
    settings: Settings,
    templates: Templates = "demote",
    limit: Limit = 10,
    format: Annotated[Literal["table", "json"], typer.Option(help="How to print them.")] = "table",
) -> None:
    """Find the documents most like one, by their own words and not by a shared template."""
    from docfreq_index.whoosh import open_index

    with open_index(folder, settings).searcher(templates) as searcher:
        results = searcher.similar(id, limit=limit)
        show_hits(hit_rows(results), format)
        if results.is_empty():
            log.info("No other document shares this one's key terms.")
