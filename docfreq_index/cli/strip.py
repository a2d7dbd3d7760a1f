"""`docfreq strip`."""

import io
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from docfreq_index import progress
from docfreq_index.cli.analyze import note_shared
from docfreq_index.cli.options import DETECTING, READING, Sources, output_file, with_settings
from docfreq_index.cli.output import printable
from docfreq_index.cli.overwriting import spare
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.sources import Batch

log = logging.getLogger(__name__)

Using = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A saved analysis to apply, in place of fitting a new one."),
]


@with_settings(*READING, *DETECTING)
def strip(
    sources: Sources,
    settings: Settings,
    using: Using = None,
    format: Annotated[
        Literal["same", "jsonl"], typer.Option(help="The source's own format, or JSON Lines.")
    ] = "same",
    template_field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Move the cut text to a new field of this name."),
    ] = None,
    output: Annotated[Path | None, output_file("Write here, not to standard output.")] = None,
) -> None:
    """Write the same records, with their template text cut out."""
    from docfreq_index.detect.analysis import what_is_missed
    from docfreq_index.loading import Corpus
    from docfreq_index.sources import save_batches, write_batches
    from docfreq_index.stripping import Stripper

    corpus = Corpus(sources, settings)
    fitted = Corpus([using], settings) if using else corpus
    spare({*corpus.paths(), *fitted.paths()}, output)
    with nullcontext() if using else corpus.rereadable():
        fit = fitted.fit()
        stripper = Stripper(fit.matcher, template_field)
        batches = _with_progress(stripper.strip(corpus.batches()))
        if output:
            save_batches(batches, output, format == "jsonl")
        else:
            stream: Any = _Terminal() if sys.stdout.isatty() else sys.stdout.buffer
            write_batches(batches, stream, format == "jsonl")
            stream.flush()
    log.info("%s", stripper.summary())
    if not using:
        log.info("%s", what_is_missed(fit.min_documents))
    note_shared(fit.matcher)


def _with_progress(batches: Iterable[Batch]) -> Iterator[Batch]:
    # A bar on the terminal would be drawn over the records.
    quiet = nullcontext(lambda steps: None)
    with quiet if sys.stdout.isatty() else progress.task("Stripping") as advance:
        for batch in batches:
            yield batch
            advance(len(batch.rows))


class _Terminal(io.RawIOBase):
    """Standard output with each control character spelt out, but for tabs and line ends."""

    def isatty(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        text = bytes(data).decode().replace("\r\n", "\n")
        sys.stdout.write("\t".join(map(printable, text.split("\t"))))
        return len(data)
