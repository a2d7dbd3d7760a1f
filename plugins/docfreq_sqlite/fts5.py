"""Reading an FTS5 table, with the database opened read-only."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from docfreq_index import Counts, Settings
from docfreq_index.errors import InputError
from docfreq_index.text import as_analyzer
from docfreq_sqlite.definition import Table, quoted

_SIGNATURE = b"SQLite format 3\0"
_NO_ROOM_FOR_WAL_FILES = (sqlite3.SQLITE_READONLY_DIRECTORY, sqlite3.SQLITE_CANTOPEN)


def source(name: str, settings: Settings) -> Iterator[dict[str, Any]] | Counts | None:
    """A table's rows or, if it keeps no text, its index's counts. None for any other source.

    The counts of a contentless `porter` table have an analyzer of their own, so an analysis saved
    from them loads only in Python, with `analyzer=source(name, settings).analyzer`.
    """
    file, _, wanted = (name, "", "") if Path(name).exists() else name.rpartition("#")
    path = Path(file)
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        if stream.read(len(_SIGNATURE)) != _SIGNATURE:
            return None
    with _snapshot(path) as database:
        table = _find_table(database, path, wanted)
        if table.has_text:
            return _rows(path, table, settings)
        if not table.has_positions:
            raise InputError(
                f"{name}: {table.name} keeps neither text nor counts; it needs detail=full"
            )
        if "trigram" in table.tokenizers:
            raise InputError(
                f"{name}: {table.name} keeps only trigrams, and no words; give its documents"
            )
        return _counts(database, table, _choose_column(name, table, settings))


@contextmanager
def _snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_connect(path.resolve())) as database:
            database.execute("BEGIN")
            yield database
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}") from error


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.as_uri()}?mode=ro"
    database = sqlite3.connect(uri, uri=True)
    try:
        database.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        database.close()
        if error.sqlite_errorcode not in _NO_ROOM_FOR_WAL_FILES:
            raise
    else:
        return database
    # A writer would have made the files that are missing, so there is none to wait for.
    if not Path(f"{path}-wal").exists():
        return sqlite3.connect(f"{uri}&immutable=1", uri=True)
    no_locks = "win32-none" if os.name == "nt" else "unix-none"
    database = sqlite3.connect(f"{uri}&vfs={no_locks}", uri=True)
    database.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
    return database


def _find_table(database: sqlite3.Connection, path: Path, wanted: str) -> Table:
    schema = database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'")
    tables = [table for name, sql in schema if (table := Table.parse(name, sql or ""))]
    found = [table for table in tables if not wanted or table.name.lower() == wanted.lower()]
    if not tables:
        raise InputError(f"{path}: holds no FTS5 table")
    if len(found) != 1:
        names = ", ".join(table.name for table in tables)
        raise InputError(f"{path}: name one of its FTS5 tables ({names}): {path}#TABLE")
    return found[0]


def _rows(path: Path, table: Table, settings: Settings) -> Iterator[dict[str, Any]]:
    """The rows that are in the index, with an UNINDEXED column only if it is asked for."""
    named = ("id", settings.id_field, settings.title_field, *settings.text_field)
    asked = {name.lower() for name in named if name}
    columns = [*table.indexed, *(name for name in table.unindexed if name.lower() in asked)]
    key = "rowid" if "id" in map(str.lower, columns) else "id"
    query = f"SELECT {', '.join(['rowid', *map(quoted, columns)])} FROM {quoted(table.name)}"
    with _snapshot(path) as database:
        if "content" in table.options:  # another table, which may hold more
            query += f" WHERE +rowid IN ({_indexed_rowids(database, table)})"
        for row in database.execute(f"{query} ORDER BY rowid"):
            yield dict(zip([key, *columns], row, strict=True))


def _choose_column(name: str, table: Table, settings: Settings) -> str:
    wanted = [field.lower() for field in settings.text_field]
    title = (settings.title_field or "title").lower()
    found = [c for c in table.indexed if (c.lower() in wanted if wanted else c.lower() != title)]
    if len(found) != 1 or len(wanted) > 1:
        raise InputError(f"{name}: choose one of {', '.join(table.indexed)} with --text-field")
    return found[0]


def _counts(database: sqlite3.Connection, table: Table, column: str) -> Counts:
    terms: dict[str, int] = {}
    instances = database.execute(
        f"SELECT term, doc, offset FROM {_instances(database, table.name)} WHERE col = ?", [column]
    )
    numbered = ((terms.setdefault(term, len(terms)), doc, at) for term, doc, at in instances)
    columns, rowids, positions = np.fromiter(numbered, np.dtype((np.int64, 3))).T
    ids = np.unique([rowid for (rowid,) in database.execute(_indexed_rowids(database, table))])
    rows = ids.searchsorted(rowids)
    matrix = sp.csr_array((np.ones_like(rows), (rows, columns)), shape=(len(ids), len(terms)))
    counts = Counts(matrix, terms, ids, order=columns[np.lexsort((positions, rows))])
    if "porter" in table.tokenizers:  # so that no stem is exported as a word
        counts.analyzer = as_analyzer(partial(_tokenize, table.options["tokenize"]))
        counts.analyzer.stems = True
    return counts


def _tokenize(tokenizer: str, text: str) -> list[str]:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE one USING fts5(text, tokenize={quoted(tokenizer)})")
        database.execute("INSERT INTO one VALUES (?)", [text])
        found = database.execute(f"SELECT term FROM {_instances(database, 'one')} ORDER BY offset")
        return [term for (term,) in found]


def _indexed_rowids(database: sqlite3.Connection, table: Table) -> str:
    """A query for them. Without the table of sizes, a row that has no terms leaves no trace."""
    if table.options.get("columnsize") == "0":
        return f"SELECT DISTINCT doc FROM {_instances(database, table.name)}"
    return f"SELECT id FROM {quoted(f'{table.name}_docsize')}"


def _instances(database: sqlite3.Connection, table: str) -> str:
    """The name of a temporary table with a row for each token in the index."""
    name = f"temp.{quoted(f'{table} instances')}"
    database.execute(
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {name} "
        f"USING fts5vocab(main, {quoted(table)}, instance)"
    )
    return name
