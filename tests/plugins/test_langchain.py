import asyncio

import pytest
from langchain_core.documents import BaseDocumentTransformer, Document

from docfreq_index import CorpusTooSmallError, InputError, Settings
from docfreq_langchain import TemplateStripper
from tests import corpora


def documents_of(corpus):
    return [
        Document(text, id=id, metadata={"source": f"{id}.html"})
        for id, text in zip(corpus.ids, corpus.texts, strict=True)
    ]


def words(documents):
    return [document.page_content.split() for document in documents]


@pytest.fixture(scope="module")
def stripper(corpus):
    return TemplateStripper.fit(iter(documents_of(corpus)))


def test_new_documents_lose_their_templates_and_nothing_else(stripper):
    new = corpora.site(60, seed=1)
    documents = documents_of(new)
    stripped = stripper.transform_documents(iter(documents))
    assert words(stripped) == [body.split() for body in new.bodies]
    assert [(d.id, d.metadata) for d in stripped] == [(d.id, d.metadata) for d in documents]
    stripped[0].metadata["chunk"] = 1
    assert documents == documents_of(new)


def test_it_is_a_transformer_that_can_be_awaited(stripper, corpus):
    documents = documents_of(corpus)[:5]
    assert isinstance(stripper, BaseDocumentTransformer)
    awaited = asyncio.run(stripper.atransform_documents(documents))
    assert words(awaited) == [body.split() for body in corpus.bodies[:5]]
    assert stripper.transform_documents([]) == []


def test_it_loads_what_the_command_saved(run, corpus, corpus_file, tmp_path):
    run("analyze", corpus_file, "-o", tmp_path / "saved")
    stripped = TemplateStripper.load(tmp_path / "saved").transform_documents(documents_of(corpus))
    assert words(stripped) == [body.split() for body in corpus.bodies]


def test_settings_reach_the_fit(corpus):
    documents = documents_of(corpus)
    stripper = TemplateStripper.fit(documents, Settings(analyzer="stemming"), protect=["sitemap"])
    assert stripper.analysis.analyzer.stems
    assert "sitemap" in stripper.transform_documents(documents[:1])[0].page_content


def test_what_it_cannot_use(stripper, corpus):
    with pytest.raises(CorpusTooSmallError):
        TemplateStripper.fit(documents_of(corpus)[:3])
    with pytest.raises(InputError, match="document 0 is str, not a LangChain Document"):
        stripper.transform_documents(corpus.texts)
