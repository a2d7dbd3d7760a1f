"""Building a new index in a folder, with its analysis.

The new segments are written beside any old index, under its write lock, and a new table of
contents then puts them in its place. Until then they are files that no commit names, so whatever a
killed build leaves, Whoosh itself deletes at the next commit.
"""

import logging
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, islice, product
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from whoosh import fields, index
from whoosh.filedb.filestore import FileStorage

from docfreq_index import progress
from docfreq_index.analysis import Analysis, analyze
from docfreq_index.analysis.titles import Affixes
from docfreq_index.arrays import Ints
from docfreq_index.counts import Counts
from docfreq_index.errors import CorpusTooSmallError, InputError
from docfreq_index.parallel import at_once
from docfreq_index.settings import Settings
from docfreq_index.sources import Document
from docfreq_index.text import as_analyzer
from docfreq_index.whoosh.folders import NAME, is_index, open_index
from docfreq_index.whoosh.index import Index
from docfreq_index.whoosh.store.analysed_fields import Prose, Title, Weighed
from docfreq_index.whoosh.store.bulk import NewSegment, in_batches, new_segment
from docfreq_index.whoosh.store.kept_analysis import Fitted, Keeper
from docfreq_index.whoosh.store.schemas import stand_in
from docfreq_index.whoosh.store.segment_writing import Record
from docfreq_index.whoosh.store.template_marks import Marks

log = logging.getLogger(__name__)

_LOCK = f"{NAME}_WRITELOCK"


def build_index(
    documents: Iterable[Document],
    path: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    remove_templates: bool = False,
    overwrite: bool = False,
) -> Index:
    """Index documents in the stored fields id, title and text, and analyse them.

    An index that is already in the folder can be searched until the new one is complete.
    """
    # The fields that the settings name are the source's, not this index's.
    settings = (settings or Settings()).replace(id_field=None, text_field=(), title_field=None)
    with _locked(Path(path), overwrite) as storage, TemporaryFile(dir=path) as spool:
        build = _Build(storage, settings, remove_templates)
        try:
            build.write(in_batches(_records(documents)), spool)
            build.commit()
        finally:
            build.clear_up()
    return open_index(path, settings)


