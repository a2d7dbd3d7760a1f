"""Opening an index in a folder."""

import os
from pathlib import Path
from pickle import UnpicklingError
from struct import error as StructError

from whoosh import index

from docfreq_index.errors import InputError, StoredFileError
from docfreq_index.settings import Settings
from docfreq_index.whoosh.index import Index, attach

NAME = "MAIN"  # Whoosh's default
# What Whoosh raises for a table of contents that is damaged, or that names a missing class.
_UNREADABLE = (index.IndexError, UnpicklingError, StructError, EOFError, ImportError, TypeError)


def is_index(path: str | os.PathLike[str]) -> bool:
    """Whether a folder holds a Whoosh index. This does not open it."""
    return any(Path(path).glob(f"_{NAME}_*.toc"))


def open_index(path: str | os.PathLike[str], settings: Settings | None = None) -> Index:
    """Open an index and attach to it. Whoosh unpickles its schema, so it must be trusted."""
    if not is_index(path):
        cause = "not a Whoosh index" if Path(path).exists() else "no such folder"
        raise InputError(f"{path}: {cause}; docfreq index builds one")
    try:
        return attach(index.open_dir(os.fspath(path)), settings)
    except _UNREADABLE as error:
        raise StoredFileError(f"{path}: Whoosh cannot open this index ({error})") from error
