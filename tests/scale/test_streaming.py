import io
import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docfreq_index import Analysis, Counts, Document, Settings, analyze, parallel, read_documents
from docfreq_index.detect import Matcher, corpus
from docfreq_index.detect.passages import counting
from docfreq_index.loading import load_analysis, save_stripped
from docfreq_index.text import as_analyzer
from tests.corpora import FOOTER, prose, site


def in_memory(path, settings):
    counts = Counts.from_documents(read_documents(path), analyzer=settings.analyzer)
    return analyze(counts, settings)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"sample": 150},
        {"sample_tokens": 12_000},
        {"sample": 150, "analyzer": "whitespace"},
        *(
            {"sample": 150, "method": method}
            for method in ("katz-paper", "df-cutoff", "residual-idf", "shingles", "lines")
        ),
    ],
    ids=str,
)
def test_a_stream_gives_what_memory_gives(large, changes, assert_same, monkeypatch):
    settings = Settings().replace(**changes)
    streamed = load_analysis(large, settings)
    monkeypatch.setattr(corpus, "BATCH_TOKENS", 10**9)
    assert_same(streamed, in_memory(large, settings))


@given(st.integers(0, 10**6), st.integers(2, 60), st.integers(2, 400), st.integers(1, 90))
def test_the_sample_is_of_distinct_documents_and_the_same_for_any_batches(
    seed, sample, sample_tokens, step
):
    rng = np.random.default_rng(seed)
    counts = Counts(rng.poisson(rng.random(), (200, 5)), "abcde")
    expected, tokens, seen = [], 0, set()
    for row in sorted(range(200), key=lambda row: counts.content_hashes[row]):
        wanted = len(expected) < sample and (tokens < sample_tokens or len(expected) < 20)
        content = tuple(counts.matrix[[row]].toarray()[0])
        if counts.lengths[row] and wanted and content not in seen:
            expected.append(row)
            tokens += counts.lengths[row]
            seen.add(content)

    parts = (counts.take(slice(at, at + step)).compact() for at in range(0, 200, step))
    with corpus.Corpus(map(corpus.CountedBatch.of, parts)) as batches:
        rows = batches.sample(Settings(sample=sample, sample_tokens=sample_tokens))
    assert rows.tolist() == expected


def test_a_corpus_is_read_once_however_small_the_sample(large, assert_same):
    once = iter(list(read_documents(large)))
    assert_same(analyze(once, sample=150), load_analysis(large, Settings(sample=150)))


def test_a_footer_is_found_though_the_sample_hardly_has_it():
    bodies = prose(3000)
    texts = [f"{body}\n{FOOTER}" if n % 120 == 0 else body for n, body in enumerate(bodies)]
    analysis = analyze(texts, sample=50)
    assert (analysis.strip_all(texts), analysis.min_documents) == (bodies, 10)


def test_the_floor_rises_when_there_are_too_many_passages(large, monkeypatch):
    monkeypatch.setattr(counting, "MOST_PASSAGES", 200)
    analysis = load_analysis(large)
    assert len(analysis.matcher.rules.passages.table) <= 200
    assert analysis.min_documents > 10
    assert "newsletter" in analysis.templates[0].terms


def test_min_documents_of_a_baseline_follows_its_sample(large, tmp_path):
    settings = Settings(method="shingles", sample=150, min_documents=5)
    load_analysis(large, settings).save(tmp_path / "saved")
    assert Analysis.load(tmp_path / "saved").min_documents == round(5 * 920 / 150)


@pytest.mark.parametrize("command", ["analyze", "suspects", "stoplist", "strip"])
def test_standard_input_gives_what_the_file_gives(run, large, command, monkeypatch):
    stream = io.BufferedReader(io.BytesIO(large.read_bytes()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    piped = run(command, "-", "--sample", 150)
    assert piped.out == run(command, large, "--sample", 150).out != ""


@pytest.mark.parametrize("analyzer", ["standard", "cjk"])
def test_strip_cuts_what_the_analysis_cuts(run, large, analyzer):
    analysis = in_memory(large, Settings(sample=150, analyzer=analyzer))
    outcome = run("strip", large, "--sample", 150, "--analyzer", analyzer)
    expected = [analysis.strip(document.text) for document in read_documents(large)]
    assert [json.loads(line)["text"] for line in outcome.out.splitlines()] == expected
    assert "under 10 documents" in outcome.err


def test_strip_does_not_match_twice(run, large, monkeypatch):
    monkeypatch.setattr(Matcher, "find", lambda *_: pytest.fail("matched before stripping"))
    assert run("strip", large).code == 0


def test_stripping_from_python(run, large, tmp_path):
    save_stripped(large, tmp_path / "clean.jsonl", load_analysis(large))
    assert (tmp_path / "clean.jsonl").read_text() == run("strip", large).out


@pytest.mark.parametrize("command", ["suspects", "strip"])
def test_a_distant_duplicate_id_is_refused(run, large, tmp_path, command):
    (tmp_path / "a.jsonl").write_text(large.read_text() + '{"id": "d0", "text": "again"}\n')
    outcome = run(command, tmp_path / "a.jsonl", "--sample", 150)
    assert (outcome.code, outcome.out) == (1, "")
    assert "line 923: duplicate id 'd0'" in outcome.err


def test_cjk_is_judged_over_the_corpus_and_not_by_its_start(large):
    settings, english = Settings(sample=150, analyzer="standard"), list(read_documents(large))
    japanese = [Document(f"j{n}", f"東京の銀行で猫を見た{n}。" * 90) for n in range(1000)]
    assert analyze(japanese[:30] + english, settings).templates
    with pytest.raises(ValueError, match="mostly Chinese, Japanese or Korean"):
        analyze(english[:100] + japanese, settings)


@pytest.mark.parametrize("analyzer", ["standard", "cjk", str.split])
def test_few_batches_are_in_flight(analyzer, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    numbers = iter(range(100))
    results = parallel.spread(str, numbers, as_analyzer(analyzer))
    assert [next(results) for _ in range(10)] == list("0123456789")
    assert next(numbers) <= 14


def test_many_texts_are_stripped_in_batches_as_each_is_alone(monkeypatch):
    texts = site(120).texts
    analysis = analyze(texts)
    monkeypatch.setattr("docfreq_index.detect.matching.matcher._BATCH_CHARACTERS", 5_000)
    assert analysis.strip_all(texts) == list(map(analysis.strip, texts)) != texts
