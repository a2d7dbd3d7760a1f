"""Our files beside Whoosh's, named so that Whoosh itself deletes them at the right time.

A segment's files start with its id, and go when it is merged away. The index's own start with
`_MAIN_`, which a commit leaves alone and `create_in` clears.
"""

import logging
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray
from whoosh.filedb.filestore import FileStorage

from docfreq_index.errors import StoredFileError
from docfreq_index.storage import Format, replacing

log = logging.getLogger(__name__)

Arrays = Mapping[str, NDArray[Any]]
MISSING = (FileNotFoundError, NameError)  # the second is RamStorage's
_TAIL = 1024  # a ZIP ends with the checksums of its members


class Files:
    """Reads and writes through the index's `Storage`, so that any kind of storage will do."""

    def __init__(self, storage: Any, indexname: str) -> None:
        self._storage = storage
        self._prefix = f"_{indexname}_docfreq."
        self._indexname = indexname
        self._unsaved: dict[str, bytes] = {}  # what a read-only index was asked to keep

    def of_index(self, field: str, kind: str) -> str:
        return f"{self._prefix}{_quoted(field)}.{kind}"

    def of_segment(self, segment: Any, field: str, kind: str) -> str:
        return f"{segment.segment_id()}.docfreq.{_quoted(field)}.{kind}"

    def fields_with(self, kind: str) -> list[str]:
        """The fields for which the index has a file of this kind."""
        return [field for field, found in self.of_fields() if found == kind]

    def of_fields(self) -> list[tuple[str, str]]:
        """The field and the kind of each of the index's own files."""
        names = {n for n in [*self._storage.list(), *self._unsaved] if n.startswith(self._prefix)}
        parts = (name.removeprefix(self._prefix).rpartition(".") for name in names)
        return sorted((unquote(field), kind) for field, _, kind in parts)

    def read(self, name: str) -> BytesIO:
        file = BytesIO(self._unsaved.get(name) or self._bytes(name))
        file.name = str(Path(getattr(self._storage, "folder", ""), name))
        return file

    def stamp(self, name: str) -> str:
        """`stamp_of` a file's content, without reading all of it."""
        return stamp_of(self._unsaved.get(name) or self._bytes(name, _TAIL))

    def publish(self, name: str, content: bytes) -> None:
        """Write a file that appears whole or not at all."""
        if self._storage.readonly:
            log.warning("The index is read-only, so the analysis lasts only for this process.")
            self._unsaved[name] = content
        elif isinstance(self._storage, FileStorage):
            with replacing(Path(self._storage.folder, name)) as file:
                file.write(content)
        else:
            self._write(name, content)

    def cached(self, name: str, format_: Format) -> tuple[dict[str, Any], Arrays] | None:
        """What `cache` saved, or None if it is missing, damaged or from a later release."""
        try:
            return format_.load(self.read(name))
        except (*MISSING, OSError, StoredFileError):
            return None

    def cache(self, name: str, format_: Format, header: Mapping[str, Any], arrays: Arrays) -> None:
        """Save arrays that can be worked out again, if possible. Checksums catch a torn write."""
        if self._storage.readonly:
            return
        narrowed = {
            key: array.astype(np.min_scalar_type(-1 - int(array.max(initial=0))))
            for key, array in arrays.items()
            if array.dtype.kind != "f"
        }
        try:
            self._write(name, as_bytes(format_, header, {**arrays, **narrowed}))
        except OSError as error:
            log.debug("Could not cache %s: %s", name, error)
            self._discard(name)

    def discard_marks(self, field: str, current: str) -> None:
        """Delete each segment's match with any analysis but the one whose stamp is `current`."""
        ending = f".docfreq.{_quoted(field)}.marks"
        for name in self._storage.list():
            stem, _, stamp = name.rpartition("-")
            ours = stem.startswith(f"{self._indexname}_") and stem.endswith(ending)
            if ours and stamp != current and not self._storage.readonly:
                self._discard(name)

    def discard_segment(self, segment: Any) -> None:
        """Delete all files of a segment that was never committed."""
        for name in segment.list_files(self._storage):
            self._discard(name)

    def _bytes(self, name: str, tail: int | None = None) -> bytes:
        with closing(self._storage.open_file(name)) as file:
            if tail:
                file.seek(0, 2)
                file.seek(max(file.tell() - tail, 0))
            return bytes(file.read())

    def _write(self, name: str, content: bytes) -> None:
        with closing(self._storage.create_file(name)) as file:
            file.write(content)

    def _discard(self, name: str) -> None:
        with suppress(*MISSING, OSError):
            self._storage.delete_file(name)


@cache
def _quoted(field: str) -> str:
    return quote(field, safe="")


def as_bytes(format_: Format, header: Mapping[str, Any], arrays: Arrays) -> bytes:
    file = BytesIO()
    format_.save(file, header, arrays)
    return file.getvalue()


def stamp_of(content: bytes) -> str:
    """A short name for the content of a saved file."""
    return blake2b(content[-_TAIL:], digest_size=6).hexdigest()


@contextmanager
def harmless(consequence: str) -> Iterator[None]:
    """Log a failure of ours, so that the application's commit or search goes on without us."""
    try:
        yield
    except Exception as error:
        log.warning("%s: %s", consequence, error, exc_info=True)
