"""Which of a folder's files are its documents."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from docfreq_index.errors import InputError
from docfreq_index.sources.file import TABLES, File, format_of, suffix_of

_JUDGMENTS = {"queries", "qrels", "topics"}
_FEWEST_PAGES = 20  # fewer cannot be a corpus, and may be the README and licence of one

log = logging.getLogger(__name__)


def files_in(folder: Path, encoding: str | None, prefix: str = "") -> list[File]:
    """A folder's pages, which are a document each, or else its tables. The rest is reported."""
    paths = list(_walk(folder))
    visible = [path for path in paths if not path.name.startswith(".") and path.is_file()]
    pages = list(filter(_is_page, visible))
    tables = [path for path in visible if format_of(path) in TABLES and not _judges(path, folder)]
    noted: set[str] = set()
    if len(pages) >= _FEWEST_PAGES or (pages and _size(pages) >= _size(tables)):
        files = [File(str(p), p, encoding, prefix + _name(p, folder), noted) for p in pages]
    else:
        files = [File(str(p), p, encoding, noted=noted) for p in tables]
    chosen = {file.path for file in files}
    skipped = [_name(path, folder) for path in paths if path not in chosen]
    if not files:
        found = f", only {_some(skipped)}" if skipped else ""
        raise InputError(f"{folder}: holds no text, Markdown, HTML, JSON, CSV or Parquet{found}")
    if skipped:
        log.info("%s: read %d and skipped %d: %s", folder, len(files), len(skipped), _some(skipped))
    return files


def _walk(folder: Path) -> Iterator[Path]:
    """Every file below a folder, in order. Hidden and linked folders are given, not entered."""
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not (path.name.startswith(".") or path.is_symlink()):
            yield from _walk(path)
        else:
            yield path


def _is_page(path: Path) -> bool:
    # Mail folders and news spools name their files with numbers, or with no suffix at all.
    return format_of(path) in ("text", "html") or not suffix_of(path).strip(".0123456789")


def _judges(path: Path, folder: Path) -> bool:
    """Whether a table holds a test collection's queries or judgments, as in BEIR's folders."""
    return any(part.lower().split(".")[0] in _JUDGMENTS for part in path.relative_to(folder).parts)


def _name(path: Path, folder: Path) -> str:
    return os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")


def _size(paths: list[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _some(names: list[str], most: int = 10) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
