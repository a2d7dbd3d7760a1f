import json
import sqlite3
from contextlib import closing

import pytest

from docfreq_index import Settings
from docfreq_index.errors import InputError
from docfreq_sqlite import source


@pytest.fixture
def database(corpus, tmp_path):
    def database(*options, tables=("pages",)):
        path = tmp_path / "my app?.db"
        with closing(sqlite3.connect(path)) as connection, connection:
            for table in tables:
                columns = ", ".join(["title", "body", *options])
                connection.execute(f'CREATE VIRTUAL TABLE "{table}" USING fts5({columns})')
                rows = [("a title", text) for text in corpus.texts]
                connection.executemany(f'INSERT INTO "{table}" VALUES (?, ?)', rows)
        return path

    return database


@pytest.mark.parametrize("options", [(), ("detail=none",), ("content=''",)])
def test_a_table_gives_the_stoplist_of_its_documents(run, database, corpus_file, options):
    path = database(*options)
    before = path.read_bytes()
    words = run("stoplist", path).out.split()
    assert "sitemap" in words
    assert sorted(words) == sorted(run("stoplist", corpus_file).out.split())
    assert path.read_bytes() == before


def test_strip_gives_the_rows(run, database, corpus):
    first = json.loads(run("strip", database()).out.splitlines()[0])
    assert first == {"id": 1, "title": "a title", "body": f"\n{corpus.bodies[0]}\n"}


def test_a_contentless_table_gives_its_word_order(database, corpus):
    counts = source(str(database("content=''")), Settings())
    assert [counts.terms[column] for column in counts.order] == " ".join(corpus.texts).split()


def test_counts_that_would_all_be_one_are_refused(database):
    with pytest.raises(InputError, match="needs detail=full"):
        source(str(database("content=''", "detail=column")), Settings())


def test_one_of_several_tables_must_be_named(run, database):
    path = database(tables=("pages", "old pages"))
    assert "(pages, old pages)" in run("stoplist", path).err
    assert "sitemap" in run("stoplist", f"{path}#Old Pages").out
    assert "is an input too" in run("strip", f"{path}#pages", "-o", path).err


def test_other_sources_are_left_alone(corpus_file):
    assert source(str(corpus_file), Settings()) is None
    assert source("missing.db#pages", Settings()) is None
