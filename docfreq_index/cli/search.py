"""`docfreq search`."""

import logging
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from docfreq_index import progress
from docfreq_index.cli.indexes import Folder, Limit, Row, Templates, hit_rows, plural, show_hits
from docfreq_index.cli.options import with_settings
from docfreq_index.cli.output import printable
from docfreq_index.errors import InputError
from docfreq_index.settings import Settings

log = logging.getLogger(__name__)


@with_settings("id_field", "text_field", "title_field", "encoding")
def search(
    folder: Folder,
    settings: Settings,
    query: Annotated[str | None, typer.Argument(help="In Whoosh's query syntax.")] = None,
    queries: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Lines of id, tab and text; any word may match."),
    ] = None,
    templates: Templates = "demote",
    limit: Limit = 10,
    format: Annotated[
        Literal["table", "json", "trec"], typer.Option(help="How to print the hits.")
    ] = "table",
) -> None:
    """Search an index, with real uses of the words first."""
    from whoosh.qparser.common import QueryParserError
    from whoosh.query import QueryError

    from docfreq_index.sources import read_queries
    from docfreq_index.text import as_analyzer
    from docfreq_index.text.standard import one_letter_advice
    from docfreq_index.whoosh import open_index

    if (query is None) == (queries is None):
        raise InputError("give either a QUERY or --queries FILE")
    texts = read_queries(queries, settings.encoding) if queries else {"1": query or ""}
    rows: list[Row] = []
    with open_index(folder, settings).searcher(templates) as searcher:
        with progress.task("Searching", len(texts)) as advance:
            for name, text in texts.items():
                try:
                    q = searcher.any_of(text) if queries else searcher.parse(text)
                    results = searcher.search(q, limit=limit)
                except (QueryError, QueryParserError) as error:
                    raise InputError(f"cannot search for {text!r}: {error}") from error
                label = {"query": name} if queries or format == "trec" else {}
                rows += [label | row for row in hit_rows(results, snippets=format != "trec")]
                advance(1)
        if format == "trec":
            _show_run(rows, f"docfreq-{templates}")
        else:
            show_hits(rows, format)
        if not queries:
            log.info("%s", _count(results))
            for name in searcher.fields.searched[:1]:
                if advice := one_letter_advice(text, as_analyzer(searcher.schema[name].analyzer)):
                    log.info("%s", advice)


def _show_run(rows: list[Row], tag: str) -> None:
    for name in (name for row in rows for name in (row["query"], row["id"])):
        if name.split() != [name]:
            raise InputError(f"a TREC run cannot hold the id {name!r}; use --format json")
    for row in rows:
        print(printable(f"{row['query']} Q0 {row['id']} {row['rank']} {row['score']!r} {tag}"))


def _count(results: Any) -> str:
    if results.note:
        return str(results.note)
    found, only = plural(len(results), "document"), len(results.template_only)
    if results.hidden:
        return f"{found} found, and {only:,} hidden that match only through a template."
    return (
        f"{found} found, {only:,} of them only through a template." if only else f"{found} found."
    )
