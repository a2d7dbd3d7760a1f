"""The tests of single terms that the default method starts from, for use on any matrix."""

from docfreq_index.term_tests.verdicts import judge_terms

__all__ = ["judge_terms"]
