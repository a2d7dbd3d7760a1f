import json
import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from docfreq_index import Analysis, Settings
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
    assert first == {"id": 1, "title": "a title", "body": corpus.bodies[0]}


def test_a_contentless_table_gives_its_word_order(database, corpus):
    counts = source(str(database("content=''")), Settings())
    assert [counts.terms[column] for column in counts.order] == " ".join(corpus.texts).split()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        *((detail, "needs detail=full") for detail in ("detail=column", "detail=col", "D = 'N'")),
        *((f"tok={name}", "only trigrams") for name in ("trigram", "'porter TRIGRAM'")),
    ],
)
def test_an_index_with_no_counts_of_words_is_refused(database, option, message):
    with pytest.raises(InputError, match=message):
        source(str(database("content=''", option)), Settings())


def test_stems_are_not_exported_as_words(run, database):
    path = database("content=''", "tokenize = 'porter unicode61'")
    assert "polici" in run("stoplist", path, "--format", "terms").out.split()
    refused = run("stoplist", path)
    assert (refused.code, refused.out) == (1, "")
    assert "holds stems" in refused.err
    assert "'privaci' is in 156 of 300" in run("related", path, "Privacy").err
    run("analyze", path, "-o", saved := path.with_name("saved.docfreq"))
    assert Analysis.load(saved, analyzer=source(str(path), Settings()).analyzer).analyzer.stems


def made(folder, script):
    with closing(sqlite3.connect(folder / "made.db")) as connection:
        connection.executescript(script)
    return str(folder / "made.db")


@pytest.mark.parametrize(
    "definition",
    [
        'USING "fts5"(body, content=[])',
        "using [FTS5] /* ( */ (`a, b`, c = ``) -- )",
        "USING fts5(body, url UNINDEXED, content='', detail=f, columnsize=0)",
        """USING fts5('it''s', content="", prefix='2 3', tokenize="ascii separators ',)'")""",
    ],
)
def test_any_spelling_of_a_contentless_table(tmp_path, definition):
    path = made(tmp_path, f"CREATE VIRTUAL TABLE 'my (t)' {definition}")
    with closing(sqlite3.connect(path)) as connection, connection:
        column = connection.execute("PRAGMA table_info('my (t)')").fetchone()[1]
        connection.execute(f"""INSERT INTO 'my (t)'(rowid, "{column}") VALUES (7, 'cat cat')""")
    counts = source(path, Settings())
    assert (counts.ids, counts.terms, counts.term_cf.tolist()) == (["7"], ["cat"], [2])


def test_what_only_looks_like_a_definition(tmp_path):
    script = """
        CREATE TABLE plain(note DEFAULT 'using fts5(');
        CREATE VIRTUAL TABLE pages USING fts5(body /* , content='' */, "content=''");
        INSERT INTO pages VALUES ('cat', 'dog');
    """
    rows = source(made(tmp_path, script), Settings())
    assert list(rows) == [{"id": 1, "body": "cat", "content=''": "dog"}]


@pytest.mark.parametrize("option", ["columnsize=1", "columnsize=0", "columnsize=0, detail=none"])
def test_only_what_is_indexed_is_read(tmp_path, option):
    script = f"""
        CREATE TABLE posts(number INTEGER PRIMARY KEY, body, text, url);
        INSERT INTO posts VALUES (3, 'cat', 'private', '/cat'), (5, 'draft', '', '/draft');
        CREATE VIRTUAL TABLE pages USING fts5(
            body, text UNINDEXED, url unindexed, content=posts, content_rowid=number, {option});
        INSERT INTO pages(rowid, body) VALUES (3, 'cat');
    """
    path = made(tmp_path, script)
    assert list(source(path, Settings())) == [{"id": 3, "body": "cat"}]
    assert [row["url"] for row in source(path, Settings(id_field="url"))] == ["/cat"]


@contextmanager
def read_only(folder):
    folder.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name != "posix", reason="sets the modes of files")
@pytest.mark.parametrize("unfinished", [False, True])
def test_a_wal_database_in_a_read_only_folder(tmp_path, unfinished):
    script = "PRAGMA journal_mode=WAL; CREATE VIRTUAL TABLE pages USING fts5(body)"
    with TemporaryDirectory() as folder:
        with closing(sqlite3.connect(made(tmp_path, script), autocommit=True)) as writer:
            writer.execute("INSERT INTO pages VALUES ('cat')")
            if not unfinished:
                writer.close()
            for file in tmp_path.glob("made.db*"):
                if not file.name.endswith("-shm"):
                    Path(shutil.copy(file, folder)).chmod(0o444)
        with read_only(Path(folder)):
            rows = list(source(f"{folder}/made.db", Settings()))
    assert rows == [{"id": 1, "body": "cat"}]


def test_one_of_several_tables_must_be_named(run, database):
    path = database(tables=("pages", "old pages"))
    assert "(pages, old pages)" in run("stoplist", path).err
    assert "sitemap" in run("stoplist", f"{path}#Old Pages").out
    assert "is an input too" in run("strip", f"{path}#pages", "-o", path).err


def test_other_sources_are_left_alone(corpus_file):
    assert source(str(corpus_file), Settings()) is None
    assert source("missing.db#pages", Settings()) is None