class _Build:
    def __init__(self, storage: Any, settings: Settings, remove_templates: bool) -> None:
        self._storage, self._settings, self._removes = storage, settings, remove_templates
        self._keeper = Keeper(storage, NAME)
        self._analyzer = as_analyzer(settings.analyzer, settings.parts_of_speech)
        self._stock_will_do = self._analyzer.name == "unicode"
        self._generation = index.TOC._latest_generation(storage, NAME) + 1
        self._analysis: Analysis | None = None
        self._segments: list[Any] = []
        self._marks: list[tuple[Any, dict[str, Marks]]] = []
        self._titles: dict[str, str] = {}  # by id
        self._hashes: list[Ints] = []

    def write(self, batches: Iterator[list[Record]], spool: IO[bytes]) -> None:
        """Fit, and write the segments. A corpus too large for one waits in `spool` meanwhile."""
        batches = map(self._note, batches)
        ahead = deque(islice(batches, 2))
        if not ahead:
            raise InputError("there are no documents to index")
        if len(ahead) == 1:
            self._write_one(ahead.pop())
            return
        n_batches = 0
        with progress.task("Reading") as advance:
            for records in chain((ahead.popleft() for _ in range(2)), batches):
                pickle.dump(records, spool)
                n_batches += 1
                advance(len(records))
        del records

        def spooled() -> Iterator[list[Record]]:
            spool.seek(0)
            return (pickle.load(spool) for _ in range(n_batches))

        def documents() -> Iterator[Document]:
            return (Document(**record) for record in chain.from_iterable(spooled()))

        self._fit(lambda: analyze(documents(), self._settings))
        with progress.task("Indexing", n_batches) as advance:
            for records in spooled():
                self._add(NewSegment(self._schema, records))
                advance(1)

    def commit(self) -> None:
        """All that takes room is written first, so that a full disk leaves the old index whole."""
        files, folder = self._keeper.files, Path(self._storage.folder)
        name = files.of_index("text", "removed" if self._removes else "fitted")
        pending = folder / files.of_segment(self._segments[0], "text", "pending")
        if self._analysis:
            seen = None if self._removes else np.concatenate(self._hashes)
            fitted = Fitted("text", self._analysis, seen, {"title": self._affixes})
            content, prose = fitted.pack(self._schema)
            pending.write_bytes(content)
            for (segment, marks), kept in product(self._marks, (prose, *prose.followers)):
                if kept.field in marks:
                    self._keeper.save_marks(segment, kept, marks[kept.field])
        index.TOC(self._schema, self._segments, self._generation).write(self._storage, NAME)
        if self._analysis:
            pending.replace(folder / name)
        for file in list(folder.glob(f"_{NAME}_docfreq.*")):
            if not self._analysis or file.name != name:
                file.unlink()

    def clear_up(self) -> None:
        """Delete the files of whichever index is not in force, the old or the new."""
        if index.TOC._latest_generation(self._storage, NAME) == self._generation:
            index.clean_files(self._storage, NAME, self._generation, self._segments)
            return
        for segment in self._segments:
            self._keeper.files.discard_segment(segment)
        for file in Path(self._storage.folder).glob(f"_{NAME}_{self._generation}.toc.*"):
            file.unlink()

    @cached_property
    def _schema(self) -> Any:
        """Known once all is read: where Whoosh's own analyzer will do, no class of ours goes in."""
        analyzer = stand_in() if self._stock_will_do else self._analyzer.whoosh
        return fields.Schema(
            id=fields.ID(stored=True, unique=True),
            title=fields.TEXT(analyzer, stored=True),
            text=fields.TEXT(analyzer, stored=True),
        )

    def _note(self, records: list[Record]) -> list[Record]:
        self._titles |= {record["id"]: record["title"] for record in records if record["title"]}
        texts = (record[name] for record in records for name in ("title", "text"))
        self._stock_will_do = self._stock_will_do and self._analyzer.equals_standard_on(texts)
        return records

    def _write_one(self, records: list[Record]) -> None:
        """The same counts serve the fit and the postings."""
        batch = NewSegment(self._schema, records)
        at_once(lambda: self._fit(lambda: self._analyze(batch, records)), lambda: batch.stored)
        with progress.task("Indexing"):
            self._add(batch)

    def _fit(self, fit: Callable[[], Analysis]) -> None:
        try:
            self._analysis = fit()
        except CorpusTooSmallError as error:
            log.warning("Indexing with no analysis: %s", error)

    def _analyze(self, batch: NewSegment, records: list[Record]) -> Analysis:
        counts = batch.counts("text")
        self._analyzer.check_suits(counts)
        counts.ids = [record["id"] for record in records]
        if any(record["title"] for record in records):
            counts.titles = batch.counts("title")
            counts.titles.ids = counts.ids
        return analyze(counts, self._settings)

    @cached_property
    def _affixes(self) -> Affixes:
        assert self._analysis
        documents = map(Document, self._titles, self._titles.values(), strict=True)
        titles = Counts.from_batch(documents, as_analyzer(self._schema["title"].analyzer))
        return Affixes.find(titles, self._analysis)

    def _add(self, batch: NewSegment) -> None:
        removing, ranking = {}, dict[str, Weighed]()
        if self._analysis:
            removing = {"text": self._analysis.matcher} if self._removes else {}
            ranking["text"] = Prose("text", "", self._analysis.matcher, terms=[], seen=None)
            if self._affixes:
                ranking["title"] = Title("title", "", self._affixes)
        self._segments.append(segment := new_segment(self._storage, NAME))
        marks = batch.write(self._storage, self._keeper.files, segment, removing, ranking)
        self._marks.append((segment, marks))
        self._hashes.append(batch.counts("text").content_hashes)


def _records(documents: Iterable[Document]) -> Iterator[Record]:
    seen = set()
    for document in documents:
        record = {"id": document.id, "title": document.title or "", "text": document.text}
        if not all(isinstance(value, str) for value in record.values()):
            raise InputError(f"a document's id, title and text must be strings: {document!r:.80}")
        if document.id in seen:
            raise InputError(f"two documents have the id {document.id!r}")
        seen.add(document.id)
        yield record


@contextmanager
def _locked(folder: Path, overwrite: bool) -> Iterator[Any]:
    """The folder's storage, under the write lock. A failure removes a folder that was new."""
    if is_index(folder):
        if not overwrite:
            raise InputError(f"{folder}: already holds an index; --overwrite replaces it")
    elif folder.is_file() or not all(map(_is_left_by_a_build, folder.glob("[!.]*"))):
        raise InputError(f"{folder}: is in use; give a new or empty folder for the index")
    new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    storage = FileStorage(str(folder))
    lock = storage.lock(_LOCK)
    if not lock.acquire():
        raise InputError(f"{folder}: another writer has the index open")
    try:
        yield storage
    finally:
        lock.release()
        if not is_index(folder):
            with suppress(OSError):
                if list(folder.glob("[!.]*")) == [folder / _LOCK]:
                    (folder / _LOCK).unlink()
                if new:
                    folder.rmdir()


def _is_left_by_a_build(file: Path) -> bool:
    ours = file.name == _LOCK or file.name.startswith(f"_{NAME}_0.toc.")
    return (ours or bool(index.TOC._segment_pattern(NAME).match(file.name))) and (
        file.with_name(_LOCK).exists()
    )
