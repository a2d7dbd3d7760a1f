"""Text to terms."""

from docfreq_index.text import unicode  # noqa: F401  # registers its analyzer
from docfreq_index.text.analyzer import Analyzer, AnalyzerLike
from docfreq_index.text.lookup import as_analyzer, restore_analyzer
from docfreq_index.text.tokens import Tokens

__all__ = ["Analyzer", "AnalyzerLike", "Tokens", "as_analyzer", "restore_analyzer"]
