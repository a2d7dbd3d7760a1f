import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted

from docfreq_index.errors import InputError
from docfreq_index.models import PolyaMixture


@pytest.fixture(scope="module")
def texts():
    """Two topics by turns, with no word in common."""
    rng = np.random.default_rng(0)
    return [" ".join(f"{'ab'[n % 2]}{word}" for word in rng.choice(20, 15)) for n in range(60)]


def test_a_clone_has_the_parameters_and_no_fit(texts):
    matrix = CountVectorizer().fit_transform(texts)
    model = PolyaMixture(2, tol=0.01, random_state=3).fit(matrix, np.zeros(60))
    twin = clone(model)
    check_is_fitted(model)
    with pytest.raises(NotFittedError):
        check_is_fitted(twin)
    assert repr(twin) == repr(model)
    assert twin.fit(matrix).score(matrix, None) == model.score_samples(matrix).mean()
    with pytest.raises(InputError, match="did you mean 'n_components'"):
        twin.set_params(components=3)


def test_a_search_over_a_pipeline_finds_the_two_topics(texts):
    pipeline = make_pipeline(CountVectorizer(), PolyaMixture(random_state=0))
    grid = {"polyamixture__n_components": [1, 2]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(texts)
    assert search.best_params_ == {"polyamixture__n_components": 2}
    labels = search.best_estimator_.fit_predict(texts)
    assert {*labels[::2]} == {1 - label for label in labels[1::2]} != {0, 1}
