import gzip
import logging

import pytest

from docfreq_index.errors import InputError
from docfreq_index.sources import Document, beir_files, read_documents
from docfreq_index.sources.markup import title_and_text


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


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
    assert "skipped 3: .git, logo.png, package.json" in caplog.text
    assert "skipped mail/blob" in caplog.text


def test_a_beir_folder(tmp_path):
    files = {
        "corpus.jsonl": '{"_id": "d", "title": "t", "text": "x", "metadata": {}}',
        "queries.jsonl": '{"_id": "q", "text": "y"}',
        "qrels/dev.tsv": "",
        "qrels/test.tsv": "query-id\tcorpus-id\tscore",
        "README.md": "About",
    }
    assert list(read_documents(fill(tmp_path, files))) == [Document("d", "x", "t")]
    assert beir_files(tmp_path) == (tmp_path / "queries.jsonl", tmp_path / "qrels/test.tsv")
    assert beir_files(tmp_path / "qrels") is None


def test_two_folders_may_hold_the_same_names(tmp_path, monkeypatch):
    monkeypatch.chdir(fill(tmp_path, {"a/x.txt": "1", "b/x.txt": "2"}))
    assert [document.id for document in read_documents(["a", "b"])] == ["a/x.txt", "b/x.txt"]


def test_nothing_to_read(tmp_path):
    with pytest.raises(InputError, match=r"holds no text.*only a\.pdf"):
        read_documents(fill(tmp_path, {"a.pdf": ""}))
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        read_documents(tmp_path / "gone.csv")


def test_visible_text():
    page = """<title> A
    page </title><style>p {}</style><script>run()</script><!-- remark -->
    <ul><li>Home</li><li>Help</li></ul><p>un<i>broken</i>
    line<br>next</p><div hidden><script></script>secret</div>
    <table><tr><td>1</td><td>2</td></tr></table><pre>a\nb</pre>"""
    assert title_and_text(page, "page") == ("A page", "Home\nHelp\nunbroken line\nnext\n1 2\na\nb")
