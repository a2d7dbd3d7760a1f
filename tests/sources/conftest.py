import logging

import pytest

from docfreq_index.settings import Settings
from docfreq_index.sources import read_documents
from tests.sources.files import fill


@pytest.fixture
def read(tmp_path, caplog):
    """The documents of a file with this content. Its notes go to `caplog`."""
    caplog.set_level(logging.INFO, "docfreq_index")

    def read(name, content, **settings):
        return list(read_documents(fill(tmp_path, {name: content}) / name, Settings(**settings)))

    return read
