"""Opening and building an index in a folder."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from struct import error as StructError
from tempfile import TemporaryDirectory

from whoosh import fields, index
from whoosh.filedb.filestore import FileStorage

from docfreq_index import progress
from docfreq_index.counts import Counts
from docfreq_index.detect import analyze
from docfreq_index.errors import CorpusTooSmallError, InputError, StoredFileError
from docfreq_index.settings import Settings
from docfreq_index.sources import Document
from docfreq_index.text import as_analyzer
from docfreq_index.whoosh.index import Index, attach

log = logging.getLogger(__name__)

_NAME = "MAIN"  # Whoosh's default
# What Whoosh raises for a table of contents that is damaged, or that names a missing class.
_UNREADABLE = (index.IndexError, UnpicklingError, StructError, EOFError, ImportError, TypeError)


def is_index(path: str | os.PathLike[str]) -> bool:
    """Whether a folder holds a Whoosh index. This does not open it."""
    return any(Path(path).glob(f"_{_NAME}_*.toc"))


def open_index(path: str | os.PathLike[str], settings: Settings | None = None) -> Index:
    """Open an index and attach to it. Whoosh unpickles its schema, so it must be trusted."""
    if not is_index(path):
        cause = "not a Whoosh index" if Path(path).exists() else "no such folder"
        raise InputError(f"{path}: {cause}; docfreq index builds one")
    try:
        return attach(index.open_dir(os.fspath(path)), settings)
    except _UNREADABLE as error:
        raise StoredFileError(f"{path}: Whoosh cannot open this index ({error})") from error


def build_index(
    documents: Iterable[Document],
    path: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    remove_templates: bool = False,
    overwrite: bool = False,
) -> Index:
    """Index documents in the stored fields id, title and text, and analyse them.

    An index that is already in the folder stays in use until the new one is complete.
    """
    # The fields that the settings name are the source's, not this index's.
    settings = (settings or Settings()).replace(id_field=None, text_field=(), title_field=None)
    analyzer = as_analyzer(settings.analyzer, settings.parts_of_speech)
    schema = fields.Schema(
        id=fields.ID(stored=True, unique=True),
        title=fields.TEXT(analyzer.whoosh, stored=True),
        text=fields.TEXT(analyzer.whoosh, stored=True),
    )
    with _draft(Path(path), overwrite) as draft:
        remove = None
        if remove_templates:
            documents = list(documents)
            with _if_large_enough():
                remove = analyze(Counts.from_documents(documents, analyzer=analyzer), settings)
        ix = attach(index.create_in(draft, schema), settings, remove=remove)
        _write(ix, documents)
        if not remove_templates:
            with _if_large_enough():
                ix.analyze()
    return open_index(path, settings)


def _write(ix: Index, documents: Iterable[Document]) -> None:
    seen = set()
    with progress.task("Indexing") as advance, ix.writer() as writer:
        for document in documents:
            if document.id in seen:
                raise InputError(f"two documents have the id {document.id!r}")
            seen.add(document.id)
            writer.add_document(id=document.id, title=document.title, text=document.text)
            advance(1)
        if not seen:
            raise InputError("there are no documents to index")


@contextmanager
def _if_large_enough() -> Iterator[None]:
    try:
        yield
    except CorpusTooSmallError as error:
        log.warning("Indexing with no analysis: %s", error)


@contextmanager
def _draft(folder: Path, overwrite: bool) -> Iterator[str]:
    """A folder to build in. If all goes well, its index becomes the next commit of `folder`."""
    if is_index(folder):
        if not overwrite:
            raise InputError(f"{folder}: already holds an index; --overwrite replaces it")
    elif folder.is_file() or any(folder.glob("[!.]*")):
        raise InputError(f"{folder}: is in use; give a new or empty folder for the index")
    new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
            yield draft
            _install(Path(draft), folder)
    except BaseException:
        if new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _install(draft: Path, folder: Path) -> None:
    storage = FileStorage(str(folder))
    lock = storage.lock(f"{_NAME}_WRITELOCK")
    if not lock.acquire():
        raise InputError(f"{folder}: another writer has the index open")
    try:
        toc = index.TOC.read(FileStorage(str(draft)), _NAME)
        toc.generation = index.TOC._latest_generation(storage, _NAME) + 1
        for file in list(draft.glob(f"{_NAME}_*.*")):
            file.replace(folder / file.name)
        toc.write(storage, _NAME)
        analyses = {file.name for file in draft.glob(f"_{_NAME}_docfreq.*")}
        for name in analyses:
            (draft / name).replace(folder / name)
        for file in list(folder.glob(f"_{_NAME}_docfreq.*")):
            if file.name not in analyses:
                file.unlink()
        index.clean_files(storage, _NAME, toc.generation, toc.segments)
    finally:
        lock.release()
