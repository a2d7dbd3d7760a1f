"""Stripped batches into a folder of the same shape as their sources."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import IO

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources.batch import Batch
from docfreq_index.sources.file import COMPRESSIONS, File
from docfreq_index.sources.folders import walk
from docfreq_index.sources.rewriting import Spans, cut_page, mark_page
from docfreq_index.sources.writing import write_batches

# What is added to the name of a file whose own format is not written.
_ADDED_SUFFIX = {"pdf": ".txt", "message": ".txt", "mbox": ".jsonl", "workbook": ".csv"}


def check_unused(folder: Path, sources: Iterable[Path]) -> None:
    """A folder is written only where it can replace nothing, and will not be read as input."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: is in use; give a new or empty folder")
    for source in sources:
        if folder.resolve().is_relative_to(source.resolve()):
            raise InputError(f"{folder}: is inside the source {source}; write to another folder")


def save_folder(
    batches: Iterable[Batch], files: Sequence[File], folder: Path, settings: Settings, jsonl: bool
) -> None:
    """Write a file for each one that was read. `jsonl` applies to tables."""
    with _filling(folder):
        by_name = {file.name: file for file in files}
        for (are_pages, source), group in groupby(batches, lambda b: (b.framing.pages, b.source)):
            if not are_pages:
                file = by_name[source]
                suffix = ".jsonl" if jsonl else _ADDED_SUFFIX.get(file.format or "", "")
                with _created(folder, file, suffix * (not file.name.endswith(suffix))) as stream:
                    write_batches(group, stream, jsonl)
                continue
            for file, text, spans in _pages(group, by_name):
                with _created(folder, file, _ADDED_SUFFIX.get(file.format or "", "")) as stream:
                    if file.format == "html":
                        stream.write(cut_page(file.text(), file.name, spans, settings))
                    else:
                        stream.write(text.encode(errors="replace"))


def save_marked_site(
    batches: Iterable[Batch], files: Sequence[File], site: Path, folder: Path, settings: Settings
) -> None:
    """Copy a site, with the template elements of its pages marked for Pagefind to ignore."""
    with _filling(folder):
        marked = []
        for file, _, spans in _pages(batches, {file.name: file for file in files}):
            if spans and file.format == "html":
                html = mark_page("".join(file.chunks()), file.name, spans, settings)
                with _created(folder, file) as stream:
                    stream.write(html.encode(file.encoding or "utf-8"))
                marked.append(file)
        marked_copies = {
            f.path.resolve(): folder / f.relative for f in marked if f.path and f.relative
        }
        for path in walk(site):
            copy = folder / path.relative_to(site)
            if path.is_file() and not path.name.startswith(".") and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(marked_copies.get(path.resolve(), path), copy)  # a link's, too


@contextmanager
def _filling(folder: Path) -> Iterator[None]:
    """Leave an unused folder as it was, unless the block ends well."""
    existed = folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for path in list(folder.iterdir()) if existed else [folder]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise


def _pages(batches: Iterable[Batch], by_name: dict[str, File]) -> Iterator[tuple[File, str, Spans]]:
    for batch in batches:
        if batch.framing.pages:
            for place, row, spans in zip(batch.places, batch.rows, batch.cuts, strict=True):
                yield by_name[str(place)], row["text"], spans


@contextmanager
def _created(folder: Path, file: File, suffix: str = "") -> Iterator[IO[bytes]]:
    assert file.relative
    path = folder / f"{file.relative}{suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    with COMPRESSIONS.get(path.suffix.lower(), open)(path, "xb") as stream:
        yield stream
