import numpy as np
import pytest

from docfreq_index import Counts
from docfreq_index.models import polya_corpus
from docfreq_index.models.polya_corpus import fit_corpus


@pytest.fixture(scope="module")
def texts():
    """Two topics by turns. Four documents of the first have two rare words as well."""
    rng = np.random.default_rng(0)
    texts = [" ".join(f"{'ab'[n % 2]}{w}" for w in rng.choice(40, 20)) for n in range(3000)]
    return [text + " rare scarce" * (n % 750 == 0) for n, text in enumerate(texts)]


@pytest.fixture(autouse=True)
def _small_sample(monkeypatch):
    monkeypatch.setattr(polya_corpus, "_SAMPLE", 300)
    monkeypatch.setattr(polya_corpus, "_VOCABULARY", 80)


def test_a_sample_predicts_for_the_whole_corpus_even_for_a_rare_term(texts):
    counts = Counts.from_texts(texts)
    model, columns = fit_corpus(counts, ["rare", "a1", "rare"], 2)
    assert len(model.labels_) <= 304
    assert (columns["rare"], columns["a1"], "scarce" in columns) == (0, 1, False)
    for terms in ["rare"], ["a1"], ["b2"], ["a1", "a2"]:
        assert model.df(*map(columns.get, terms)) == pytest.approx(counts.df(*terms), rel=0.25)
    assert model.df(0, columns["a1"]) > 5 * model.df(0, columns["b1"])


def test_the_sample_does_not_depend_on_the_order_of_documents(texts):
    (one, _), (other, _) = (
        fit_corpus(Counts.from_texts(t), ["rare"]) for t in (texts, texts[::-1])
    )
    assert np.array_equal(one.alpha_, other.alpha_)


def test_copies_get_their_share_of_the_sample(texts):
    counts = Counts.from_texts([*texts, *["the same notice"] * 1000])
    model, _ = fit_corpus(counts, n_components=3)
    assert model.documents_[:, model.lengths_ == 2].sum() == pytest.approx(1000, rel=0.02)
