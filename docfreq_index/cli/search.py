"""`docfreq search`."""

import logging
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from docfreq_index import progress
from docfreq_index.cli.index import Folder, plural
from docfreq_index.cli.options import with_settings
from docfreq_index.cli.output import printable, show, show_json
from docfreq_index.errors import InputError
from docfreq_index.settings import Settings

log = logging.getLogger(__name__)

Row = dict[str, Any]
Templates = Annotated[
    Literal["demote", "hide", "keep"],
    typer.Option(help="What to do with documents that match only through a template."),
]
Limit = Annotated[int, typer.Option(min=1, help="Most documents to show.")]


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


def hit_rows(results: Any, snippets: bool = True) -> list[Row]:
    """A row for each hit. `marks` holds the start and end of each match in the snippet."""
    rows = []
    for hit in results:
        row = {"rank": hit.rank + 1, "id": hit.id, "score": hit.score}
        row["template_only"] = hit.template_only
        if snippets:
            row["snippet"], row["marks"] = hit.snippet()
        rows.append(row)
    return rows


def show_hits(rows: list[Row], format: str) -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    if format == "json":
        show_json(rows)
    elif rows:
        labels = [key for key in ("query", "rank", "id") if key in rows[0]]
        columns = [Column(key, overflow="fold") for key in [*labels, "score", "snippet"]]
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in rows:
            edges = [0, *(edge for mark in row["marks"] for edge in mark), len(row["snippet"])]
            snippet = Text()
            for number, (start, end) in enumerate(pairwise(edges)):
                snippet.append(printable(row["snippet"][start:end]), "bold red" * (number % 2))
            score = "template" if row["template_only"] else f"{row['score']:.3f}"
            table.add_row(*(printable(str(row[key])) for key in labels), score, snippet)
        show(table)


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
