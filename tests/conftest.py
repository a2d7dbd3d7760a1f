import logging
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from docfreq_index import cli
from tests import corpora

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch):
    """Run `docfreq` with some arguments, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["docfreq", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    yield run
    logging.getLogger("docfreq_index").handlers.clear()


@pytest.fixture(scope="session")
def corpus():
    return corpora.site()


@pytest.fixture
def corpus_file(corpus, tmp_path):
    path = tmp_path / "docs.jsonl"
    rows = ({"id": id, "text": text} for id, text in zip(corpus.ids, corpus.texts, strict=True))
    return corpora.write_jsonl(path, rows)
