"""One input file as a stream of text, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from compression import zstd
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import IO, Any, Self

from docfreq_index.errors import InputError, SettingsError

MAX_CHARACTERS = 50_000_000  # in one document, line or run of blank rows
MAX_BYTES = 500_000_000  # of a PDF, a workbook or one message
CHUNK_BYTES = 4 << 20
_NOT_PLAIN = (b"\0", b"\x1b", b"~{")  # these mark UTF-16, ISO 2022 and HZ among ASCII bytes

COMPRESSIONS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
_SIGNATURES = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ", ".zst": b"\x28\xb5\x2f\xfd"}
_FILLED = re.compile(r"[^ \t\r\n,;]")
_FORMATS = {
    "json": ".json .jsonl .ndjson",
    "csv": ".csv .tsv .tab",
    "parquet": ".parquet .pq",
    "workbook": ".xlsx .xlsm .xlsb .xls .ods",
    "pdf": ".pdf",
    "message": ".eml",
    "mbox": ".mbox .mbx",
    "html": ".html .htm .xhtml",
    "text": ".txt .text .md .markdown .rst",
}
_FORMAT_OF = {suffix: name for name, suffixes in _FORMATS.items() for suffix in suffixes.split()}
PAGES = ("text", "html", "pdf", "message")  # each file of which is one document
TABLES = ("json", "csv", "parquet", "workbook")

log = logging.getLogger(__name__)


def suffix_of(path: Path) -> str:
    """The lower-cased suffix, looking past that of a compression."""
    suffix = path.suffix.lower()
    return path.with_suffix("").suffix.lower() if suffix in COMPRESSIONS else suffix


def format_of(path: Path) -> str | None:
    """The format that a file's name announces, if any."""
    return _FORMAT_OF.get(suffix_of(path))


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def too_large(place: str) -> InputError:
    return InputError(f"{place}: over the limit of {MAX_CHARACTERS:,} characters for one document")


class UnreadableError(InputError):
    """A file that gives no text at all. Among others it is named and passed over."""


@dataclass
class File:
    """A file to read. Standard input has no path."""

    name: str  # for messages
    path: Path | None
    encoding: str | None = None  # as given, or as detected by the first reading
    id: str | None = None  # set for a folder's pages
    noted: set[str] = field(default_factory=set, repr=False)  # shared within a folder
    among_others: bool = False
    relative: Path | None = None  # where it goes in a folder of the same shape
    format: str | None = None  # by default, the one that its name announces

    def __post_init__(self) -> None:
        self.format = self.format or (format_of(self.path) if self.path else None)

    @classmethod
    def named(cls, source: str | os.PathLike[str], encoding: str | None = None) -> Self:
        """The file at a path, or standard input for `-`."""
        if source == "-":
            return cls("standard input", None, encoding)
        return cls(os.fspath(source), Path(source), encoding)

    def note(self, message: str) -> None:
        """Log a remark once, however often it applies to this file or to others of its folder."""
        if message not in self.noted:
            self.noted.add(message)
            log.info("%s: %s", self.name, message)

    def warn(self, message: str) -> None:
        """Log a loss, which names its own place, once however often the file is read."""
        if message not in self.noted:
            self.noted.add(message)
            log.warning("%s", message)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed."""
        with ExitStack() as stack:
            stream: Any = (
                stack.enter_context(self.path.open("rb")) if self.path else sys.stdin.buffer
            )
            start = stream.peek(6)
            for suffix, signature in _SIGNATURES.items():
                if start.startswith(signature):
                    stream = stack.enter_context(COMPRESSIONS[suffix](stream))
            try:
                yield stream
            except (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
                raise InputError(f"{self.name}: damaged or cut short ({error})") from error

    def data(self) -> bytes:
        """All of the file's bytes, for a format that cannot be read as a stream."""
        with self.open() as stream:
            data = bytearray()
            while piece := stream.read(io.DEFAULT_BUFFER_SIZE):
                data += piece
                if len(data) > MAX_BYTES:
                    raise InputError(f"{self.name}: over the limit of {MAX_BYTES:,} bytes")
        return bytes(data)

    def chunks(self) -> Iterator[str]:
        """The file's text, in at least one piece, with its line ends as they are."""
        with self.open() as stream:
            data = stream.read(CHUNK_BYTES)
            self.encoding = self.encoding or self._detect_encoding(data)
            decoder = _decoder(self.encoding)
            line, text = 1, ""
            while True:
                following = stream.read(CHUNK_BYTES)
                try:
                    piece = decoder.decode(data, final=not following)
                except UnicodeError as error:
                    raise self._undecodable(error, line) from error
                text += piece.removeprefix("\ufeff") if line == 1 else piece
                if _FILLED.search(piece) or not following:
                    yield text
                    text = ""
                elif len(text) > MAX_CHARACTERS:  # held back, as nothing is gained by parsing it
                    raise too_large(f"{self.name}, blank rows up to line {line}")
                if not following:
                    return
                data, line = following, line + piece.count("\n")

    def lines(self, chunks: Iterable[str] | None = None) -> Iterator[str]:
        """The lines of the file, or of `chunks` of it, each with its own line end."""
        return chain.from_iterable(self._whole_lines(chunks or self.chunks()))

    def _whole_lines(self, chunks: Iterable[str]) -> Iterator[list[str]]:
        last, number = "", 1
        for chunk in chunks:
            # The last line waits for the next chunk, which may continue it.
            lines = _lines_of(chunk)
            if last.endswith("\n") or (last.endswith("\r") and not chunk.startswith("\n")):
                lines.insert(0, last)
            else:
                lines[:1] = [last + "".join(lines[:1])]
            if len(lines[0]) > MAX_CHARACTERS:
                raise too_large(f"{self.name}, line {number}")
            last = lines.pop()
            number += len(lines)
            yield lines
        if last:
            yield [last]

    def text(self, chunks: Iterable[str] | None = None) -> str:
        """The whole of the file, or of `chunks` of it, with plain line ends."""
        text = ""
        for chunk in chunks or self.chunks():
            text += chunk
            if len(text) > MAX_CHARACTERS:
                raise too_large(self.name)
        return plain_line_ends(text)

    def _detect_encoding(self, start: bytes) -> str:
        if self.format and start.isascii() and not any(byte in start for byte in _NOT_PLAIN):
            return "utf-8"
        import chardet

        found = chardet.detect(start, max_bytes=CHUNK_BYTES)
        if found["encoding"] is None and self.format is None:
            raise UnreadableError(
                f"{self.name}: not text, but {found['mime_type']}; if it is text, give --encoding"
            )
        if found["encoding"] in (None, "ascii"):  # what follows the start may be more than ASCII
            return "utf-8"
        encoding = codecs.lookup(found["encoding"]).name
        if not encoding.startswith("utf"):
            self.note(f"read as {encoding}; if that is wrong, give --encoding")
        return encoding

    def _undecodable(self, error: UnicodeError, line: int) -> InputError:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        return InputError(
            f"{self.name}, line {line}: not valid {self.encoding}; if text, give its --encoding"
        )


def _lines_of(text: str) -> list[str]:
    """`splitlines` is five times as fast, but also divides at form feeds and the like."""
    lines = text.splitlines(keepends=True)
    if all(line[-1] in "\r\n" for line in lines[:-1]):
        return lines
    return io.StringIO(text, newline="").readlines()


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, too
    except LookupError as error:
        raise SettingsError(f"unknown encoding {encoding!r}") from error
    return codecs.getincrementaldecoder(encoding)()
