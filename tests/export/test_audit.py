from collections import Counter

import pytest

from docfreq_index import Counts, analyze
from docfreq_index.errors import InputError
from docfreq_index.export import check_stoplist
from docfreq_index.export.audit import read_stoplist
from docfreq_index.export.hosts import HOSTS


@pytest.fixture(scope="module", params=["standard", "stemming"])
def analysis(corpus, request):
    return analyze(Counts.from_texts(corpus.texts, analyzer=request.param))


@pytest.mark.parametrize("format", ["words", "solr", "postgresql"])
def test_the_figures_are_those_of_a_plain_count(analysis, corpus, format):
    def counts(texts, each):
        return Counter(word for text in texts for word in each(text.split()))

    cf, real_cf = counts(corpus.texts, list), counts(corpus.bodies, list)
    df, real_df = counts(corpus.texts, set), counts(corpus.bodies, set)
    words = ["sitemap", "privacy", "newsletter", *corpus.bodies[0].split()[:20]]
    for entry in check_stoplist(analysis, words, format, corpus.texts).entries:
        word = entry.word
        assert (entry.df, entry.real_df) == (df[word], real_df[word])
        assert entry.share == pytest.approx(1 - real_cf[word] / cf[word])
        assert entry.verdict == ("harmful" if real_df[word] else "safe")


@pytest.mark.parametrize("format", ["words", "solr"])
def test_words_that_are_not_counted_are_not_called_absent(analysis, corpus, format):
    expected = {
        "Sitemap": "safe",
        "unicorn": "absent",
        "The": "stop word",
        "all rights": "not one word",
        "site-map": "not one word",
    }
    audit = check_stoplist(analysis, expected, format, corpus.texts)
    assert {entry.word: entry.verdict for entry in audit.entries} == expected
    assert "sitemap" not in audit.lacking
    assert "careers" in audit.lacking


def test_a_lower_case_list_lacks_the_capitals_that_meilisearch_needs(analysis, corpus):
    lacking = check_stoplist(analysis, ["sitemap"], "meilisearch", corpus.texts).lacking
    assert {"sitemap", "Sitemap"} & set(lacking) == {"Sitemap"}


@pytest.mark.parametrize("format", HOSTS)
def test_our_own_list_passes(run, corpus_file, tmp_path, format):
    command = ("stoplist", corpus_file, "--format", format)
    (tmp_path / "list").write_text(run(*command).out)
    number = len(read_stoplist(tmp_path / "list"))
    lines = run(*command, "--check", tmp_path / "list").out.splitlines()
    assert lines[-2:] == [f"Safe: {number}.", "Safe to drop, and not listed: none"]


def test_the_command_puts_harm_first_and_needs_no_documents(run, corpus_file, tmp_path):
    run("analyze", corpus_file, "-o", tmp_path / "saved")
    (tmp_path / "list").write_text("sitemap\nunicorn\nprivacy\n\x1b[31m\n")
    out = run("stoplist", tmp_path / "saved", "--check", tmp_path / "list").out
    assert out.splitlines()[2].split() == ["privacy", "harmful", "156", "96.2%", "6"]
    assert "careers" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    "content",
    [
        b"one\ntwo\n",
        b"\xef\xbb\xbf# comment\r\n one | as in Snowball's lists\r\n\r\ntwo",
        b'[ "one",\n "two"]',
    ],
)
def test_reading_a_list(tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert read_stoplist(tmp_path / "list") == ["one", "two"]


@pytest.mark.parametrize("content", ['["one", 2]', '["one"', '{"stopWords": ["one"]}'])
def test_json_that_is_not_a_list_of_words(tmp_path, content):
    (tmp_path / "list").write_text(content)
    with pytest.raises(InputError, match="list: not a JSON array of words"):
        read_stoplist(tmp_path / "list")


def test_weights_cannot_be_checked(run, corpus_file):
    outcome = run("stoplist", corpus_file, "--format", "weights-json", "--check", corpus_file)
    assert (outcome.code, outcome.out) == (2, "")
