"""`docfreq related`."""

from typing import Annotated

import typer

from docfreq_index.cli import output
from docfreq_index.cli.options import READING, with_settings
from docfreq_index.settings import Settings

_COLUMNS = ("term", "mi_df", "pair_df", "df")


@with_settings(*READING)
def related(
    source: Annotated[str, typer.Argument(help="A file, a folder or a Whoosh index.")],
    term: Annotated[str, typer.Argument(help="The word whose partners to find.")],
    settings: Settings,
    limit: Annotated[int, typer.Option(min=1, help="Partners to show.")] = 10,
    min_cf: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Fewest occurrences of a partner; by default one for each 500 documents, from 5.",
        ),
    ] = None,
    format: Annotated[output.RowFormat, typer.Option(help="How to print them.")] = "table",
) -> None:
    """List the terms that share most documents with a term, by MI_df."""
    from docfreq_index.loading import load_counts

    counts = load_counts([source], settings, order=False)
    # Mutual information favours rare terms, whose few documents may be shared by chance.
    term, min_cf = counts.term(term), min_cf or max(5, len(counts) // 500)
    rows = [
        partner._asdict() | {"df": int(counts.term_df[counts.column(partner.term)])}
        for partner in counts.partners(term, limit, min_cf=min_cf)
    ]
    output.note(
        f"{term!r} is in {counts.df(term):,} of {len(counts):,} documents. "
        + (
            f"Its partners that occur at least {min_cf:,} times (--min-cf), by MI_df in bits:"
            if rows
            else f"No other term in them occurs at least {min_cf:,} times (--min-cf)."
        )
    )
    if format == "json":
        output.show_json(rows)
    elif format == "csv":
        output.show_csv(rows, _COLUMNS)
    elif rows:
        output.show(output.table(rows, {"mi_df": ".2f"}))
