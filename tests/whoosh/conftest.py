import shutil
import tempfile

import pytest
from whoosh import fields, index

from docfreq_index import Counts, analyze
from docfreq_index.whoosh import attach


@pytest.fixture(autouse=True)
def private_temporary_folder(tmp_path, monkeypatch):
    """Every RamStorage writer on a machine would otherwise share one folder."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.fixture(scope="session")
def create():
    """Make a stock index in a new folder, with these fields beside an id."""

    def create(folder, **schema):
        folder.mkdir(exist_ok=True)
        schema = {"id": fields.ID(stored=True, unique=True)} | (
            schema or {"text": fields.TEXT(stored=True)}
        )
        return index.create_in(str(folder), fields.Schema(**schema))

    return create


@pytest.fixture(scope="session")
def fill():
    """Commit texts, with the ids d0, d1 and so on from `start`."""

    def fill(ix, texts, start=0, **options):
        writer = ix.writer(**options)
        for number, text in enumerate(texts, start):
            writer.add_document(id=f"d{number}", text=text)
        writer.commit(merge=False)
        return ix

    return fill


@pytest.fixture(scope="session")
def analysis(corpus):
    return analyze(Counts.from_texts(corpus.texts, corpus.ids))


@pytest.fixture(scope="session")
def analysed_folder(corpus, create, fill, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysed")
    fill(attach(create(folder)), corpus.texts).analyze()
    return folder


@pytest.fixture
def folder(analysed_folder, tmp_path):
    """A private copy of the corpus's index, with its analysis."""
    return shutil.copytree(analysed_folder, tmp_path / "index")


@pytest.fixture
def ix(folder):
    return attach(index.open_dir(str(folder)))
