import json

import pytest

from docfreq_index.export.hosts import HOSTS
from engines import pages
from engines.recipes import OPENSEARCH, follow, opensearch_request


@pytest.fixture
def search(opensearch):
    def search(query):
        answer = opensearch.call("POST", "/pages/_search?size=500", opensearch_request(query))
        return [hit["_id"] for hit in answer["hits"]["hits"]]

    yield search
    opensearch.call("DELETE", "/pages")


def test_real_uses_come_first(opensearch, folder, search):
    follow("engines.md", OPENSEARCH, folder, opensearch)
    pages.assert_demoted(search)


def test_the_stoplist(opensearch, folder, search):
    follow("stoplists.md", OPENSEARCH, folder, opensearch)
    lines = (line for page in pages.RECORDS for line in ({"index": {"_id": page["id"]}}, page))
    bulk = "".join(json.dumps(line) + "\n" for line in lines)
    opensearch.call("POST", "/pages/_bulk?refresh", bulk.encode())
    pages.assert_stopped(search)


def test_we_find_the_words_that_it_finds(opensearch):
    host, text = HOSTS["opensearch"], pages.AWKWARD
    answer = opensearch.call("POST", "/_analyze", {"analyzer": "standard", "text": text})
    ours = [host.fold(text[start:end]) for start, end in host.tokenizer(text)]
    assert ours == [token["token"] for token in answer["tokens"]]
