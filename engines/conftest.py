import pytest

from engines import pages, recipes, servers
from tests.corpora import write_jsonl


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """It holds `docs.jsonl`, and `moved.jsonl` with the templates in their own field."""
    folder = tmp_path_factory.mktemp("site")
    write_jsonl(folder / "docs.jsonl", pages.RECORDS)
    recipes.follow("engines.md", "Demoting templates in other engines", folder)
    return folder


@pytest.fixture(scope="module")
def opensearch():
    with servers.opensearch() as server:
        yield server


@pytest.fixture
def meilisearch():
    with servers.meilisearch() as server:
        yield server


@pytest.fixture(scope="module")
def postgresql():
    with servers.postgresql() as server:
        yield server
