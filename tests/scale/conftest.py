import numpy as np
import pytest

from docfreq_index.detect import corpus, spool
from docfreq_index.parallel import local
from docfreq_index.sources import batch
from tests import corpora


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """Make a small corpus take the way of a large one."""
    monkeypatch.setattr(spool, "IN_MEMORY", 1_000_000)
    monkeypatch.setattr(corpus, "BATCH_TOKENS", 5_000)
    monkeypatch.setattr(local, "_SECONDS_TO_START_PROCESSES", 0)
    monkeypatch.setattr(batch, "MAX_ROWS", 70)


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """A site with some titles, empty pages, and pages with the same words in another order."""
    texts = corpora.site(900).texts
    texts += ["", *(" ".join(reversed(text.split())) for text in texts[1:200:10]), ""]
    rows = (
        {"id": f"d{number}", "text": text, "title": text[-20:] if number % 200 < 30 else ""}
        for number, text in enumerate(texts)
    )
    path = tmp_path_factory.mktemp("large") / "docs.jsonl"
    return corpora.write_jsonl(path, rows)


@pytest.fixture
def assert_same():
    def assert_same(one, other):
        for name in ("ids", "terms", "templates", "suspects", "settings", "min_documents"):
            assert getattr(one, name) == getattr(other, name), name
        assert one.matcher.to_json() == other.matcher.to_json()
        assert np.array_equal(one.matrix.toarray(), other.matrix.toarray())

    return assert_same
