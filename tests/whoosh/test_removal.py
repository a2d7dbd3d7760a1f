"""Leaving templates out of the postings, and plain stoplists."""

import shutil

import pytest
from whoosh import analysis as analyzers
from whoosh import fields, index, writing

from docfreq_index import Settings
from docfreq_index.errors import InputError
from docfreq_index.sources import Document
from docfreq_index.whoosh import attach, build_index, open_index, stop_filter
from tests.corpora import NOTICE, prose


@pytest.fixture
def removing(create, fill, corpus, analysis, tmp_path):
    text = fields.TEXT(stored=True, chars=True, vector=True)
    return fill(attach(create(tmp_path, text=text), remove=analysis), corpus.texts[:60])


def test_postings_and_lengths_are_those_of_the_clean_text(removing, corpus, create, fill, tmp_path):
    clean = fill(create(tmp_path / "clean"), corpus.bodies[:60])
    with removing.searcher("keep") as ours, clean.searcher() as theirs:
        assert list(ours.lexicon("text")) == list(theirs.lexicon("text"))
        for text in ("newsletter", corpus.bodies[2][:4], f'"{corpus.bodies[2][:14]}"'):
            found = list(ours.find("text", text).items())
            assert found == list(theirs.find("text", text).items()) != []
        assert "copyright" not in dict(ours.vector_as("frequency", 0, "text"))
        assert ">newsletter</b>" in ours.find("text", "newsletter", terms=True)[0].highlights(
            "text"
        )
    assert [document.text for document in removing.documents()] == corpus.texts[:60]


def test_later_writers_remove_them_too(removing, corpus, fill, tmp_path, caplog):
    ix = open_index(tmp_path)
    fill(ix, corpus.texts[60:64], start=60, procs=2)
    with writing.BufferedWriter(ix, period=None) as writer:
        writer.update_document(id="d0", text=corpus.texts[64])
    ix.optimize()
    assert "copyright" not in ix.counts().terms
    assert ix.doc_count() == 64
    assert [message[:22] for message in caplog.messages] == ["Writing in one process"]


def test_what_another_writer_leaves_in_is_demoted(removing, corpus, fill, tmp_path):
    fill(index.open_dir(str(tmp_path)), corpus.texts[60:61], start=60)
    assert removing.searcher("hide").find("text", "copyright").hidden == 1


def test_keep_a_refit_and_an_empty_result_say_what_is_gone(removing, caplog):
    assert "held: copyright" in removing.searcher().find("text", "copyright").note
    assert not caplog.text
    removing.searcher("keep")
    removing.analyze()
    assert ["were left out of 'text'" in message for message in caplog.messages] == [True, True]


def test_a_refit_does_not_change_what_is_removed(removing, corpus, fill):
    removing.analyze()
    assert "copyright" not in fill(removing, corpus.texts[60:61], start=60).counts().terms


def test_a_build_weighs_what_is_left_as_a_later_match_does(corpus, tmp_path):
    notice = f"Note:\n{NOTICE}."
    documents = [
        Document(id, text.replace(NOTICE, notice))
        for id, text in zip(corpus.ids, corpus.texts, strict=True)
    ]
    quoted = " ".join(corpus.bodies[1].split()[:30])
    documents += [Document(f"q{n}", f"{body}\n{quoted}") for n, body in enumerate(prose(12, 3))]
    settings = Settings(disable=("message confidential",))
    ix = build_index(documents, tmp_path / "built", settings, remove_templates=True)
    skipped = shutil.ignore_patterns("*.marks-*")
    later = open_index(shutil.copytree(tmp_path / "built", tmp_path / "later", ignore=skipped))

    def ranking(ix):
        with ix.searcher() as searcher:
            return dict(searcher.search(searcher.any_of(f"note {quoted}"), limit=None).items())

    assert ranking(ix) == pytest.approx(ranking(later))


def test_only_a_suitable_analysis_is_taken(create, analysis, tmp_path):
    ix = create(tmp_path, text=fields.TEXT(analyzers.StemmingAnalyzer()))
    with pytest.raises(InputError, match="another analyzer"):
        attach(ix, remove=analysis)
    with pytest.raises(InputError, match="takes an Analysis"):
        attach(ix, remove=True)
    assert not list(tmp_path.glob("*docfreq*"))


def test_the_stop_filter_is_stock_and_drops_only_the_stoplist(create, fill, analysis, tmp_path):
    stop = stop_filter(analysis)
    assert type(stop) is analyzers.StopFilter
    analyzer = analyzers.SimpleAnalyzer() | stop
    assert [token.text for token in analyzer("猫 c Copyright the law")] == ["猫", "c", "the", "law"]
    ix = fill(create(tmp_path, text=fields.TEXT(analyzer)), ["new copyright law"])
    assert len(ix.searcher().find("text", '"new copyright law"')) == 1
