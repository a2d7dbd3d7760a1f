import json

import pytest
from whoosh import fields, index

from docfreq_index.whoosh import open_index
from tests.corpora import write_jsonl


def write(path, *texts):
    rows = (row if isinstance(row, dict) else {"id": n, "text": row} for n, row in enumerate(texts))
    return write_jsonl(path, rows)


def found(run, *arguments):
    outcome = run(*arguments, "--format", "json")
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)


def test_index_keeps_an_analysis(run, corpus, corpus_file, tmp_path):
    outcome = run("index", corpus_file, tmp_path / "new" / "ix")
    assert "300 documents" in outcome.out
    assert "demoted" in outcome.out
    ix = open_index(tmp_path / "new" / "ix")
    assert "copyright" in ix.analysis().stoplist()
    assert ix.document("d7").text == corpus.texts[7]
    assert not ix.refit_due()


def test_index_can_remove_templates(run, corpus, tmp_path):
    source = write(tmp_path / "docs.jsonl", *corpus.texts[:100])
    assert "removed" in run("index", source, tmp_path / "ix", "--remove-templates").out
    outcome = run("search", tmp_path / "ix", "copyright")
    assert (outcome.out, "removed from this index" in outcome.err) == ("", True)
    run("index", source, tmp_path / "ix", "--overwrite")
    assert [file.suffix for file in (tmp_path / "ix").glob("_MAIN_docfreq*")] == [".fitted"]


@pytest.mark.parametrize("options", [[], ["--remove-templates"]])
def test_a_corpus_too_small_to_judge_is_still_indexed(run, tmp_path, options):
    source = write(tmp_path / "docs.jsonl", {"id": "a", "title": "Otters", "body": "They swim."})
    outcome = run("index", source, tmp_path / "ix", "--text-field", "body", *options)
    assert (outcome.code, "too few documents" in outcome.err) == (0, True)
    assert [row["snippet"] for row in found(run, "search", tmp_path / "ix", "otters")] == ["Otters"]


def test_index_overwrites_only_when_asked_and_only_the_index(run, folder, tmp_path):
    source = write(tmp_path / "docs.jsonl", "otters swim")
    (folder / "notes.txt").write_text("mine")
    assert "--overwrite" in run("index", source, folder).err
    searcher = open_index(folder).searcher()
    assert run("index", source, folder, "--overwrite").code == 0
    assert (searcher.doc_count(), searcher.refresh().doc_count()) == (300, 1)
    assert open_index(folder).analysis() is None
    assert (folder / "notes.txt").read_text() == "mine"
    assert "is in use" in run("index", source, tmp_path, "--overwrite").err


@pytest.mark.parametrize(
    "content",
    [
        "",
        '{"id": 1, "text": "a"}\n{broken\n',
        '{"id": 1, "text": "a"}\n{"id": 1, "text": "b"}\n',
        '{"id": 1, "text": "吾輩は猫である。名前はまだ無い。"}\n',
    ],
)
def test_a_failed_run_changes_nothing(run, folder, tmp_path, content):
    (tmp_path / "bad.jsonl").write_text(content, encoding="utf-8")
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    for target in (folder, tmp_path / "new"):
        outcome = run("index", tmp_path / "bad.jsonl", target, "--overwrite", "--analyzer=standard")
        assert (outcome.code, outcome.err.count("docfreq: ")) == (1, 1)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before
    assert not (tmp_path / "new").exists()


def test_an_index_being_written_is_not_replaced(run, ix, folder, tmp_path):
    writer = ix.writer()
    outcome = run("index", write(tmp_path / "docs.jsonl", "otters"), folder, "--overwrite")
    writer.cancel()
    assert ("another writer" in outcome.err, ix.doc_count()) == (True, 300)


def test_search(run, folder):
    rows = found(run, "search", folder, "newsletter", "--limit", 7)
    assert [row["template_only"] for row in rows] == [False] * 6 + [True]
    assert {row["id"] for row in rows[:6]} == {f"d{n}" for n in range(2, 300, 50)}
    outcome = run("search", folder, "newsletter")
    assert outcome.out.split()[:4] == ["rank", "id", "score", "snippet"]
    assert "150 documents found, 144 of them only through a template" in outcome.err
    outcome = run("search", folder, '"rights reserved"', "--templates", "hide")
    assert (outcome.out, "only in templates, in 150 documents" in outcome.err) == ("", True)


def test_search_says_that_it_drops_a_word_of_one_letter(run, folder):
    assert "one letter, such as 'C'" in run("search", folder, "C privacy").err
    assert "one letter" not in run("search", folder, "privacy").err


def test_a_file_of_queries_is_bags_of_words(run, folder, tmp_path):
    (tmp_path / "queries.tsv").write_text('q1\tnewsletter AND "privacy\nq2\tthe\n')
    options = ["--queries", tmp_path / "queries.tsv", "--templates", "hide", "--limit", 99]
    lines = [
        line.split() for line in run("search", folder, *options, "--format=trec").out.splitlines()
    ]
    assert [(line[0], line[1], line[3]) for line in lines] == [
        ("q1", "Q0", str(rank)) for rank in range(1, 13)
    ]
    scores = [float(line[4]) for line in lines]
    assert scores == sorted(scores, reverse=True)


def test_similar(run, folder, corpus, fill):
    values = " ".join(map(str, range(1000, 1040)))  # rarer than any word, and no use
    fill(open_index(folder), [f"{corpus.bodies[4]} {values}"], start=300)
    assert found(run, "similar", folder, "d300")[0]["id"] == "d4"
    assert "no document 'd999'" in run("similar", folder, "d999").err


def test_refit(run, folder):
    assert "300 documents" in run("refit", folder, "--protect", "copyright").out
    assert not found(run, "search", folder, "copyright")[0]["template_only"]


def test_a_documents_text_stays_text(run, tmp_path):
    row = {"id": "a\x1b[2J b", "text": "[bold]otters[/bold] \x1b[31m <i>swim</i>"}
    run("index", write(tmp_path / "docs.jsonl", row), tmp_path / "ix")
    out = run("search", tmp_path / "ix", "otters").out
    assert "\x1b" not in out
    assert "otters[/bold] \\u001b[31m <i>swim" in out
    assert "cannot hold" in run("search", tmp_path / "ix", "otters", "--format", "trec").err


def test_mistakes_get_one_line(run, folder, create, fill, tmp_path):
    fill(create(tmp_path / "bare", text=fields.TEXT(phrase=False)), ["otters swim"])
    cut = create(tmp_path / "cut").storage.folder
    (tmp_path / "cut" / "_MAIN_0.toc").write_bytes((folder / "_MAIN_1.toc").read_bytes()[:99])
    for arguments, cause in [
        (["search", tmp_path / "absent", "word"], "no such folder"),
        (["refit", tmp_path], "not a Whoosh index"),
        (["refit", cut], "cannot open"),
        (["search", folder], "either a QUERY or --queries"),
        (["search", folder, "word", "--text-field", "txet"], "did you mean 'text'"),
        (["search", tmp_path / "bare", '"otters swim"'], "no positions"),
        (["similar", tmp_path / "bare", "d0"], "neither the text nor"),
        (["refit", tmp_path / "bare"], "too few documents"),
    ]:
        outcome = run(*arguments)
        assert outcome.code != 0
        assert cause in outcome.err.splitlines()[-1]
    assert index.exists_in(str(folder))
