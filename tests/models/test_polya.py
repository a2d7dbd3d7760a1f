from fractions import Fraction
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats
from scipy.special import gammaln, logsumexp

from docfreq_index import Counts, PolyaMixture
from docfreq_index.errors import InputError, StoredFileError
from docfreq_index.models import ConvergenceWarning, cells
from tests import corpora

pytestmark = pytest.mark.filterwarnings("error")

ALPHA = np.array([[0.01, 1.5, 0.7, 3.0], [2.0, 0.1, 0.4, 0.9]])
LENGTHS = [0, 3, 7]
DOCUMENTS = np.array([[5.0, 10, 45], [0, 30, 10]])


def mixture(alpha=ALPHA, lengths=LENGTHS, documents=DOCUMENTS):
    model = PolyaMixture(len(alpha), random_state=0)
    model.alpha_, model.lengths_ = np.array(alpha), np.array(lengths)
    model.documents_ = np.array(documents, float)
    model.weights_ = model.documents_.sum(axis=1) / model.documents_.sum()
    return model


@pytest.fixture(scope="module")
def enumerated():
    """Every document that `mixture()` can make, and how many of each it expects."""
    rows = np.array([k for k in product(range(8), repeat=4) if sum(k) in LENGTHS])
    expected = np.zeros(len(rows))
    for alpha, documents in zip(ALPHA, DOCUMENTS, strict=True):
        expected[0] += documents[0]
        for length, n in zip(LENGTHS[1:], documents[1:], strict=True):
            fits = rows.sum(axis=1) == length
            expected[fits] += n * stats.dirichlet_multinomial.pmf(rows[fits], alpha, length)
    return rows, expected


@pytest.fixture(scope="module")
def text():
    return Counts.from_texts(corpora.prose(900)).matrix


@pytest.mark.parametrize("columns", [(0,), (2, 0), (0, 1, 3), (0, 1, 2, 3)])
def test_equations_1_to_3_equal_enumeration(enumerated, columns):
    (rows, expected), model = enumerated, mixture()
    chosen = rows[:, columns]
    every = chosen.all(axis=1)
    assert model.df(*columns) == pytest.approx(expected[every].sum())
    totals = [expected[every & (chosen.sum(axis=1) == k)].sum() for k in range(10)]
    assert model.df_total(range(10), *columns) == pytest.approx(totals)
    for k in product([0, 1, 4], repeat=len(columns)):
        found = model.df_exactly(dict(zip(columns, k, strict=True)))
        assert found == pytest.approx(expected[(chosen == k).all(axis=1)].sum())


def test_pairs_tables_and_subsets_agree_with_single_calls():
    model, k = mixture(), np.arange(8)
    assert model.pair_df([0, 1, 2], [3, 1, 0]) == pytest.approx(
        [model.df(0, 3), model.df(1), model.df(0, 2)]
    )
    assert model.df_exactly({0: k[:, None], 3: k})[1:, 1:].sum() == pytest.approx(model.df(0, 3))
    within = sum(model.df_within(i, np.repeat(LENGTHS, DOCUMENTS[i].astype(int))) for i in (0, 1))
    assert within == pytest.approx([model.df(column) for column in range(4)])


def test_the_papers_mean_length():
    expected = 100 * sum(
        weight * stats.betabinom.sf(0, 5, alpha[1], alpha.sum() - alpha[1])
        for weight, alpha in zip([0.6, 0.4], ALPHA, strict=True)
    )
    assert mixture().at_mean_length().df(1) == pytest.approx(expected)


@pytest.mark.parametrize(
    "chosen",
    [[1e-9], [1e-4, 1e-5], [1e-9, 1e-9], [20, 1e-7, 1e-6], [1e-5] * 5, [0.5, 3, *[1e-3] * 5]],
)
def test_rare_tuples_keep_their_digits(chosen):
    alpha, length = [*map(Fraction, chosen), Fraction(200)], 60

    def absent(subset):
        return prod(1 - sum(subset) / (sum(alpha) + j) for j in range(length))

    subsets = (s for size in range(len(alpha)) for s in combinations(alpha[:-1], size))
    exact = float(sum((-1) ** len(subset) * absent(subset) for subset in subsets))
    model = mixture([[*chosen, 200.0]], [length], [[1]])
    assert model.df(*range(len(chosen))) == pytest.approx(exact, rel=1e-6, abs=0)


def test_samples_follow_the_distribution(enumerated):
    rows, expected = enumerated
    matrix, labels = mixture().sample(100_000)
    place = 8 ** np.arange(4)
    observed = np.bincount(matrix @ place, minlength=8**4)[rows @ place]
    common = expected * 1000 > 5
    residuals = (observed - expected * 1000)[common] ** 2 / (expected * 1000)[common]
    assert observed.sum() == 100_000
    assert stats.chi2.sf(residuals.sum(), common.sum()) > 0.001
    assert labels.mean() == pytest.approx(0.4, abs=0.01)


