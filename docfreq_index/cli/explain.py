"""`docfreq explain`."""

from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

import typer

from docfreq_index.cli.options import DETECTING, READING, with_settings
from docfreq_index.cli.output import note, printable, show, table
from docfreq_index.errors import InputError
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.detect import Explanation


@with_settings(*READING, *DETECTING)
def explain(
    source: Annotated[str, typer.Argument(help="A file, folder, index or saved analysis.")],
    settings: Settings,
    term: Annotated[str | None, typer.Argument(help="A word to explain.")] = None,
    doc: Annotated[
        str | None, typer.Option(metavar="ID", help="Mark what is template in this document.")
    ] = None,
) -> None:
    """Say why a term is, or is not, suspect; or mark the template text in a document."""
    from docfreq_index.loading import Corpus

    if (term is None) == (doc is None):
        raise InputError("give either a TERM or --doc ID")
    corpus = Corpus([source], settings)
    if term is not None:
        _show_term(corpus.analysis().explain(term))
        return
    with corpus.rereadable():
        text = next((each.text for each in corpus.documents() if each.id == doc), None)
        if text is None:
            raise InputError(f"{source}: no document has the id {doc!r}")
        _show_marked(text, corpus.analysis().spans(text))


def _show_term(explanation: Explanation) -> None:
    models = {"Katz": explanation.katz, "Polya": explanation.polya}
    last = len(explanation.observed) - 1
    rows = [
        {"times": f"{k}{'+' * (k == last)}", "documents": observed}
        | {name: expected[k] for name, expected in models.items() if expected}
        for k, observed in enumerate(explanation.observed)
    ]
    show(explanation.sentence, "", table(rows, dict.fromkeys(models, ",.1f")), "")
    show(f"Katz is fitted to its {explanation.cf:,} occurrences in {explanation.df:,} documents.")
    if explanation.polya:
        show("Polya is a mixture of topics, fitted to the text that is not template.")


def _show_marked(text: str, spans: list[tuple[int, int]]) -> None:
    from rich.text import Text

    marked = Text()
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    for number, (start, end) in enumerate(pairwise(bounds)):
        piece = printable(text[start:end].replace("\r\n", "\n").expandtabs())
        marked.append(*((f"⟦{piece}⟧", "dim red") if number % 2 else (piece,)))
    show(marked)
    share = sum(end - start for start, end in spans) / max(len(text), 1)
    note(f"{share:.0%} of this document is template, shown ⟦so⟧.")
