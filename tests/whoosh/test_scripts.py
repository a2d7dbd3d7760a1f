"""An index that was built from English text takes documents in any script later."""

import pickle
import shutil

import pytest
from whoosh import index, qparser, writing

from docfreq_index import Settings
from docfreq_index.sources import Document
from docfreq_index.whoosh import build_index, open_index

LATER = {"हिन्दी": "भारत में हिन्दी बोली जाती है", "銀行": "東京の銀行で猫を見た"}


@pytest.fixture(scope="module")
def english(corpus, tmp_path_factory):
    documents = map(Document, corpus.ids[:60], corpus.texts[:60], strict=True)
    return build_index(documents, tmp_path_factory.mktemp("english")).storage.folder


@pytest.fixture
def ix(english, tmp_path):
    return open_index(shutil.copytree(english, tmp_path / "index"))


def add(ix, way, rows):
    if way == "bulk":
        ix.add_documents(rows)
        return
    ways = {"writer": ix.writer, "workers": lambda: ix.writer(procs=2)}
    with ways.get(way, lambda: writing.BufferedWriter(ix, period=None))() as writer:
        for row in rows:
            writer.add_document(**row)


def is_stock(ix):
    return b"docfreq_index" not in pickle.dumps(index.open_dir(ix.storage.folder).schema)


@pytest.mark.parametrize("way", ["bulk", "writer", "workers", "buffered"])
def test_the_schema_is_stock_until_a_document_needs_more(ix, way):
    parser = qparser.QueryParser("text", ix.schema)
    add(ix, way, [{"id": "plain", "text": "otters swim"}])
    ix.optimize()
    assert is_stock(ix)
    add(ix, way, [{"id": word, "text": text} for word, text in LATER.items()])
    assert not is_stock(ix)
    with ix.searcher() as ours, index.open_dir(ix.storage.folder).searcher() as unattached:
        for word, text in LATER.items():
            for hits in ours.search(parser.parse(f'"{text}"')), unattached.find("text", word):
                assert [(hit["id"], hit["text"]) for hit in hits] == [(word, text)]
        assert [hit.id for hit in ours.find("text", '"otters swim"')] == ["plain"]
        assert ours.find("text", "sitemap")[0].template_only


def test_stock_whoosh_may_write_in_between(ix):
    add(index.open_dir(ix.storage.folder), "writer", [{"id": "plain", "text": "otters"}])
    add(ix, "writer", [{"id": "title", "title": LATER["銀行"]}])
    with ix.searcher() as searcher:
        assert [hit.id for hit in searcher.search(searcher.parse("銀行"))] == ["title"]


def test_the_standard_analyzer_stays_where_it_was_asked_for(tmp_path):
    ix = build_index([Document("a", "otters")], tmp_path / "ix", Settings(analyzer="standard"))
    add(ix, "writer", [{"id": "b", "text": LATER["銀行"]}])
    assert is_stock(ix)
