"""Find the template text in a corpus, and keep it out of search indexing and ranking."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docfreq_index.counts import Counts
    from docfreq_index.detect import Analysis, Suspect, Template, analyze
    from docfreq_index.errors import DocfreqError
    from docfreq_index.models import PolyaMixture
    from docfreq_index.settings import Settings

__all__ = [
    "Analysis",
    "Counts",
    "DocfreqError",
    "PolyaMixture",
    "Settings",
    "Suspect",
    "Template",
    "analyze",
]

# Names load on first use, so that importing the package does not pay for scipy.
_HOMES = {
    "Analysis": "detect",
    "Counts": "counts",
    "DocfreqError": "errors",
    "PolyaMixture": "models",
    "Settings": "settings",
    "Suspect": "detect",
    "Template": "detect",
    "analyze": "detect",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
