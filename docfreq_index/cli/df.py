"""`docfreq df`."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from docfreq_index.cli import output
from docfreq_index.cli.options import READING, with_settings
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.counts import Counts
    from docfreq_index.models import PolyaMixture

_COLUMNS = ("terms", "occurrences", "observed", "mixture", "independence")
_ROWS_OF_A_KIND = 6


@with_settings(*READING)
def df(
    source: Annotated[str, typer.Argument(help="A file, a folder or a Whoosh index.")],
    terms: Annotated[list[str], typer.Argument(metavar="TERM...", help="One word or several.")],
    settings: Settings,
    components: Annotated[
        int | None,
        typer.Option(min=1, max=1000, help="Of the mixture; by default up to 100, by corpus size."),
    ] = None,
    mean_length: Annotated[
        bool, typer.Option("--mean-length", help="Give every document the mean length.")
    ] = False,
    format: Annotated[output.RowFormat, typer.Option(help="How to print them.")] = "table",
) -> None:
    """Show how many documents have some terms, beside what the models predict."""
    from docfreq_index.loading import load_counts
    from docfreq_index.models.polya_corpus import fit_corpus

    counts = load_counts([source], settings, order=False)
    chosen = list(dict.fromkeys(map(counts.term, terms)))
    model, _ = fit_corpus(counts, chosen, components)
    model = model.at_mean_length() if mean_length else model

    rows = [dict(zip(_COLUMNS, row, strict=True)) for row in _rows(counts, model, chosen)]
    output.note(
        f"Documents, of {len(counts):,}: observed, by a Polya mixture of {model.n_components}, "
        "and if the terms were independent negative binomials."
    )
    if format == "json":
        output.show_json(rows)
    elif format == "csv":
        output.show_csv(rows, _COLUMNS)
    else:
        output.show(output.table(rows, {"mixture": ",.2f", "independence": ",.2f"}))


def _rows(counts: Counts, model: PolyaMixture, terms: list[str]) -> Iterator[tuple[Any, ...]]:
    """The paper's three frequencies. The terms are the model's first columns."""
    from docfreq_index.models import Histograms, NegativeBinomial

    N, n = len(counts), len(terms)
    chosen = counts.matrix[:, [counts.column(term) for term in terms]]
    histograms = Histograms(chosen)
    alone = NegativeBinomial.fit(histograms)

    for column, term in enumerate(terms):
        observed = counts.df(term)
        yield [term], "any", observed, model.df(column), float(observed)
    if n > 1:
        yield terms, "any", counts.df(*terms), model.df(*range(n)), N * (histograms.df / N).prod()

    totals = range(n, n + _ROWS_OF_A_KIND)
    frequencies = zip(
        counts.df_total(totals, *terms).tolist(),
        model.df_total(totals, *range(n)),
        N * alone.independent_total(totals[-1])[n:],
        strict=True,
    )
    for k, row in zip(totals, frequencies, strict=True):
        yield terms, f"{k} in all", *row

    with_all = chosen[(chosen.count_nonzero(axis=1) == n) & (n > 1)]
    seen = Counter(sorted(map(tuple, with_all.toarray().tolist())))
    for each, observed in seen.most_common(_ROWS_OF_A_KIND):
        modelled = model.df_exactly(dict(enumerate(each)))
        independent = N * alone.pmf(max(each))[range(n), each].prod()
        yield terms, " and ".join(map(str, each)), observed, modelled, independent
