"""Documents out of files and folders."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from docfreq_index.settings import Settings
from docfreq_index.sources.document import Document

__all__ = ["Document", "read_documents"]


def read_documents(sources: Sequence[str], settings: Settings | None = None) -> Iterator[Document]:
    """The documents of some files and folders, in order."""
    for path in map(Path, sources):
        if path.is_dir():
            for file in sorted(path.rglob("*.txt")):
                yield Document(file.relative_to(path).as_posix(), file.read_text())
            yield from read_documents([str(file) for file in sorted(path.glob("*.jsonl*"))])
            continue
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            for row in map(msgspec.json.decode, lines):
                yield Document(str(row["id"]), row["text"], row.get("title", ""))
