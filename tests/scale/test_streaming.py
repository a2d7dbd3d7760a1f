import io
import json
import sys

import numpy as np
import pytest
from docfreq_index.detect.sampling import Shortlist, sample_rows
from docfreq_index.detect.streaming import analyze_stream
from hypothesis import given
from hypothesis import strategies as st

from docfreq_index import Analysis, Counts, Document, Settings, analyze, parallel, read_documents
from docfreq_index.detect import Matcher, fitting
from docfreq_index.loading import load_analysis, save_stripped
from docfreq_index.text import as_analyzer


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
            for method in ("katz-paper", "df-cutoff", "residual-idf", "shingles")
        ),
    ],
    ids=str,
)
def test_a_stream_gives_what_memory_gives(large, changes, assert_same, monkeypatch):
    settings = Settings().replace(**changes)
    streamed = load_analysis(large, settings)
    monkeypatch.setattr(fitting, "BATCH_TOKENS", 10**9)
    assert_same(streamed, in_memory(large, settings))


@given(st.integers(0, 10**6), st.integers(2, 60), st.integers(2, 400), st.integers(1, 90))
def test_the_sample_is_the_same_for_any_batches(seed, sample, sample_tokens, step):
    rng = np.random.default_rng(seed)
    counts = Counts(rng.poisson(rng.random(), (200, 5)), "abcde")
    settings = Settings(sample=sample, sample_tokens=sample_tokens)
    expected, tokens = [], 0
    for row in sorted(range(200), key=lambda row: counts.content_hashes[row]):
        wanted = len(expected) < sample and (tokens < sample_tokens or len(expected) < 20)
        if counts.lengths[row] and wanted:
            expected.append(str(row))
            tokens += counts.lengths[row]

    batches = (counts.take(slice(at, at + step)).compact() for at in range(0, 200, step))
    shortlist = Shortlist.gather(((each, each.content_hashes) for each in batches), settings)
    assert shortlist.counts.take(sample_rows(shortlist.counts, settings)).ids == expected
    assert shortlist.population == np.count_nonzero(counts.lengths)
    assert len(shortlist.counts) <= 2 * max(sample, 20) + step or shortlist.whole


@pytest.mark.parametrize(("sample", "readings"), [(50_000, 1), (150, 2)])
def test_only_a_large_corpus_is_read_twice(large, sample, readings):
    calls = []
    analyze_stream(lambda: calls.append(1) or read_documents(large), Settings(sample=sample))
    assert len(calls) == readings


def test_min_documents_follows_the_real_sample(large, tmp_path):
    settings = Settings(sample_tokens=12_000, min_documents=5)
    size = len(sample_rows(Counts.from_documents(read_documents(large)), settings))
    load_analysis(large, settings).save(tmp_path / "saved")
    assert size < 150
    assert Analysis.load(tmp_path / "saved").min_documents == round(5 * 920 / size)


@pytest.mark.parametrize("command", ["analyze", "suspects", "stoplist", "strip"])
def test_standard_input_gives_what_the_file_gives(run, large, command, monkeypatch):
    stream = io.BufferedReader(io.BytesIO(large.read_bytes()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    piped = run(command, "-", "--sample", 150)
    assert "a sample of 150 of 920" in piped.err
    assert piped.out == run(command, large, "--sample", 150).out != ""


@pytest.mark.parametrize("analyzer", ["standard", "cjk"])
def test_strip_cuts_what_the_analysis_cuts(run, large, analyzer):
    analysis = in_memory(large, Settings(sample=150, analyzer=analyzer))
    outcome = run("strip", large, "--sample", 150, "--analyzer", analyzer)
    expected = [analysis.strip(document.text) for document in read_documents(large)]
    assert [json.loads(line)["text"] for line in outcome.out.splitlines()] == expected
    assert "under 31 documents" in outcome.err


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
    assert analyze_stream(lambda: japanese[:30] + english, settings).templates
    with pytest.raises(ValueError, match="mostly Chinese, Japanese or Korean"):
        analyze_stream(lambda: english[:100] + japanese, settings)


@pytest.mark.parametrize("analyzer", ["standard", "cjk", str.split])
def test_few_batches_are_in_flight(analyzer, monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    numbers = iter(range(100))
    results = parallel.spread(str, numbers, as_analyzer(analyzer))
    assert [next(results) for _ in range(10)] == list("0123456789")
    assert next(numbers) <= 14
