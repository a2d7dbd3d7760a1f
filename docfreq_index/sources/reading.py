"""From the names of sources to batches of records, and from those to documents."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from docfreq_index.errors import InputError
from docfreq_index.settings import Settings
from docfreq_index.sources import delimited, json_records, parquet
from docfreq_index.sources.batch import Batch, Document, Entry, Layout, batched
from docfreq_index.sources.file import File, NotTextError
from docfreq_index.sources.folders import files_in
from docfreq_index.sources.markup import title_and_text

PathLike = str | os.PathLike[str]

_BY_FIRST_CHARACTER = {"{": "json", "[": "json", "": "json", "<": "html"}


def read_documents(
    sources: PathLike | Sequence[PathLike], settings: Settings | None = None
) -> Iterator[Document]:
    """The documents of files and folders, in order. `-` stands for standard input."""
    settings = settings or Settings()
    names = [sources] if isinstance(sources, str | os.PathLike) else sources
    files = [file for name in names for file in find_files(name, settings, len(names) > 1)]
    return documents_in(read_batches(files, settings))


def find_files(source: PathLike, settings: Settings, among_others: bool = False) -> list[File]:
    """The files of one source. Among others, a folder's own name is part of its pages' ids."""
    if source == "":
        raise InputError("the name of a source is empty")
    file = File.named(source, settings.encoding)
    if file.path is None:
        return [file]
    if file.path.is_dir():
        return files_in(file.path, file.encoding, f"{file.path.as_posix()}/" * among_others)
    if not file.path.exists():
        raise InputError(f"{file.name}: no such file or folder")
    return [file]


def read_batches(files: Iterable[File], settings: Settings) -> Iterator[Batch]:
    """The records of some files, a few megabytes at a time."""
    for are_pages, group in groupby(files, lambda file: file.id is not None):
        if are_pages:
            yield from _page_batches(_pages(group, settings))
        else:
            for file in group:
                yield from _read(file, settings)


def record_batches(
    source: str, records: Iterable[Mapping[str, Any]], settings: Settings
) -> Iterator[Batch]:
    """Batches of records that come from somewhere other than a file."""
    entries = (
        (f"{source}, row {number}", dict(record), sum(len(str(cell)) for cell in record.values()))
        for number, record in enumerate(records, 1)
    )
    return batched(source, Layout(), entries, settings)


def documents_in(batches: Iterable[Batch]) -> Iterator[Document]:
    """Every row as a document with an id of its own."""
    seen: set[str] = set()
    for batch in batches:
        documents = batch.documents(len(seen) + 1)
        for row, document in enumerate(documents):
            if document.id in seen:
                raise InputError(
                    f"{batch.place(row)}: duplicate id {document.id!r}; "
                    "if another field tells the documents apart, give it as --id-field"
                )
            seen.add(document.id)
        yield from documents


def _read(file: File, settings: Settings) -> Iterator[Batch]:
    if file.format == "parquet" or (file.format is None and _starts_as_parquet(file)):
        return parquet.read(file, settings)
    chunks = file.chunks()
    start = next(chunks)
    chunks = chain([start], chunks)
    match file.format or _BY_FIRST_CHARACTER.get(start.lstrip()[:1], "csv"):
        case "json":
            return json_records.read(file, chunks, settings)
        case "csv":
            return delimited.read(file, chunks, settings)
        case kind:
            return _page_batches([_page(file, file.text(chunks), kind == "html" or settings.html)])


def _starts_as_parquet(file: File) -> bool:
    if not (file.path and file.path.is_file()):  # a pipe can be read only once
        return False
    with file.open() as stream:
        return stream.read(len(parquet.SIGNATURE)) == parquet.SIGNATURE


def _pages(files: Iterable[File], settings: Settings) -> Iterator[Entry]:
    for file in files:
        try:
            yield _page(file, file.text(), file.format == "html" or settings.html)
        except NotTextError:
            file.note(f"skipped {file.id}, which is not text")


def _page(file: File, content: str, is_html: bool) -> Entry:
    row = {"id": file.id or file.name}
    if is_html:
        row["title"], row["text"] = title_and_text(content, file.name)
    else:
        row["text"] = content
    return file.name, row, len(content)


def _page_batches(pages: Iterable[Entry]) -> Iterator[Batch]:
    return batched("pages", Layout(), pages, Settings())  # the settings' fields are a table's
