import sqlite3
from contextlib import closing

from engines import pages
from engines.recipes import block, follow


def test_real_uses_come_first(folder):
    follow("engines.md", "SQLite FTS5", folder)
    select = block("engines.md", "SQLite FTS5", "sql")
    with closing(sqlite3.connect(folder / "pages.db")) as database:
        pages.assert_demoted(lambda q: [id for (id,) in database.execute(select, {"query": q})])
