"""`docfreq report`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docfreq_index.cli.options import DETECTING, READING, Sources, Using, output_file, with_settings
from docfreq_index.cli.output import note
from docfreq_index.cli.overwriting import is_report, replace_only, spare
from docfreq_index.errors import NoTextError
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.loading import Inputs
    from docfreq_index.sources import Document


@with_settings(*READING, *DETECTING, "min_share", "max_real_use")
def report(
    sources: Sources,
    settings: Settings,
    output: Annotated[Path, output_file("The HTML file to write.")],
    using: Using = None,
    no_text: Annotated[
        bool,
        typer.Option(
            "--no-text", help="Leave out documents, wording and ids. Single terms remain."
        ),
    ] = False,
) -> None:
    """Write an HTML page on which to see the templates, and to review them."""
    from docfreq_index.loading import Inputs, load_analysis
    from docfreq_index.report import write_report

    saved = load_analysis([using], settings) if using else None
    if saved:
        made = saved.settings
        settings = settings.replace(analyzer=made.analyzer, parts_of_speech=made.parts_of_speech)
    corpus = Inputs(sources, settings)
    spare([*corpus.paths(), *([Path(using)] if using else [])], output)
    replace_only("a report", is_report, output)
    title = ", ".join("Standard input" if name == "-" else Path(name).name for name in sources[:3])
    with corpus.rereadable():
        analysis = saved or corpus.analysis()
        try:
            counts = corpus.counts(order=False)
        except NoTextError:
            counts = None
        write_report(output, analysis, counts, _documents(corpus), title=title, text=not no_text)
    note(f"Wrote {output}.")


def _documents(corpus: Inputs) -> Iterator[Document]:
    try:
        yield from corpus.documents()
    except NoTextError as error:
        note(f"The report cannot show the documents ({error}).")
