"""`docfreq explain`."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Annotated

import typer

from docfreq_index.cli.options import DETECTING, READING, with_settings
from docfreq_index.cli.output import note, printable, show, table
from docfreq_index.cli.overview import show_heading
from docfreq_index.errors import InputError, NoTextError, did_you_mean
from docfreq_index.phrasing import counted, one_line, percent
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from rich.text import Text

    from docfreq_index.analysis import Analysis, Explanation, Template
    from docfreq_index.loading import Inputs

_SAMPLES = 3  # documents shown for a template
_CONTEXT, _LONGEST_MARK = 70, 200  # characters


@with_settings(*READING, *DETECTING)
def explain(
    source: Annotated[str, typer.Argument(help="A file, folder, index or saved analysis.")],
    settings: Settings,
    term: Annotated[str | None, typer.Argument(help="A word to explain.")] = None,
    template: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Show this template, given by its name or by a quotation."
        ),
    ] = None,
    doc: Annotated[
        str | None, typer.Option(metavar="ID", help="Mark what is cut from this document.")
    ] = None,
) -> None:
    """Give the reasons for the verdict on a term or a template, or mark a document's cuts."""
    from docfreq_index.loading import Inputs

    if [term, template, doc].count(None) != 2:
        raise InputError("give one of a TERM, --template NAME and --doc ID")
    with Inputs([source], settings).rereadable() as corpus:
        if term is not None:
            _show_term(corpus.analysis().explain(term))
        elif template is not None:
            _show_templates(template, corpus)
        else:
            text = next((each.text for each in corpus.documents() if each.id == doc), None)
            if text is None:
                raise InputError(f"{source}: no document has the id {doc!r}")
            _show_document(text, corpus.analysis())


def _show_term(explanation: Explanation) -> None:
    models = {"Katz": explanation.katz, "Polya": explanation.polya}
    last = len(explanation.observed) - 1
    rows = [
        {"times": f"{k}{'+' * (k == last)}", "documents": observed}
        | {name: expected[k] for name, expected in models.items() if expected}
        for k, observed in enumerate(explanation.observed)
    ]
    show(explanation.sentence, "", table(rows, dict.fromkeys(models, ",.1f")), "")
    show(
        "Each row counts the documents that have the term so many times.",
        f"Katz is what a natural word would give, with {counted(explanation.cf, 'occurrence')} "
        f"in {counted(explanation.df, 'document')}.",
    )
    if explanation.polya:
        show("Polya is what a mixture of topics expects, from the text that is not repeated.")


def _show_document(text: str, analysis: Analysis) -> None:
    (spans,), is_cut = analysis.matcher.cuts([text])
    show(_marked(text, spans))
    share = percent(is_cut.sum() / max(len(is_cut), 1))
    note(f"{share} of this document's tokens are cut, shown ⟦so⟧.")


def _show_templates(entry: str, corpus: Inputs) -> None:
    """The template of that name, or else all that `disable` would take the entry to mean."""
    analysis = corpus.analysis()
    names = analysis.matcher.rules.names
    meant = [entry] if entry in names else [names[n] for n in analysis.matcher.holding(entry)]
    templates = [each for each in analysis.templates if each.name in meant]
    if not templates:
        raise InputError(f"no template has the name or words {entry!r}{did_you_mean(entry, names)}")
    for template in templates:
        show_heading(template, analysis)
        show(
            f"{template.verdict} It is {'cut' if template.status == 'filtered' else 'left whole'}."
        )
        _show_wording(template)
        _show_carriers(template, analysis, corpus)
        _show_measurements(template)
        _show_quotation(template, analysis)


def _show_wording(template: Template) -> None:
    """Each stretch of its wordings once, but for those that are part of a longer one."""
    from docfreq_index.detect.naming import stretches

    found = dict.fromkeys(
        " ".join(s.split()) for each in template.wordings for s in stretches(each)
    )
    show("", "Its wording, in a few documents:")
    for stretch in found:
        if not any(stretch != other and f" {stretch} " in f" {other} " for other in found):
            show(f"  • {stretch}")


def _show_measurements(template: Template) -> None:
    if template.confidence is not None:
        sure = percent(template.confidence)
        show("", f"The confidence that it is template is {sure}, and the line is at 50%.")
    rows = [
        {"sign": each.name, "meaning": each.meaning, "value": each.value, "part": each.part}
        for each in template.measurements
        if round(each.part, 1)
    ]
    if rows:
        show("", table(rows, {"value": ".2f", "part": "+.1f"}))
        show("Values go from 0 to 1. A positive part speaks for template, a negative one against.")


def _show_quotation(template: Template, analysis: Analysis) -> None:
    setting = "enable" if template.status == "shared" else "disable"
    show("", f"Its quotation, for the setting {setting}:", f"  {template.quotation}")
    meant = {analysis.matcher.rules.names[n] for n in analysis.matcher.holding(template.quotation)}
    alike = (each.name for each in analysis.templates if each.status == template.status)
    if others := [name for name in alike if name in meant and name != template.name]:
        show(f"The setting would also apply to {', '.join(others)}.")
    show("")


def _show_carriers(template: Template, analysis: Analysis, corpus: Inputs) -> None:
    """A few documents from all over the corpus, with the template in its place if there is text."""
    ids = template.documents[:: -(-len(template.documents) // _SAMPLES)]
    texts = {}
    with suppress(NoTextError):
        found = ((each.id, each.text) for each in corpus.documents() if each.id in ids)
        texts = dict(islice(found, len(ids)))
    number = analysis.matcher.rules.names.index(template.name)
    show("", f"In {len(ids)} of its documents (--doc ID shows one whole):")
    for id in ids:
        show(f"  {id}")
        text = texts.get(id, "")
        marks = analysis.matcher.marks([text])[0] if text else []
        if spans := [(start, end) for start, end, own in marks if own == number]:
            start, end = max(spans, key=lambda span: span[1] - span[0])
            before = one_line(text[:start][::-1], _CONTEXT)[::-1]
            inside, after = one_line(text[start:end], _LONGEST_MARK), one_line(text[end:], _CONTEXT)
            place = len(lead := f"    {before} " if before else "    ")
            show(_marked(f"{lead}{inside} {after}".rstrip(), [(place, place + len(inside))]))


def _marked(text: str, spans: Iterable[tuple[int, int]]) -> Text:
    from rich.text import Text

    marked = Text()
    bounds = [0, *(bound for span in spans for bound in span), len(text)]
    for number, (start, end) in enumerate(pairwise(bounds)):
        piece = printable(text[start:end].replace("\r\n", "\n").replace("\f", "\n").expandtabs())
        marked.append(*((f"⟦{piece}⟧", "dim red") if number % 2 else (piece,)))
    return marked
