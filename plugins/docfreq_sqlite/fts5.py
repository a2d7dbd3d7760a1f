"""Reading an FTS5 table, with the database opened read-only."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from docfreq_index import Counts, Settings
from docfreq_index.errors import InputError

_SIGNATURE = b"SQLite format 3\0"
_FTS5 = re.compile(r"\busing\s+fts5\s*\(", re.IGNORECASE)
_CONTENTLESS = re.compile(r"""\bcontent\s*=\s*(''|"")""", re.IGNORECASE)
_WITHOUT_POSITIONS = re.compile(r"""\bdetail\s*=\s*['"]?(column|none)""", re.IGNORECASE)


def source(name: str, settings: Settings) -> Iterator[dict[str, Any]] | Counts | None:
    """A table's rows or, if it keeps no text, its index's counts. None for any other source."""
    file, _, wanted = (name, "", "") if Path(name).exists() else name.rpartition("#")
    path = Path(file)
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        if stream.read(len(_SIGNATURE)) != _SIGNATURE:
            return None
    with _connect(path) as database:
        table, definition = _find_table(database, path, wanted)
        if not _CONTENTLESS.search(definition):
            return _rows(path, table)
        if _WITHOUT_POSITIONS.search(definition):
            raise InputError(f"{name}: {table} keeps neither text nor counts; it needs detail=full")
        return _counts(database, table, _choose_column(database, name, table, settings))


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("BEGIN")  # one snapshot for all that follows
            yield database
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}") from error


def _find_table(database: sqlite3.Connection, path: Path, wanted: str) -> tuple[str, str]:
    schema = database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'")
    tables = {name: sql for name, sql in schema if _FTS5.search(sql or "")}
    found = [name for name in tables if not wanted or name.lower() == wanted.lower()]
    if not tables:
        raise InputError(f"{path}: holds no FTS5 table")
    if len(found) != 1:
        raise InputError(f"{path}: name one of its FTS5 tables ({', '.join(tables)}): {path}#TABLE")
    return found[0], tables[found[0]]


def _rows(path: Path, table: str) -> Iterator[dict[str, Any]]:
    with _connect(path) as database:
        rows = database.execute(f"SELECT rowid, * FROM {_quoted(table)} ORDER BY rowid")
        columns = [column[0] for column in rows.description[1:]]
        key = "rowid" if "id" in map(str.lower, columns) else "id"
        for row in rows:
            yield dict(zip([key, *columns], row, strict=True))


def _choose_column(database: sqlite3.Connection, name: str, table: str, settings: Settings) -> str:
    columns = [row[0] for row in database.execute("SELECT name FROM pragma_table_info(?)", [table])]
    wanted = [field.lower() for field in settings.text_field]
    title = (settings.title_field or "title").lower()
    found = [c for c in columns if (c.lower() in wanted if wanted else c.lower() != title)]
    if len(found) != 1 or len(wanted) > 1:
        raise InputError(f"{name}: choose one of {', '.join(columns)} with --text-field")
    return str(found[0])


def _counts(database: sqlite3.Connection, table: str, column: str) -> Counts:
    database.execute(
        f"CREATE VIRTUAL TABLE temp.tokens USING fts5vocab(main, {_quoted(table)}, instance)"
    )
    terms: dict[str, int] = {}
    instances = database.execute(
        "SELECT term, doc, offset FROM temp.tokens WHERE col = ?", [column]
    )
    numbered = ((terms.setdefault(term, len(terms)), doc, at) for term, doc, at in instances)
    columns, rowids, positions = np.fromiter(numbered, np.dtype((np.int64, 3))).T
    ids, rows = np.unique(rowids, return_inverse=True)
    matrix = sp.csr_array((np.ones_like(rows), (rows, columns)), shape=(len(ids), len(terms)))
    return Counts(matrix, terms, ids, order=columns[np.lexsort((positions, rows))])


def _quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
