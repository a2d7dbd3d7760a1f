from collections import Counter

import numpy as np
import pytest

from docfreq_index import Counts
from docfreq_index.errors import InputError
from docfreq_index.models import polya_corpus
from docfreq_index.report import Plots


@pytest.fixture(scope="module")
def plots(corpus):
    return Plots(Counts.from_texts(corpus.texts))


@pytest.fixture(scope="module")
def bags(corpus):
    return [Counter(text.split()) for text in corpus.texts]


@pytest.fixture(scope="module")
def common(bags):
    return [term for term, _ in sum(bags, Counter()).most_common(2)]


def heights(figure):
    return {trace.name: list(trace.y) for trace in figure.data}


def test_a_repeat_curve_has_the_counted_chances_and_the_katz_level(plots, bags, common):
    k = np.array([bag[common[0]] for bag in bags])
    curves = heights(plots.repeat_curve(common[0].upper()))
    chances = [(k > seen).sum() / (k >= seen).sum() for seen in range(1, 8)]
    assert curves["Observed"] == pytest.approx(chances, rel=1e-3)
    assert curves["Katz"] == pytest.approx([1 - (k > 0).sum() / k.sum()] * 7, rel=1e-3)


def test_a_repeat_curve_ends_where_no_document_has_so_many(plots):
    assert heights(plots.repeat_curve("sitemap"))["Observed"] == [0, *[None] * 6]


def test_every_model_of_a_term_accounts_for_all_documents(plots, bags, common):
    curves = heights(plots.term_df(common[0]))
    seen = Counter(min(bag[common[0]], 8) for bag in bags)
    assert curves.pop("Observed") == [seen[k] for k in range(9)]
    assert list(curves) == ["Katz", "Poisson", "Negative binomial", "Beta-binomial"]
    assert [sum(curve) for curve in curves.values()] == pytest.approx([300] * 4, rel=1e-3)


def test_joint_counts_have_the_first_term_across(plots, bags, common):
    a, b = common[0], "sitemap"
    figure = plots.joint_counts(a, b)
    seen = Counter((bag[a], bag[b]) for bag in bags)
    table = [[str(seen[x, y] or "") for x in range(8)] for y in range(8)]
    assert list(map(list, figure.data[0].text)) == table
    assert figure.layout.xaxis.title.text == f"Occurrences of {a}"


def test_the_mixture_of_a_sample_predicts_for_the_whole_corpus(corpus, monkeypatch):
    monkeypatch.setattr(polya_corpus, "_SAMPLE", 100)
    figure = Plots(Counts.from_texts(corpus.texts)).joint_counts("home", "sender", modelled=True)
    assert np.expm1(figure.data[0].z).sum() == pytest.approx(300, rel=0.02)


def test_independence_is_the_product_of_two_poissons_for_terms_that_never_repeat(plots):
    curves = heights(plots.pair_df("careers", "sitemap"))
    assert curves["Observed"] == [150, *[0] * 10]
    assert sum(curves["Independence"]) == pytest.approx(300 * (1 - np.exp(-0.5)) ** 2, rel=1e-2)


def test_the_scatter_has_the_pairs_that_its_labels_name(plots, bags):
    independent, mixture, _ = plots.pair_scatter().data
    for label, x, y in zip(independent.text, independent.x, independent.y, strict=True):
        a, b = ({n for n, bag in enumerate(bags) if term in bag} for term in label.split(" + "))
        assert (x, y) == pytest.approx((len(a & b), len(a) * len(b) / 300), rel=1e-3)
    assert np.corrcoef(mixture.x, mixture.y)[0, 1] > 0.8


def test_a_term_too_rare_for_the_mixture_joins_it(corpus, monkeypatch):
    monkeypatch.setattr(polya_corpus, "_VOCABULARY", 5)
    plots = Plots(Counts.from_texts(corpus.texts))
    plots.pair_df("careers", "sitemap")
    assert sum(heights(plots.pair_df("sender", "notify"))["Polya mixture"]) > 5


@pytest.mark.parametrize(
    ("second", "cause"), [("sitemaps", "did you mean 'sitemap'"), ("Home", "two different terms")]
)
def test_a_bad_pair_is_refused(plots, second, cause):
    with pytest.raises(InputError, match=cause):
        plots.pair_df("home", second)
