import math
from collections import Counter
from functools import partial

import numpy as np
import pytest
import scipy.sparse as sp

from docfreq_index import Counts, analyze
from docfreq_index.analysis.weights import Weights
from docfreq_index.ranking import Intent, Kind, Ranker, demoted


def by_hand(bags, query):
    mean = sum(bag.total() for bag in bags) / len(bags)
    scores = Counter()
    for term in set(query):
        idf = math.log(len(bags) / (sum(term in bag for bag in bags) + 1)) + 1
        for row, bag in enumerate(bags):
            if tf := bag[term]:
                scores[row] += idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * bag.total() / mean))
    return dict(scores)


@pytest.fixture(scope="module")
def counts(corpus):
    return Counts.from_texts(corpus.texts)


@pytest.fixture(scope="module")
def template(corpus, counts):
    cut = sp.lil_array(counts.matrix.shape, dtype=np.int32)
    for row, (text, body) in enumerate(zip(corpus.texts, corpus.bodies, strict=True)):
        for term, count in (Counter(text.split()) - Counter(body.split())).items():
            cut[row, counts.columns[term]] = count
    return cut.tocsr()


def test_with_no_template_it_is_bm25(corpus, counts):
    query = [*corpus.bodies[0].split()[:6], "privacy", "unknown"]
    rows, scores, real = Ranker(counts, query).hits(query, Intent())
    expected = by_hand([Counter(text.split()) for text in corpus.texts], query)
    assert dict(zip(rows, scores, strict=True)) == pytest.approx(expected)
    assert real.all()


def test_under_a_hard_cut_real_hits_score_as_in_the_clean_corpus_and_the_rest_remain(
    corpus, counts, template
):
    query = [corpus.bodies[0].split()[0], "privacy", "newsletter"]
    clean = by_hand([Counter(body.split()) for body in corpus.bodies], query)
    ranker = Ranker(counts, query, lambda _: Weights.cut(template))
    rows, scores, real = ranker.hits(query, Intent())
    assert dict(zip(rows[real], scores[real], strict=True)) == pytest.approx(clean, 1e-4)
    assert list(rows) == list(Ranker(counts, query).hits(query, Intent())[0])
    assert scores.min() > 0


@pytest.mark.parametrize(
    ("kind", "tf", "lengths", "df"),
    [
        (Kind.LONG, [0.25, 0.5, 1], [1.25, 1.5, 1], [3, 3, 3]),
        # The discounts are 0.75 and 1.5: usually 2.25 / 1.75, and 0.75 for each document.
        (Kind.SHORT, [0.25, 2 - 2.25 / 1.75, 1], [2, 2.25, 1.75], [3, 1, 1]),
        (Kind.WORDING, [1, 2, 1], [2, 2.25, 1.75], [3, 3, 3]),
    ],
)
def test_graded_scores_by_hand(kind, tf, lengths, df):
    counts = Counts.from_texts(["menu one", "menu menu two", "menu"])
    template = sp.csr_array([[1, 0, 0], [2, 0, 0], [0, 0, 0]])
    ranker = Ranker(counts, ["menu"], lambda _: Weights(template, 0.75 * template, graded=True))
    _, scores, real = ranker.hits(["menu"], Intent(kind))
    tf, norm = np.array(tf), 1.2 * (0.25 + 0.75 * np.array(lengths) / np.mean(lengths))
    idf = (np.log(3 / np.add(df, 1)) + 1) * ([2, 2, 1] if kind is Kind.WORDING else 1)
    assert scores == pytest.approx(idf * tf * 2.2 / (tf + norm))
    assert real.tolist() == [kind is Kind.WORDING] * 2 + [True]


def test_a_heading_that_repeats_a_menu_entry_counts_as_much_as_a_mention():
    counts = Counts.from_texts(["cast cast pad pad", "cast cast pad pad", *["cast pad"] * 20])
    template = sp.csr_array([[2, 0], [1, 0], *[[1, 0]] * 20])
    ranker = Ranker(counts, ["cast"], lambda _: Weights(template, 0.999 * template, graded=True))
    heading, mention, menu, *_ = ranker.hits(["cast"], Intent())[1]
    assert heading == pytest.approx(mention, 0.25)
    assert heading > 100 * menu


def test_batches_change_no_score(corpus, counts, monkeypatch):
    query = [*corpus.bodies[0].split()[:4], "privacy", "newsletter"]
    weigh = partial(Weights.of, analyze(counts).matcher)
    whole = Ranker(counts, query, weigh).hits(query, Intent())
    monkeypatch.setattr("docfreq_index.counts.counts._BATCH_TOKENS", 1000)
    assert np.allclose(Ranker(counts, query, weigh).hits(query, Intent()), whole)


def test_a_query_of_unknown_terms_finds_nothing(counts):
    assert len(Ranker(counts, ["unknown"]).hits(["unknown"], Intent())[0]) == 0


@pytest.mark.parametrize("scores", [[3.0, 1.0, 9.0, 2.0], [3.0, -1.0, 9.0, 2.0], [1.0] * 4])
def test_demoted_hits_fall_below_the_real_ones_and_keep_their_order(scores):
    result = demoted(np.array(scores), np.array([True, True, False, False]))
    assert list(result[:2]) == scores[:2]
    assert min(result[:2]) > result[2] >= result[3]
