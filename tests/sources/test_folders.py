import gzip
import logging

import pytest

from docfreq_index.errors import InputError, SettingsError
from docfreq_index.settings import Settings
from docfreq_index.sources import Document, read_documents
from docfreq_index.sources.judgments import judgment_files
from docfreq_index.sources.markup import Page
from tests.sources.files import fill


def test_pages_are_read_and_the_rest_is_named(tmp_path, caplog):
    files = {
        "a.TXT": "one\r\ntwo",
        "b/c.md.gz": gzip.compress(b"# three"),
        "b/d.html": "<title>T</title><p>four",
        "mail/12.": "five",
        "mail/blob": bytes(range(256)),
        "logo.png": "",
        "package.json": "{}",
        ".git/HEAD": "",
    }
    with caplog.at_level(logging.INFO):
        documents = list(read_documents(fill(tmp_path, files)))
    assert documents == [
        Document("a.TXT", "one\ntwo"),
        Document("b/c.md.gz", "# three"),
        Document("b/d.html", "four", "T"),
        Document("mail/12.", "five"),
    ]
    assert "skipped 2: .git, package.json" in caplog.text
    assert "mail/blob: not text" in caplog.text


def test_a_beir_folder(tmp_path):
    files = {
        "corpus.jsonl": '{"_id": "d", "title": "t", "text": "x", "metadata": {}}',
        "queries.jsonl": '{"_id": "q", "text": "y"}',
        "qrels/dev.tsv": "",
        "qrels/test.tsv": "query-id\tcorpus-id\tscore",
        "README.md": "About",
    }
    assert list(read_documents(fill(tmp_path, files))) == [Document("d", "x", "t")]
    assert judgment_files(tmp_path) == (tmp_path / "queries.jsonl", tmp_path / "qrels/test.tsv")
    assert judgment_files(tmp_path / "qrels") is None


def test_two_folders_may_hold_the_same_names(tmp_path, monkeypatch):
    monkeypatch.chdir(fill(tmp_path, {"a/x.txt": "1", "b/x.txt": "2"}))
    assert [document.id for document in read_documents(["a", "b"])] == ["a/x.txt", "b/x.txt"]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match=r"holds no text.*only a\.doc"):
        read_documents(fill(tmp_path, {"a.doc": ""}))
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read_documents(tmp_path / "gone.csv")


def test_visible_text():
    page = """<title> A
    page </title><style>p {}</style><script>run()</script><!-- remark -->
    <ul><li>Home</li><li>Help</li></ul><p>un<i>broken</i>
    line<br>next</p><div hidden><script></script>secret</div>
    <table><tr><td>1</td><td>2</td></tr></table><pre>a\nb</pre>"""
    parsed = Page(page, "page")
    assert (parsed.title(), parsed.take_text()) == (
        "A page",
        "Home\nHelp\nunbroken line\nnext\n1 2\na\nb",
    )


def test_text_that_a_search_reveals_is_visible():
    page = '<p hidden="until-found">found</p><p hidden>never</p><pre><b>a\n b</b>\nc</pre>'
    assert Page(page, "page").take_text() == "found\na\nb\nc"


def ids(folder, **settings):
    return [document.id for document in read_documents(folder, Settings(**settings))]


def test_globs(tmp_path):
    fill(tmp_path, dict.fromkeys(["a.md", "b.adoc", "api/c.md", "api/old/d.md", "old/e.txt"], "x"))
    assert ids(tmp_path, include=["*.md"]) == ["a.md", "api/c.md", "api/old/d.md"]
    assert ids(tmp_path, include=["api/*.md", "*.adoc"]) == ["api/c.md", "b.adoc"]
    assert ids(tmp_path, exclude=["old"]) == ids(tmp_path, exclude=["old/"]) == ["a.md", "api/c.md"]
    assert ids(tmp_path, include=["api"], exclude=["api/old"]) == ["api/c.md"]
    with pytest.raises(InputError, match="that --include and --exclude leave"):
        ids(tmp_path, include=["*.rst"])


def test_selectors(tmp_path, caplog):
    page = "<nav><p>menu</nav><main><p>one<div class=ad><i hidden>x</i>buy</div><p>two</main>end"
    fill(tmp_path, {"a.html": page, "b.html": "<p class=ad>other"})

    def texts(**settings):
        return [each.text for each in read_documents(tmp_path, Settings(**settings))]

    assert texts(drop=[".ad", "nav"]) == ["one\ntwo\nend", ""]
    with caplog.at_level(logging.INFO):
        assert texts(select=["main", "main p"], drop=[".ad"]) == ["one\ntwo", ""]
    assert "b.html: nothing in it matches --select" in caplog.text
    with pytest.raises(SettingsError, match=r"select: 'p\[\[' is not CSS"):
        texts(select=["p[["])


def test_a_site_gives_each_page_once(tmp_path, caplog):
    moved = '<meta http-equiv="Refresh" content="0; URL=a.html">'
    files = dict.fromkeys(["a.html", "a.txt", "_sources/a.rst.txt", "b.txt", "x.css", "x.js"], "x")
    files |= {"old.html": f"{moved}Moved", "older.html": moved, "news.html": moved + "word " * 200}
    (fill(tmp_path, files) / "index.html").symlink_to("a.html")
    with caplog.at_level(logging.INFO):
        assert ids(tmp_path) == ["a.html", "b.txt", "news.html"]
    assert "only redirects (and 1 more)" in caplog.text
    assert "skipped 3 sources or copies" in caplog.text
    assert "x.css" not in caplog.text
    assert ids(tmp_path, include=["*.html"]) == ["a.html", "news.html"]
    assert ids(tmp_path, include=["a.html", "a.txt"]) == ["a.html", "a.txt"]
