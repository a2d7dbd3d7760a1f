"""`docfreq suspects`."""

from dataclasses import fields
from typing import Annotated

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, with_settings
from docfreq_index.cli.output import RowFormat, note, show, show_csv, show_json, table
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
    from docfreq_index.detect import Suspect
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
        rows = [{column: row[column] for column in columns} for row in rows]
        show(table(rows, {"share": ".0%", "q_value": ".1g"}))
    for line in (*analysis.notes, analysis.summary()):
        note(line)
    if len(rows) < len(everyone):
        note(f"These are {len(rows):,} of {len(everyone):,} suspects; --limit lists more.")
