import pytest

from engines import pages
from engines.recipes import follow


@pytest.fixture
def search(meilisearch):
    def search(query):
        meilisearch.settle()
        answer = meilisearch.call("POST", "/indexes/pages/search", {"q": query, "limit": 500})
        return [hit["id"] for hit in answer["hits"]]

    return search


def test_real_uses_come_first(meilisearch, folder, search):
    follow("engines.md", "Meilisearch", folder, meilisearch)
    pages.assert_demoted(search)


def test_the_stoplist(meilisearch, folder, search):
    follow("stoplists.md", "Meilisearch", folder, meilisearch)
    # The footer alone, since prefixes and typos would match the other pages' own words.
    meilisearch.call("POST", "/indexes/pages/documents", [{"id": "footer", "text": pages.FOOTER}])
    assert list(filter(search, pages.FOOTER_WORDS)) == ["Privacy"]
