"""An SQLite FTS5 table as a SOURCE: `docfreq suspects app.db`, or `app.db#table`."""

from docfreq_sqlite.fts5 import source

__all__ = ["source"]
