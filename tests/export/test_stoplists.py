import json
from typing import get_args

import pytest
import yaml
from sklearn.feature_extraction.text import CountVectorizer
from whoosh.analysis import STOP_WORDS, StemmingAnalyzer

from docfreq_index import Counts, analyze
from docfreq_index.cli.stoplist import Format
from docfreq_index.errors import InputError, SettingsError
from docfreq_index.export import export_stoplist
from docfreq_index.export.hosts import HOSTS
from tests.corpora import FOOTER, HEADER, NOTICE, prose, write_jsonl

TEMPLATE_WORDS = set(f"{HEADER} {FOOTER} {NOTICE}".split())
SAFE = TEMPLATE_WORDS - {"privacy", "newsletter"}  # 2% of the documents use each of these


@pytest.fixture(scope="module")
def analysis(corpus):
    return analyze(Counts.from_texts(corpus.texts))


def test_the_command_prints_safe_words_and_names_the_held_back(run, corpus_file):
    outcome = run("stoplist", corpus_file)
    assert set(outcome.out.splitlines()) == SAFE
    assert "privacy (6)" in outcome.err
    assert "privacy" not in run("stoplist", corpus_file, "--min-share", 0.99).err


@pytest.mark.parametrize("format", get_args(Format))
def test_every_format_holds_the_words(analysis, format):
    text = export_stoplist(analysis, format)
    if format.startswith("weights"):
        weights = (json.loads if "json" in format else yaml.safe_load)(text)["weights"]
        real = dict.fromkeys(TEMPLATE_WORDS, round(6 / 156, 4))
        assert weights == real | dict.fromkeys(SAFE, 0)
    else:
        words = json.loads(text) if format in ("meilisearch", "sklearn") else text.splitlines()
        assert {word.lower() for word in words} == SAFE
        assert len(words) == len(SAFE) * (3 if format == "meilisearch" else 1)


def test_an_unknown_format(analysis):
    with pytest.raises(SettingsError, match="did you mean 'postgresql'"):
        export_stoplist(analysis, "postgres")


@pytest.mark.filterwarnings("error")
def test_scikit_learn_takes_its_list_with_the_usual_stop_words(analysis):
    words = json.loads(export_stoplist(analysis, "sklearn", with_stop_words=True))
    assert set(words) == SAFE | STOP_WORDS - {"a"}
    vectorizer = CountVectorizer(stop_words=words).fit([f"the {FOOTER}"])
    assert set(vectorizer.vocabulary_) == {"privacy", "newsletter"}


def test_stems_are_exported_as_written_and_judged_apart(corpus):
    texts = [f"reserving {text}" if n % 20 == 1 else text for n, text in enumerate(corpus.texts)]
    analysis = analyze(Counts.from_texts(texts, analyzer="stemming"))
    assert "reserv" not in analysis.stoplist()
    words = export_stoplist(analysis, "whoosh", texts).split()
    assert set(words) == SAFE
    left = StemmingAnalyzer(stoplist=words)("reserved reserving")
    assert [token.text for token in left] == ["reserv"]
    assert "corpor" in export_stoplist(analysis, "terms").split()
    with pytest.raises(InputError, match="stems"):
        export_stoplist(analysis, "solr")


def test_a_saved_analysis_of_stems_asks_for_the_documents(run, corpus, corpus_file, tmp_path):
    analyze(Counts.from_texts(corpus.texts, analyzer="stemming")).save(tmp_path / "saved")
    assert "--using" in run("stoplist", tmp_path / "saved").err
    assert set(run("stoplist", corpus_file, "--using", tmp_path / "saved").out.split()) == SAFE


def test_words_that_do_not_suit_the_host_are_reported(corpus, caplog):
    texts = [text.replace("acme", "#acme").replace("login", "log-in") for text in corpus.texts]
    words = export_stoplist(
        analyze(Counts.from_texts(texts, analyzer="whitespace")), "solr", texts
    ).split()
    assert "#acme" not in words
    assert "log-in" in words
    assert "cannot hold them: #acme" in caplog.text
    assert "for words: log-in" in caplog.text


@pytest.mark.parametrize(
    ("host", "whole", "split"),
    [
        ("elasticsearch", "acme.com 3.11 a_b ページ 次", "v1.x 目次"),
        ("postgresql", "café acme.com x2 2024 sign-up a@acme.com", "a_b don't covid-19"),
        ("meilisearch", "x2", "acme.com a_b"),
        ("sklearn", "a_b", "acme.com 猫"),
    ],
)
def test_what_each_host_splits(host, whole, split):
    assert list(filter(HOSTS[host].splits, f"{whole} {split}".split())) == split.split()


AWKWARD = "Copyright GitHub don't Acme's ΟΔΟΣ livedoorニュース or हिन्दी sign-up info@acme.com now"


def with_awkward_footer(real=""):
    """Every tenth body also has the `real` text."""
    return [
        f"{body} {real * (number % 10 == 0)} {other}\n{AWKWARD}"
        for number, (body, other) in enumerate(zip(prose(100), prose(100, 1), strict=True))
    ]


@pytest.mark.parametrize(
    ("format", "listed", "unlisted"),
    [
        ("opensearch", "don't acme's οδοσ livedoor ニュース हिन्दी acme.com", "don acme sign-up or"),
        ("postgresql", "don acme οδοσ sign-up sign info@acme.com", "don't info acme's"),
        ("meilisearch", "Copyright copyright GitHub ΟΔΟΣ livedoor com", "don't sign-up"),
    ],
)
def test_the_words_are_those_that_the_host_finds(run, tmp_path, format, listed, unlisted):
    source = write_jsonl(tmp_path / "a.jsonl", ({"text": text} for text in with_awkward_footer()))
    out = run("stoplist", source, "--format", format).out
    words = set(json.loads(out) if format == "meilisearch" else out.split())
    assert words >= set(listed.split())
    assert not words & set(unlisted.split())


def test_a_safe_term_is_held_back_where_the_host_finds_it_in_real_words(caplog):
    texts = with_awkward_footer(real="github_actions")
    analysis = analyze(Counts.from_texts(texts))
    assert "github" in export_stoplist(analysis, "opensearch", texts).split()
    assert "github" not in export_stoplist(analysis, "meilisearch", texts).lower()
    assert "github (10)" in caplog.text


def test_a_protected_term_keeps_the_hosts_word_for_it():
    texts = with_awkward_footer()
    analysis = analyze(Counts.from_texts(texts), protect=["acme"])
    assert {"don't", "acme's"} & set(export_stoplist(analysis, "solr", texts).split()) == {"don't"}


def test_a_saved_analysis_alone_gives_its_terms_and_says_so(run, analysis, tmp_path):
    analysis.save(tmp_path / "saved")
    outcome = run("stoplist", tmp_path / "saved", "--format", "meilisearch", "--with-stop-words")
    assert {"copyright", "Copyright", "COPYRIGHT", "The"} <= set(json.loads(outcome.out))
    assert "Without the documents" in outcome.err


@pytest.mark.parametrize("texts", [[], "one text"])
def test_texts_that_cannot_be_the_documents(analysis, texts):
    with pytest.raises(InputError, match="texts"):
        export_stoplist(analysis, "solr", texts)
