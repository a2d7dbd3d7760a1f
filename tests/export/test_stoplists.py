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
from tests.corpora import FOOTER, HEADER, NOTICE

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
        assert sorted(words) == sorted(SAFE)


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
        analyze(Counts.from_texts(texts, analyzer="whitespace")), "solr"
    ).split()
    assert "#acme" not in words
    assert "log-in" in words
    assert "cannot hold them: #acme" in caplog.text
    assert "for words: log-in" in caplog.text


@pytest.mark.parametrize(
    ("host", "whole", "split"),
    [
        ("elasticsearch", "acme.com 3.11 a_b ページ 次", "v1.x 目次"),
        ("postgresql", "café", "acme.com a_b x2 2024"),
        ("meilisearch", "x2", "acme.com a_b"),
        ("sklearn", "a_b", "acme.com 猫"),
    ],
)
def test_what_each_host_splits(host, whole, split):
    assert list(filter(HOSTS[host].splits, f"{whole} {split}".split())) == split.split()
