"""`docfreq strip`."""

import io
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from docfreq_index import progress
from docfreq_index.cli.options import DETECTING, READING, Sources, Using, with_settings
from docfreq_index.cli.output import note_shared, printable
from docfreq_index.cli.overwriting import names_folder, spare
from docfreq_index.errors import InputError
from docfreq_index.settings import Settings

if TYPE_CHECKING:
    from docfreq_index.loading import Inputs
    from docfreq_index.sources.batch import Batch

type Writer = Callable[[Iterable[Batch]], None]

log = logging.getLogger(__name__)


@with_settings(*READING, *DETECTING)
def strip(
    sources: Sources,
    settings: Settings,
    using: Using = None,
    format: Annotated[
        Literal["same", "jsonl", "pagefind"],
        typer.Option(
            metavar="NAME",
            help="same (the source's own), jsonl, or pagefind (a copy of a folder of HTML, "
            "with its template elements marked data-pagefind-ignore).",
        ),
    ] = "same",
    template_field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Move the cut text to a new field of this name."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write to this file, or to a FOLDER/ with a file for each one that is read.",
        ),
    ] = None,
) -> None:
    """Write the same records, with their template text cut out."""
    from docfreq_index.analysis.analysis import what_is_missed
    from docfreq_index.drift import drift
    from docfreq_index.loading import Inputs
    from docfreq_index.stripping import Stripper

    corpus = Inputs(sources, settings)
    saved = Inputs([using], settings) if using else None
    write: Writer
    if output and names_folder(output):
        write = _folder_writer(corpus, sources, Path(output), format, template_field)
    elif format == "pagefind":
        raise InputError("--format pagefind writes a folder: give -o FOLDER/")
    else:
        path = Path(output) if output else None
        spare([*corpus.paths(), *(saved.paths() if saved else [])], path)
        write = partial(_write_table, path, format == "jsonl")
    with nullcontext() if saved else corpus.rereadable():
        analysis = saved.analysis() if saved else None
        fit = analysis or corpus.fit()
        stripper = Stripper(fit.matcher, template_field)
        write(_with_progress(stripper.strip(corpus.batches())))
    log.info("%s", stripper.summary())
    if not analysis:
        log.info("%s", what_is_missed(fit.min_documents))
    elif change := drift(analysis, stripper.sample, stripper.share):
        log.warning("%s", change)
    note_shared(fit.matcher)


def _write_table(path: Path | None, jsonl: bool, batches: Iterable[Batch]) -> None:
    from docfreq_index.sources.writing import save_batches, write_batches

    if path:
        save_batches(batches, path, jsonl)
    else:
        stream: Any = _Terminal() if sys.stdout.isatty() else sys.stdout.buffer
        write_batches(batches, stream, jsonl)
        stream.flush()


def _folder_writer(
    corpus: Inputs, sources: list[str], folder: Path, format: str, template_field: str | None
) -> Writer:
    """Whatever would stop the writing is refused here, before the long work."""
    from docfreq_index.sources.file import PAGES
    from docfreq_index.sources.mirroring import check_unused, save_folder, save_marked_site

    files, settings, site = corpus.files(), corpus.settings, Path(sources[0])
    check_unused(folder, map(Path, sources))
    has_pages = any(file.format in PAGES or (file.id and not file.format) for file in files)
    if has_pages and (template_field or format == "jsonl"):
        raise InputError("pages in a folder have no fields: give -o FILE.jsonl")
    if format == "pagefind":
        if len(sources) > 1 or not site.is_dir() or all(f.format != "html" for f in files):
            raise InputError("--format pagefind needs one folder of HTML pages as its SOURCE")
        return partial(save_marked_site, files=files, site=site, folder=folder, settings=settings)
    return partial(
        save_folder, files=files, folder=folder, settings=settings, jsonl=format == "jsonl"
    )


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