def test_scores_equal_scipys():
    rows = np.array([[1, 0, 2, 0], [2, 9, 3, 1], [3, 0, 10**6, 0], [1, 4, 0, 0]])
    n, model = rows.sum(axis=1), mixture()
    coefficient = gammaln(n + 1) - gammaln(rows + 1).sum(axis=1)
    each = [stats.dirichlet_multinomial.logpmf(rows, alpha, n) - coefficient for alpha in ALPHA]
    joint = np.column_stack(each) + np.log([0.6, 0.4])
    scores = logsumexp(joint, axis=1)
    assert model.score_samples(rows) == pytest.approx(scores)
    assert model.predict_proba(rows) == pytest.approx(np.exp(joint - scores[:, None]), abs=1e-7)
    assert model.predict(rows).tolist() == joint.argmax(axis=1).tolist()
    assert model.perplexity(rows) == pytest.approx(np.exp(-scores.sum() / n.sum()))


@pytest.mark.parametrize("seed", range(3))
def test_known_parameters_are_recovered(seed):
    alpha = np.random.default_rng(seed).dirichlet(np.ones(40), 3) * [[8], [25], [60]]
    matrix, _ = mixture(alpha, [30, 80], [[3, 2], [1, 2], [1, 1]]).sample(6000)
    model = PolyaMixture(3, tol=1e-6, n_init=2, random_state=seed).fit(matrix)
    order = np.argsort(model.alpha_.sum(axis=1))
    assert model.converged_
    assert model.weights_[order] == pytest.approx([0.5, 0.3, 0.2], abs=0.02)
    assert (np.abs(model.alpha_[order] - alpha).sum(axis=1) < 0.08 * alpha.sum(axis=1)).all()


def test_smoothing_keeps_many_components_from_overfitting(text):
    one, right, many = (
        PolyaMixture(n, random_state=0).fit(text[:700]).perplexity(text[700:]) for n in (1, 12, 100)
    )
    assert right < 0.85 * one
    assert many < 0.95 * one  # with seven documents to a component


def test_the_fit_predicts_pair_df_better_than_independence(text):
    present = (text[:, np.argsort(-text.sum(axis=0))] > 0).astype(int)
    model = PolyaMixture(12, random_state=0).fit(text[:, np.argsort(-text.sum(axis=0))])
    a, b = np.triu_indices(100, 1)
    both = (present[:, :100].T @ present[:, :100]).toarray()
    error = np.abs(model.pair_df(a, b) - both[a, b]).mean()
    assert error < 0.6 * np.abs(both[a, a] * both[b, b] / 900 - both[a, b]).mean()


def test_the_likelihood_rises_and_an_early_stop_warns(text):
    scores = []
    for rounds in 1, 2, 4:
        with pytest.warns(ConvergenceWarning, match="max_iter"):
            model = PolyaMixture(12, max_iter=rounds, tol=0, random_state=0).fit(text)
        assert (model.converged_, model.n_iter_) == (False, rounds)
        scores.append(model.score_samples(text).sum())
    assert scores[0] < scores[1] < scores[2]


def test_threads_do_not_change_the_fit(text, monkeypatch):
    alone = PolyaMixture(12, random_state=3).fit(text)
    monkeypatch.setattr(cells, "_WORTH_THREADS", 0)
    monkeypatch.setenv("NUMBA_NUM_THREADS", "5")
    assert np.array_equal(PolyaMixture(12, random_state=3).fit(text).alpha_, alone.alpha_)


@pytest.mark.parametrize(
    "rows",
    [
        [[1]],
        [[2, 1, 0]],
        [[0, 0, 0], [1, 0, 0], [0, 0, 0]],
        [[1, 2, 3]] * 40,
        np.eye(30),
        [[600_000, 400_000, 0], *[[1, 0, 2], [0, 3, 1], [0, 0, 0]] * 10],
    ],
)
@pytest.mark.filterwarnings("ignore::docfreq_index.models.ConvergenceWarning")
def test_odd_corpora_give_a_proper_model(rows):
    matrix = sp.csr_array(np.array(rows))
    model = PolyaMixture(8, random_state=0).fit(matrix)
    assert np.isfinite(np.log(model.alpha_)).all()
    assert model.weights_.sum() == pytest.approx(1)
    assert (model.score_samples(matrix) < 1e-6).all()
    assert 0 < model.df(0) <= len(rows)
    assert 0 <= model.df(*range(min(matrix.shape[1], 8))) <= model.df(0)


def test_saving_and_loading(text, tmp_path):
    model, path = PolyaMixture(4, random_state=0).fit(text), tmp_path / "model.polya"
    model.save(path)
    loaded = PolyaMixture.load(path)
    assert (loaded.n_components, loaded.converged_) == (4, True)
    assert np.array_equal(loaded.score_samples(text), model.score_samples(text))
    assert loaded.df(1, 2) == model.df(1, 2)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(StoredFileError, match="damaged"):
        PolyaMixture.load(path)


def test_mistakes_are_named():
    with pytest.raises(AttributeError, match="until fit is called"):
        PolyaMixture().predict(np.ones((1, 4)))
    for mistake, cause in [
        (lambda: PolyaMixture().fit(np.zeros((3, 3))), "no tokens"),
        (lambda: PolyaMixture(0).fit(np.ones((3, 3))), "n_components"),
        (lambda: mixture().predict(np.ones((1, 3))), "3 terms, and the model 4"),
        (lambda: mixture().df("bank"), "by their columns"),
        (lambda: mixture().df(4), "from 0 to 3"),
    ]:
        with pytest.raises(InputError, match=cause):
            mistake()
