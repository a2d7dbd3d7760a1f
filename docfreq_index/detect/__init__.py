"""Finding templates, and recognising them again."""

from docfreq_index.detect.analysis import Analysis
from docfreq_index.detect.explanation import Explanation
from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.fitting import analyze
from docfreq_index.detect.matching.cutting import cut_out
from docfreq_index.detect.matching.matcher import Match, Matcher
from docfreq_index.detect.results import Suspect, Template
from docfreq_index.detect.rules import Rules

__all__ = [
    "Analysis",
    "Explanation",
    "Findings",
    "Flag",
    "Match",
    "Matcher",
    "Rules",
    "Suspect",
    "Template",
    "analyze",
    "cut_out",
]
