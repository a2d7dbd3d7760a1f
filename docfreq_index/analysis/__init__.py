"""Analysing a corpus, and the result that users see and save."""

from docfreq_index.analysis.analysis import Analysis
from docfreq_index.analysis.explanation import Explanation
from docfreq_index.analysis.fitting import analyze
from docfreq_index.analysis.listing import Suspect, Template

__all__ = ["Analysis", "Explanation", "Suspect", "Template", "analyze"]
