"""`docfreq suspects`."""

from dataclasses import fields
from typing import Annotated

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, with_settings
from docfreq_index.cli.output import RowFormat, note, show, show_csv, show_json, table
from docfreq_index.phrasing import percent
from docfreq_index.settings import Settings


@with_settings(*READING, *DETECTING)
def suspects(
    sources: Sources,
    settings: Settings,
    format: Annotated[RowFormat, typer.Option(help="How to print them.")] = "table",
    limit: Annotated[
        int | None, typer.Option(min=0, help="Most to print; by default all, or 100 in a table.")
    ] = None,
) -> None:
    """List the terms that have evidence against them, the most suspect first."""
    from docfreq_index.analysis import Suspect
    from docfreq_index.loading import load_analysis

    analysis = load_analysis(sources, settings)
    everyone = analysis.suspects
    if limit is None and format == "table":
        limit = 100
    rows = [vars(each) for each in everyone[:limit]]
    if format == "json":
        show_json(rows)
    elif format == "csv":
        show_csv(rows, [field.name for field in fields(Suspect)])
    elif rows:
        columns = ("term", "kind", "share", "df", "q_value", "evidence")
        rows = [
            {key: row[key] for key in columns} | {"share": percent(row["share"])} for row in rows
        ]
        show(table(rows, {"q_value": ".1g"}))
        note("share: the part of its occurrences that is cut. df: the documents that have it.")
        note("q_value: the part of terms this unusual that is expected to be so by chance.")
    for line in (*analysis.notes, analysis.summary()):
        note(line)
    if len(rows) < len(everyone):
        note(f"These are {len(rows):,} of {len(everyone):,} suspects; --limit lists more.")
