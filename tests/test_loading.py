import pytest
from whoosh import fields, index

from docfreq_index import loading
from docfreq_index.errors import InputError, SettingsError
from docfreq_index.loading import Inputs, load_analysis, load_counts
from docfreq_index.settings import Settings
from docfreq_index.whoosh import open_index


@pytest.fixture
def saved(corpus_file, tmp_path):
    load_analysis([corpus_file], Settings(protect=("acme",))).save(tmp_path / "saved")
    return tmp_path / "saved"


@pytest.fixture
def folder(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    schema = fields.Schema(id=fields.ID(stored=True, unique=True), text=fields.TEXT(stored=True))
    with index.create_in(folder, schema).writer() as writer:
        for id, text in zip(corpus.ids[:60], corpus.texts, strict=False):
            writer.add_document(id=id, text=text)
    return folder


def test_a_saved_analysis_takes_new_words_on_top_of_its_own(saved, monkeypatch):
    monkeypatch.delattr(loading, "analyze")
    stoplist = set(load_analysis([saved], Settings(protect=("careers",))).stoplist())
    assert "sitemap" in stoplist
    assert not stoplist & {"acme", "careers"}


def test_what_a_saved_analysis_cannot_do(saved):
    with pytest.raises(SettingsError, match="made with analyzer"):
        load_analysis([saved], Settings(analyzer="stemming"))
    with pytest.raises(InputError, match="does not hold the documents"):
        load_counts([saved], Settings())


def test_an_index_gives_its_counts_and_stored_text(folder, corpus):
    assert load_counts([folder], Settings()).ids == corpus.ids[:60]
    assert [each.text for each in Inputs(folder, Settings()).documents()] == corpus.texts[:60]
    with pytest.raises(SettingsError, match="not indexed with the stemming analyzer"):
        load_counts([folder], Settings(analyzer="stemming"))


def test_an_index_is_fitted_only_when_its_own_analysis_will_not_serve(folder, corpus):
    def after_adding(rows, **changes):
        with ix.writer() as writer:
            for row in rows:
                writer.add_document(id=corpus.ids[row], text=corpus.texts[row])
        analysis = load_analysis([folder], Settings(**changes))
        assert analysis.settings.protect == ("acme",)
        return analysis.matcher.n_documents

    ix = open_index(folder)
    ix.analyze(protect="acme")
    assert after_adding([60]) == 60
    assert after_adding([], min_documents=7) == 61
    assert after_adding(range(61, 100)) == 100


def test_an_index_with_templates_removed_gives_the_analysis_that_removed_them(
    run, corpus_file, tmp_path
):
    run("index", corpus_file, tmp_path / "index", "--remove-templates")
    assert "sitemap" in load_analysis([tmp_path / "index"], Settings()).stoplist()
