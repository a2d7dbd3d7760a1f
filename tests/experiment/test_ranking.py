"""The systems on the matrix, against real Whoosh indexes."""

import pytest
from whoosh import fields, index
from whoosh.util.numeric import byte_to_length, length_to_byte

from docfreq_index import Counts, analyze
from docfreq_index.experiment import Plan, run_experiment
from docfreq_index.sources import Document
from docfreq_index.whoosh import attach, build_index, stop_filter
from tests.corpora import FOOTER


@pytest.fixture(scope="module")
def documents(corpus):
    """Some have a title, and d4 and d6 have a footer's word in theirs."""
    titles = {n: body[-14:] for n, body in enumerate(corpus.bodies) if n % 3 == 0}
    titles |= {4: "careers", 6: "privacy careers"}
    return [Document(f"d{n}", text, titles.get(n, "")) for n, text in enumerate(corpus.texts)]


@pytest.fixture(scope="module")
def texts(corpus):
    pasted = f"{corpus.bodies[9][:14]} {FOOTER}"
    words = "careers", "privacy", f"{corpus.bodies[3][-24:]} sitemap", pasted, corpus.texts[12]
    return dict(enumerate(words))


@pytest.fixture(scope="module")
def ix(documents, tmp_path_factory):
    return build_index(documents, tmp_path_factory.mktemp("index"))


def rounded(length):
    return byte_to_length(length_to_byte(length))


def assert_ranks_alike(result, system, searcher, texts):
    for query, text in texts.items():
        hits = searcher.search(searcher.any_of(text), limit=None)
        theirs = {hit.docnum: hit.score for hit in hits}
        ours = result.runs[system].rankings[str(query)]
        assert dict(zip(ours.rows, ours.scores, strict=True)) == pytest.approx(theirs, rel=0.03)
        lowest = float("inf")
        for row in ours.rows:  # so two documents change places only where they nearly tie
            assert theirs[row] < lowest * 1.06
            lowest = min(lowest, theirs[row])


@pytest.mark.parametrize("mode", ["keep", "demote", "hide"])
def test_a_mode_ranks_as_the_searcher_does(documents, ix, texts, mode):
    result = run_experiment(Counts.from_documents(documents), texts, plan=Plan(["stoplist", mode]))
    with ix.searcher(mode) as searcher:
        assert_ranks_alike(result, mode, searcher, texts)


def test_with_lengths_that_whoosh_does_not_round_the_order_is_the_same(corpus, texts, tmp_path):
    exact = [t for t in corpus.texts if rounded(len(t.split())) == len(t.split())]
    documents = [Document(str(number), text) for number, text in enumerate(exact)]
    result = run_experiment(Counts.from_documents(documents), texts, plan=Plan(["keep", "hide"]))
    with build_index(documents, tmp_path).searcher("keep") as searcher:
        for query, text in texts.items():
            theirs = [hit.docnum for hit in searcher.search(searcher.any_of(text), limit=None)]
            assert result.runs["keep"].rankings[str(query)].rows.tolist() == theirs != []


def test_the_stoplist_ranks_as_an_index_with_that_stop_filter(documents, texts, tmp_path):
    counts = Counts.from_documents(documents)
    stopped = counts.analyzer.whoosh | stop_filter(analyze(counts))
    schema = fields.Schema(id=fields.ID(stored=True), title=fields.TEXT, text=fields.TEXT(stopped))
    stock = index.create_in(tmp_path, schema)
    with stock.writer() as writer:
        for document in documents:
            writer.add_document(id=document.id, title=document.title, text=document.text)
    result = run_experiment(counts, texts, plan=Plan(["keep", "stoplist"]))
    with attach(stock).searcher("keep") as searcher:
        assert_ranks_alike(result, "stoplist", searcher, texts)
        postings = sum(info.doc_frequency() for _, info in searcher.reader().iter_field("text"))
    assert result.rows[1]["postings removed"] == pytest.approx(1 - postings / counts.matrix.nnz)
    assert result.runs["stoplist"].rankings["0"].rows.tolist() == [4, 6]
