from collections import Counter
from importlib import metadata

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from docfreq_index import Counts, InputError, analyze
from docfreq_index.detect import Findings
from docfreq_index.errors import SettingsError
from tests.corpora import FOOTER, HEADER


@pytest.fixture(scope="module")
def counts(corpus):
    return Counts.from_texts(corpus.texts)


def flagged(counts, method, **settings):
    return {suspect.term for suspect in analyze(counts, method=method, **settings).suspects}


def test_the_df_cutoff_is_scikit_learns(counts, corpus):
    kept = CountVectorizer(max_df=0.3).fit(corpus.texts).vocabulary_
    assert flagged(counts, "df-cutoff", max_df=0.3) == set(counts.terms) - set(kept)


def test_residual_idf_flags_words_that_never_repeat(counts):
    assert flagged(counts, "residual-idf") == set(f"{HEADER} {FOOTER}".split())


def test_shingles_agree_with_brute_force(counts, corpus):
    texts = [text.split() for text in corpus.texts]
    runs = [[tuple(words[at : at + 4]) for at in range(len(words) - 3)] for words in texts]
    df = Counter(run for own in runs for run in set(own))
    analysis = analyze(counts, method="shingles", shingle_length=4)
    for words, own in zip(texts, runs, strict=True):
        cut = {at + step for at, run in enumerate(own) if df[run] >= 10 for step in range(4)}
        assert analysis.mask(words).tolist() == [at in cut for at in range(len(words))]
    with pytest.raises(InputError, match="needs word order"):
        analyze(Counts(counts.matrix, counts.terms), method="shingles")


def test_the_papers_rule_gives_its_count_at_each_step(counts, corpus):
    bags = [Counter(text.split()) for text in corpus.texts]
    eligible = [term for term in counts.terms if sum(bag[term] >= 5 for bag in bags) >= 10]
    analysis = analyze(counts, method="katz-paper")
    assert analysis.notes[1].startswith(f"{len(eligible)} stand five times or more")
    assert set() < set(analysis.stoplist()) <= set(eligible)
    chosen = analysis.stoplist()[0]
    assert flagged(counts, "katz-paper", terms=[chosen, "absent"]) == {chosen}


def find_long_words(counts, settings):
    return Findings.of_terms([term for term in counts.terms if len(term) > 12], "long")


def test_another_package_can_add_a_method(counts, monkeypatch):
    entry = metadata.EntryPoint(
        "long-words", f"{__name__}:find_long_words", "docfreq_index.methods"
    )
    monkeypatch.setattr(metadata, "entry_points", metadata.EntryPoints([entry]).select)
    assert flagged(counts, "long-words") == {"accessibility"}
    with pytest.raises(SettingsError, match="did you mean 'long-words'"):
        analyze(counts, method="longwords")
