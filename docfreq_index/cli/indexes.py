"""What the commands on a Whoosh index share: their arguments, and how they print."""

from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from docfreq_index.cli.output import printable, show, show_json
from docfreq_index.phrasing import percent

if TYPE_CHECKING:
    from docfreq_index.analysis import Analysis

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a Whoosh index.")]
Row = dict[str, Any]
Templates = Annotated[
    Literal["demote", "hide", "keep"],
    typer.Option(help="What to do with documents that match only through a template."),
]
Limit = Annotated[int, typer.Option(min=1, help="Most documents to show.")]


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


def summary(analysis: Analysis, fate: str) -> str:
    """One line on what an index's analysis filters."""
    if not analysis.n_template_tokens:
        return "No template text was found."
    found = plural(sum(each.status == "filtered" for each in analysis.templates), "template")
    share = percent(analysis.n_template_tokens / analysis.n_tokens)
    return f"{found}; {share} of the tokens are {fate}."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
