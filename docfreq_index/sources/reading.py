"""From the names of sources to batches of records, and from those to documents."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from docfreq_index.errors import InputError, MissingExtraError
from docfreq_index.settings import Settings
from docfreq_index.sources import delimited, json_records, mail, parquet, pdf, workbooks
from docfreq_index.sources.batch import Batch, Document, Entry, Framing, batched
from docfreq_index.sources.fields import Fields
from docfreq_index.sources.file import File, UnreadableError
from docfreq_index.sources.folders import files_in
from docfreq_index.sources.markup import Markup, Page

PathLike = str | os.PathLike[str]

_BY_FIRST_CHARACTER = {"{": "json", "[": "json", "": "json", "<": "html"}
_BY_SIGNATURE = {b"PAR1": "parquet", b"%PDF-": "pdf"}
_LONGEST_STUB = 500  # characters, in a page that sends the browser on

DOCUMENT_FIELDS = Fields(("id",), {("text",): Markup.NEVER}, ("title",))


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
    file.among_others = among_others
    if file.path is None:
        return [file]
    if file.path.is_dir():
        return files_in(file.path, settings, among_others)
    if not file.path.exists():
        raise InputError(f"{file.name}: no such file or folder")
    file.relative = Path(file.path.name)
    return [file]


def read_batches(files: Iterable[File], settings: Settings) -> Iterator[Batch]:
    """The records of some files, a few megabytes at a time."""
    return _Reader(settings).batches(files)


def record_batches(
    file: File, records: Iterable[Mapping[str, Any]], settings: Settings | Fields
) -> Iterator[Batch]:
    """Batches of records that come from a plugin or an index, which `file` names."""
    entries = (
        (f"{file.name}, row {n}", dict(record), sum(len(str(cell)) for cell in record.values()))
        for n, record in enumerate(records, 1)
    )
    return batched(file, Framing(), entries, settings)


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


class _Reader:
    """Reads some files once. Those that are a document each are gathered into batches."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._remarks: dict[str, list[File]] = {}  # the pages to which each applies

    def batches(self, files: Iterable[File]) -> Iterator[Batch]:
        parts = chain.from_iterable(map(self._or_skipped, files))
        given = False
        for are_batches, group in groupby(parts, lambda part: isinstance(part, Batch)):
            alike: Any = group
            yield from alike if are_batches else _page_batches(alike)
            given = True
        if not given:
            yield from _page_batches([])
        for remark, pages in self._remarks.items():
            others = f" (and {len(pages) - 1:,} more)" * (len(pages) > 1)
            pages[0].note(remark + others)

    def _or_skipped(self, file: File) -> Iterator[Batch | Entry]:
        try:
            yield from self._read(file)
        except MissingExtraError as error:
            if not (file.among_others and file.format == "pdf"):  # as beside a site's pages
                raise
            self._remark(file, f"skipped, as {error}")
        except UnreadableError as error:
            if not file.among_others:
                raise
            file.warn(f"Skipped {error}")

    def _read(self, file: File) -> Iterable[Batch | Entry]:
        file.format = file.format or _format_by_signature(file)
        match file.format:
            case "parquet":
                return parquet.read(file, self._settings)
            case "workbook":
                return workbooks.read(file, self._settings)
            case "mbox":
                return batched(file, Framing(), mail.messages(file), DOCUMENT_FIELDS)
            case "message":
                return [_page(file, *mail.subject_and_text(file.data(), file, file.name))]
            case "pdf":
                return [_page(file, *pdf.title_and_text(file))]
        chunks = file.chunks()
        start = next(chunks)
        chunks = chain([start], chunks)
        guess = "text" if file.id else _BY_FIRST_CHARACTER.get(start.lstrip()[:1], "csv")
        match file.format or guess:
            case "json":
                return json_records.read(file, chunks, self._settings)
            case "csv":
                return delimited.read(file, chunks, self._settings)
            case "text" if not self._settings.html:
                return [_page(file, None, file.text(chunks))]
        file.format = "html"
        return self._html(file, file.text(chunks))

    def _html(self, file: File, html: str) -> Iterator[Entry]:
        page = Page(html, file.name, self._settings.select, self._settings.drop)
        if not page.roots and self._settings.select:
            self._remark(file, "nothing in it matches --select")
        redirects, title, text = page.redirects(), page.title(), page.take_text()
        if redirects and len(text) < _LONGEST_STUB:
            self._remark(file, "skipped, as it only redirects")
        else:
            yield _page(file, title, text)

    def _remark(self, file: File, remark: str) -> None:
        self._remarks.setdefault(remark, []).append(file)


def _format_by_signature(file: File) -> str | None:
    if file.path is None:
        start = sys.stdin.buffer.peek()  # type: ignore[union-attr]
    elif file.path.is_file():
        with file.open() as stream:
            start = stream.read(1000)
    else:  # a pipe can be opened only once
        return None
    if mail.SEPARATOR.match(start):
        return "mbox"
    return next((name for mark, name in _BY_SIGNATURE.items() if start.startswith(mark)), None)


def _page(file: File, title: str | None, text: str) -> Entry:
    row = {"id": file.id or file.name, "title": title, "text": text}
    return file.name, {key: value for key, value in row.items() if value is not None}, len(text)


def _page_batches(pages: Iterable[Entry]) -> Iterator[Batch]:
    return batched(File("pages", None), Framing(pages=True), pages, DOCUMENT_FIELDS)
