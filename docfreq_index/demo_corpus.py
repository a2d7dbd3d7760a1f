"""Real documents that need no download: the docstrings of the installed SciPy."""

import inspect
from importlib import import_module

from docfreq_index.sources import Document

_PACKAGES = (
    "cluster.hierarchy cluster.vq fft integrate interpolate io linalg ndimage optimize signal "
    "sparse sparse.linalg spatial special stats"
)


def scipy_docstrings() -> list[Document]:
    """A document for each public function and class, with its dotted name as the id."""
    documents = []
    for package in _PACKAGES.split():
        module = import_module(f"scipy.{package}")
        for name in sorted(set(module.__all__)):
            member = getattr(module, name)
            if callable(member) and member.__doc__:
                documents.append(Document(f"{package}.{name}", inspect.cleandoc(member.__doc__)))
    return documents
