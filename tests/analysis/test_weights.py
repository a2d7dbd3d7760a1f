"""Weights against their formula, on corpora in which each passage's copies are known."""

import math

import numpy as np
import pytest

from docfreq_index import Counts, analyze
from docfreq_index.analysis.titles import Affixes
from docfreq_index.analysis.weights import Weights
from docfreq_index.sources import Document
from tests.corpora import FOOTER, HEADER, prose


def rarity(copies, n):
    return (math.log((n + 1) / copies) / math.log(n + 1)) ** 3


def weights_in(text, analysis):
    counts = Counts.from_texts([text])
    return dict(zip(counts.terms, analysis.weighted(counts).toarray()[0], strict=True))


@pytest.fixture(scope="module")
def analysis(corpus):
    return analyze(corpus.texts)


def test_a_word_is_worth_less_the_more_documents_share_its_passage(corpus, analysis):
    footer, notice = (weights_in(corpus.texts[n], analysis) for n in (2, 5))
    assert footer["sitemap"] == pytest.approx(rarity(150, 300))
    assert footer["newsletter"] == pytest.approx(1 + rarity(150, 300))
    assert notice["confidential"] == pytest.approx(rarity(30, 300))
    own = corpus.bodies[5].split()
    assert [notice[word] for word in own] == list(map(own.count, own))


def test_an_unseen_document_is_weighed_with_no_fit(analysis):
    weights = weights_in(f"{HEADER}\notters hunt fish at night\n{FOOTER}", analysis)
    assert (weights["otters"], weights["sitemap"]) == (1, pytest.approx(rarity(150, 300)))


@pytest.mark.parametrize(("size", "weight"), [(2, 0.99), (6, 0.25), (8, rarity(100, 200))])
def test_a_short_passage_keeps_more_of_its_worth(size, weight):
    line = " ".join(FOOTER.split()[:size])
    texts = [f"{body}\n{line}" if n % 2 else body for n, body in enumerate(prose(200))]
    assert weights_in(texts[1], analyze(texts))["acme"] == pytest.approx(weight)


def test_batches_change_no_weight(corpus, analysis, monkeypatch):
    counts = Counts.from_texts(corpus.texts)
    whole = Weights.of(analysis.matcher, counts)
    monkeypatch.setattr("docfreq_index.counts.counts._BATCH_TOKENS", 1000)
    for ours, expected in zip(Weights.of(analysis.matcher, counts), whole, strict=True):
        assert np.sum(ours != expected) == 0


def test_a_corpus_that_shares_nothing_keeps_its_counts():
    counts = Counts.from_texts(prose(100))
    assert (analyze(counts).weighted(counts) != counts.matrix).nnz == 0


def test_copies_of_a_whole_document_keep_their_counts():
    texts = prose(100) + prose(1, seed=5) * 15
    counts = Counts.from_texts(texts)
    assert analyze(counts).weighted(counts)[[110]].sum() == pytest.approx(counts.lengths[110])


def test_the_settings_have_the_last_word(corpus, analysis):
    def weights(**changes):
        changed = analysis.with_settings(analysis.settings.replace(**changes))
        return weights_in(corpus.texts[0], changed)

    assert weights(protect=["sitemap"])["sitemap"] == 1 > weights(protect=["sitemap"])["acme"]
    assert weights(disable=[FOOTER])["acme"] == 1
    word = corpus.bodies[0].split()[3]
    assert weights(add=[word])[word] == 0


@pytest.mark.parametrize(("order", "method"), [(False, "templates"), (True, "shingles")])
def test_without_copies_template_text_is_cut_outright(corpus, order, method):
    counts = Counts.from_texts(corpus.texts, order=order)
    found = analyze(counts, method=method)
    assert (found.weighted(counts) != counts.matrix - found.matrix).nnz == 0 < found.matrix.nnz


def cut_from_titles(corpus, title_of):
    titles = [title_of(n, " ".join(body.split()[:3])) for n, body in enumerate(corpus.bodies)]
    counts = Counts.from_documents(map(Document, corpus.ids, corpus.texts, titles, strict=True))
    mask = Affixes.find(counts.titles, analyze(counts)).weigh(counts.titles).mask
    words = np.array(counts.titles.terms)[counts.titles.order[mask]]
    return dict(zip(*np.unique_counts(words), strict=True))


def test_an_affix_of_nearly_all_titles_is_template_but_no_title_is_emptied(corpus):
    cut = cut_from_titles(corpus, lambda n, own: f"Wiki: {own} — Acme docs" if n else "Acme docs")
    assert cut == {"wiki": 299, "acme": 299, "docs": 299}


def test_so_is_one_that_goes_with_a_template_of_the_text(corpus):
    assert cut_from_titles(corpus, lambda n, own: own if n % 2 else f"{own} | Acme") == {
        "acme": 150
    }


def test_a_brand_or_a_repeated_title_is_content(corpus):
    assert cut_from_titles(corpus, lambda n, own: f"Nikon {own}" if n % 3 == 0 else own) == {}
    assert cut_from_titles(corpus, lambda n, own: "daily status report") == {}
