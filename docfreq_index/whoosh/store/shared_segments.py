"""Readers that share what never changes in a segment, so that opening one costs next to nothing.

A segment is mapped into memory once, and Whoosh's own readers of its terms and columns are made
once. All that they change as they read is a file's position, and here each thread has its own.
Nothing is locked, so a fork is safe at any moment. Nothing is closed either: a segment is unmapped
when the index has dropped it and its last reader is gone.
"""

import copy
import os
import pickle
import struct
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from whoosh import index, reading
from whoosh.filedb.filestore import OverlayStorage
from whoosh.filedb.filetables import FileFormatError
from whoosh.filedb.structfile import BufferFile, StructFile

from docfreq_index.errors import StoredFileError

# What Whoosh raises on opening a segment that is cut short or altered.
_DAMAGE = (EOFError, pickle.UnpicklingError, struct.error, ValueError, LookupError, FileFormatError)
_PEEK = 64  # bytes; enough for a block's summary

type Identity = tuple[str, int, int, int]


class _Commit(NamedTuple):
    identity: tuple[Identity, bytes]  # of its table of contents
    schema: bytes  # pickled, since analyzers have caches that threads must not share
    segments: list[Any]
    readers: dict[str, tuple[Identity, Any]]  # by segment id


class SharedSegments:
    """The segments of the latest commit in a folder."""

    def __init__(self, storage: Any, indexname: str) -> None:
        self._storage, self._indexname = storage, indexname
        self._last: _Commit | None = None

    def reader(self, schema: Any = None) -> Any:
        """A reader of the latest commit. Raises OSError if a writer replaces that meanwhile."""
        generation = self._latest_generation()
        commit = self._commit(generation, schema)
        schema = schema or pickle.loads(commit.schema)
        leaves = [
            _Reader(shared[1], schema, generation)
            if (shared := commit.readers.get(segment.segment_id()))
            else _stock_reader(self._storage, schema, segment, generation)
            for segment in commit.segments
        ]
        if len(leaves) > 1:
            return reading.MultiReader(leaves, generation)
        return leaves[0] if leaves else reading.EmptyReader(schema)

    def keep_only(self, segments: Iterable[Any]) -> None:
        """Let go of the segments that a commit has dropped, without waiting for the next reader."""
        if last := self._last:
            ids = {segment.segment_id() for segment in segments}
            readers = {id: shared for id, shared in last.readers.items() if id in ids}
            self._last = _Commit((last.identity[0], b""), b"", [], readers)

    def _latest_generation(self) -> int:
        tables = [name for name in self._storage.list() if name.endswith(".toc")]
        generation: int = index.TOC._latest_generation(tables, self._indexname)
        if generation < 0:
            raise index.EmptyIndexError(f"Index {self._indexname!r} is not in {self._storage!r}")
        return generation

    def _commit(self, generation: int, schema: Any) -> _Commit:
        name, last = index.TOC._filename(self._indexname, generation), self._last
        identity = (self._identity(name), Path(self._storage.folder, name).read_bytes())
        if last and last.identity == identity and (schema or last.schema):
            return last
        toc = index.TOC.read(self._storage, self._indexname, generation, schema)
        known, readers = last.readers if last else {}, {}
        for segment in filter(lambda segment: segment.is_compound(), toc.segments):
            file = self._identity(segment.make_filename(segment.COMPOUND_EXT))
            was, reader = known.get(segment.segment_id(), (None, None))
            if reader := reader if was == file else self._open(segment):
                readers[segment.segment_id()] = (file, _with_deletions_of(segment, reader))
        pickled = b"" if schema else pickle.dumps(toc.schema)
        self._last = commit = _Commit(identity, pickled, toc.segments, readers)
        return commit

    def _identity(self, name: str) -> Identity:
        """Names alone come back: in a new index, or under a seeded `random`."""
        status = Path(self._storage.folder, name).stat()
        return name, status.st_ino, status.st_size, status.st_mtime_ns

    def _open(self, segment: Any) -> Any:
        with _naming_damage(self._storage, segment):
            files = segment.open_compound_file(self._storage)
            if (mapped := files._source) is None:  # there was no room to map it
                files.close()
                return None
            reader = reading.SegmentReader.__new__(reading.SegmentReader)
            reader._segid, reader._codec = segment.segment_id(), segment.codec()
            reader._storage = _MappedStorage(files, self._storage, memoryview(mapped))
            reader._terms = reader._codec.terms_reader(reader._storage, segment)
            reader._perdoc = reader._codec.per_document_reader(reader._storage, segment)
            return reader


class _Reader(reading.SegmentReader):
    """One searcher's handle on a shared segment."""

    is_closed: bool

    def __init__(self, shared: Any, schema: Any, generation: int) -> None:
        self.__dict__.update(vars(shared), schema=schema, _gen=generation, is_closed=False)

    def close(self) -> None:
        if self.is_closed:
            raise reading.ReaderClosed("Reader already closed")
        self.is_closed = True
        # A closed searcher can linger, in a cycle or in results, and must not hold the disk space.
        self._terms = self._perdoc = self._storage = _Closed()


class _Closed:
    def __getattr__(self, name: str) -> Any:
        raise reading.ReaderClosed


class _MappedStorage(OverlayStorage):
    """A compound file's members, which Whoosh would copy whole each time that one is opened."""

    def __init__(self, files: Any, folder: Any, mapped: memoryview) -> None:
        super().__init__(files, folder)
        self._mapped = mapped

    def open_file(self, name: str, *arguments: Any, **options: Any) -> Any:
        if not self.a.file_exists(name):
            return super().open_file(name, *arguments, **options)
        start, length = self.a.range(name)
        return _MappedFile(self._mapped[start : start + length], name)


class _MappedFile(BufferFile):
    def __init__(self, content: memoryview, name: str) -> None:
        StructFile.__init__(self, _Cursor(content), name)
        self._buf = content


class _Cursor(threading.local):
    """A file in memory, with a position for each thread."""

    def __init__(self, content: memoryview) -> None:
        self._content, self._at = content, 0

    def tell(self) -> int:
        return self._at

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = offset + (0, self._at, len(self._content))[whence]
        return self._at

    def read(self, size: int = -1) -> bytes:
        at = self._at
        found = self._content[at : at + size if size >= 0 else None].tobytes()
        self._at = at + len(found)
        return found

    def peek(self, size: int = 0) -> bytes:
        """Without this, pickle calls `read` for every opcode."""
        return self._content[self._at : self._at + _PEEK].tobytes()

    def readline(self) -> bytes:
        line = b""
        while not line.endswith(b"\n") and (ahead := self.peek()):
            line += self.read(ahead.find(b"\n") + 1 or len(ahead))
        return line


def _with_deletions_of(segment: Any, reader: Any) -> Any:
    reader = copy.copy(reader)
    reader._perdoc = copy.copy(reader._perdoc)
    reader._segment = reader._perdoc._segment = segment
    return reader


def _stock_reader(storage: Any, schema: Any, segment: Any, generation: int) -> Any:
    with _naming_damage(storage, segment):
        return reading.SegmentReader(storage, schema, segment, generation)


@contextmanager
def _naming_damage(storage: Any, segment: Any) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        ending = segment.COMPOUND_EXT if segment.is_compound() else ".*"
        raise StoredFileError(
            f"{Path(storage.folder, segment.make_filename(ending))}: this segment is cut short or "
            f"damaged ({error}); restore it from a backup, or build the index again"
        ) from error
