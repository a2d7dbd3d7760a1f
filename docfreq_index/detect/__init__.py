"""Finding templates, and recognising them again."""

from docfreq_index.detect.findings import Findings, Flag
from docfreq_index.detect.matching.cutting import cut_out
from docfreq_index.detect.matching.matcher import Match, Matcher
from docfreq_index.detect.rules import Rules

__all__ = ["Findings", "Flag", "Match", "Matcher", "Rules", "cut_out"]
