"""`docfreq experiment`."""

import logging
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, with_settings
from docfreq_index.cli.output import Row, RowFormat, console, show, show_csv, show_json, table
from docfreq_index.errors import InputError
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.experiment import Change, Experiment

log = logging.getLogger(__name__)


def _file(description: str) -> Any:
    return typer.Option(metavar="FILE", help=description)


@with_settings(*READING, *DETECTING, "min_share", "max_real_use")
def experiment(
    sources: Sources,
    settings: Settings,
    queries: Annotated[Path | None, _file("Lines of id, tab and text, or TREC topics.")] = None,
    qrels: Annotated[Path | None, _file("TREC or BEIR judgments of those queries.")] = None,
    plan: Annotated[Path | None, _file("YAML list of systems and sweeps to compare.")] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="As ir_measures names it; the first is the one tested. May be repeated.",
            show_default="nDCG@10, AP, R@100",
        ),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, help="Most documents a search.", show_default="1000")
    ] = None,
    leave_out_own: Annotated[
        bool,
        typer.Option("--leave-out-own", help="Drop the document that has the query's own id."),
    ] = False,
    changes: Annotated[
        str | None,
        typer.Option(metavar="SYSTEM", help="List the searches that this system changes most."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Most changed searches to list.")] = 10,
    format: Annotated[RowFormat, typer.Option(help="How to print the results.")] = "table",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Save the runs, scores and settings here."
        ),
    ] = None,
) -> None:
    """Measure what filtering does to search, with or without queries and judgments."""
    from docfreq_index.experiment import Change, Plan, run_experiment, save_experiment
    from docfreq_index.experiment.saving import check_unused
    from docfreq_index.loading import load_counts
    from docfreq_index.sources import read_qrels, read_queries
    from docfreq_index.sources.judgments import judgment_files

    if output:
        check_unused(output)
    flags = {"measures": measure, "depth": depth, "leave_out_own": leave_out_own}
    planned = Plan.load(plan) if plan else Plan()
    planned = planned.replace(**{key: value for key, value in flags.items() if value})
    if not queries and (found := judgment_files(sources[0])):
        queries, qrels = found[0], qrels or found[1]
        log.info("Using %s and %s.", queries, qrels)
    if qrels and not queries:
        raise InputError("--qrels needs the queries that it judges: give --queries FILE")
    if measure and not qrels:
        raise InputError("--measure needs judgments: give --qrels FILE")
    texts = read_queries(queries, settings.encoding) if queries else None
    grades = read_qrels(qrels, settings.encoding) if qrels else None

    result = run_experiment(load_counts(sources, settings), texts, grades, planned, settings)
    if output:
        save_experiment(result, output, sources)
    changed = result.changes(changes)[:limit] if changes or not qrels else []
    if format == "json":
        show_json(result.to_json() | {"changes": list(map(asdict, changed))})
    elif format == "csv":
        if changes:
            show_csv(map(asdict, changed), [field.name for field in fields(Change)])
        else:
            show_csv(result.rows, list(result.rows[0]))
        log.info("%s", result.verdict)
    else:
        show(_systems_table(result), "")
        if changed:
            heading = f"The searches that {changes or result.rows[1]['system']} changes most:"
            show(heading, table(list(map(_change_row, changed))), "")
        show(result.verdict)


def _systems_table(result: Experiment) -> Any:
    rows = [_system_row(row, result) for row in result.rows]
    drawn: Any = table(rows, {"change": "+z.3f", "removed": ".1%"})
    if result.measures and console().width < 100:  # the usual table then just fits in 80
        drawn.padding = 0
    return drawn


def _system_row(row: Row, result: Experiment) -> Row:
    cells = {key: row[key] for key in ("system", *result.measures[:1])}
    if result.measures:
        keys = "change", "low", "high", "better", "worse", "p_holm"
        change, low, high, better, worse, p = (row[f"{result.measures[0]} {key}"] for key in keys)
        cells |= {
            "change": change,
            "95% interval": None if low is None else f"{low:+z.3f} {high:+z.3f}",
            "better": better,
            "worse": worse,
            "p": None if p is None else "<.001" if p < 0.001 else f"{p:.3f}",
        }
        cells |= {measure: row[measure] for measure in result.measures[1:]}
    else:
        cells |= {key: row[key] for key in ("searches changed", "documents replaced")}
    return cells | {"removed": row["postings removed"]}


def _change_row(change: Change) -> Row:
    def some(items: list[str], most: int) -> str:
        return ", ".join(items[:most]) + f" +{len(items) - most}" * (len(items) > most)

    text = change.text if len(change.text) <= 60 else f"{change.text[:59]}…"
    words = {"template words": some(change.template_words, 3)}
    return {
        **(
            {"search": text}
            if text == change.query
            else {"search": f"{change.query}: {text}"} | words
        ),
        "hits": change.hits,
        "real hits": change.real_hits,
        "new in top 10": some(change.entered, 2),
        "gone": some(change.left, 2),
    }
