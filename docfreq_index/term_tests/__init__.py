"""The papers' tests of single terms."""

from docfreq_index.term_tests.evidence import TermEvidence
from docfreq_index.term_tests.topics import TopicModel

__all__ = ["TermEvidence", "TopicModel"]
