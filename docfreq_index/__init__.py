"""Find the template text in a corpus, and keep it out of search indexing and ranking."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docfreq_index.analysis import Analysis, Suspect, Template, analyze
    from docfreq_index.counts import Counts
    from docfreq_index.errors import CorpusTooSmallError, DocfreqError, InputError
    from docfreq_index.models import PolyaMixture
    from docfreq_index.settings import Settings
    from docfreq_index.sources import Document, read_documents

__all__ = [
    "Analysis",
    "CorpusTooSmallError",
    "Counts",
    "DocfreqError",
    "Document",
    "InputError",
    "PolyaMixture",
    "Settings",
    "Suspect",
    "Template",
    "analyze",
    "read_documents",
]

# Names load on first use, so that importing the package does not pay for scipy.
_HOMES = {
    "Analysis": "analysis",
    "CorpusTooSmallError": "errors",
    "Counts": "counts",
    "Document": "sources",
    "InputError": "errors",
    "DocfreqError": "errors",
    "PolyaMixture": "models",
    "Settings": "settings",
    "Suspect": "analysis",
    "Template": "analysis",
    "analyze": "analysis",
    "read_documents": "sources",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
