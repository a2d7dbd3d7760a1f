"""The papers' tests of single terms."""

from docfreq_index.term_tests.evidence import TermEvidence
from docfreq_index.term_tests.topics import TopicModel
from docfreq_index.term_tests.verdicts import judge_terms

__all__ = ["TermEvidence", "TopicModel", "judge_terms"]
