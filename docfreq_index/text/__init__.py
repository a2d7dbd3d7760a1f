"""Text to terms."""

from docfreq_index.text.analyzer import Analyzer, AnalyzerLike, Tokens, as_analyzer

__all__ = ["Analyzer", "AnalyzerLike", "Tokens", "as_analyzer"]
