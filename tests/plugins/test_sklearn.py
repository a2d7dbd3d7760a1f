import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from docfreq_index import Settings
from docfreq_sklearn import TemplateFilter, WeightedVectorizer
from tests import corpora


@pytest.mark.filterwarnings("ignore:nothing will be filtered")
@parametrize_with_checks([TemplateFilter()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_unseen_documents_keep_exactly_their_real_counts(corpus):
    pipeline = make_pipeline(CountVectorizer(), TemplateFilter()).fit(corpus.texts)
    unseen = corpora.site(60, seed=1)
    assert (pipeline.transform(unseen.texts) != pipeline[0].transform(unseen.bodies)).nnz == 0
    assert list(pipeline.get_feature_names_out()) == list(pipeline[0].get_feature_names_out())


def test_the_vectorizer_discounts_shared_text_and_counts_the_rest(corpus):
    pipeline = clone(make_pipeline(WeightedVectorizer(), TfidfTransformer())).fit(corpus.texts)
    plain, unseen = CountVectorizer().fit(corpus.texts), corpora.site(60, seed=1)
    assert list(pipeline.get_feature_names_out()) == list(plain.get_feature_names_out())
    extra = (pipeline[0].transform(unseen.texts) - plain.transform(unseen.bodies)).toarray()
    template = (plain.transform(unseen.texts) - plain.transform(unseen.bodies)).toarray() > 0
    assert (extra[~template] == 0).all()
    assert 0 < extra[template].min() < extra[template].max() < 0.1
    with pytest.warns(UserWarning, match="too few documents"):
        assert WeightedVectorizer().fit_transform(["bb aa bb"]).toarray().tolist() == [[1, 2]]


def test_protected_words_need_the_columns_names(corpus):
    vectorizer = CountVectorizer()
    counts = vectorizer.fit_transform(corpus.texts).toarray()
    step = TemplateFilter(settings=Settings(protect=("acme",)))
    with pytest.raises(ValueError, match="`terms` must name"):
        step.fit(counts)
    left = step.set_params(terms=vectorizer.get_feature_names_out()).fit_transform(counts)
    columns = [vectorizer.vocabulary_[word] for word in ("acme", "sitemap")]
    assert left[:, columns].sum(axis=0).tolist() == [150, 0]


def test_weights_are_refused(corpus):
    with pytest.raises(ValueError, match="raw counts"):
        make_pipeline(CountVectorizer(), TfidfTransformer(), TemplateFilter()).fit(corpus.texts)


def test_too_few_documents_pass_through_with_a_warning():
    with pytest.warns(UserWarning, match="too few documents"):
        assert (TemplateFilter().fit_transform(np.eye(3)) == np.eye(3)).all()
