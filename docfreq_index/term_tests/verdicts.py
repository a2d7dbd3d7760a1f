"""The tests that judge each term by its own counts, with false discoveries held to a rate."""

from dataclasses import dataclass

import numpy as np

from docfreq_index.arrays import Bools, Floats, Ints, Sparse
from docfreq_index.models.histograms import Histograms
from docfreq_index.term_tests.once_each import once_each_test
from docfreq_index.term_tests.repeats import LAST_K, repeats_test

# A rarer term could never be flagged, and counting it as a test would only cost the others power.
_FEWEST_OCCURRENCES = 10


@dataclass(frozen=True)
class TermTests:
    """What the tests say of each column. One too rare to test has p and q of 1.

    Attributes:
        repeats_p, repeats_q: Its repeat probability falls as no natural word's does.
        once_p, once_q: It is in more documents than chance could spread it over.
        q: Either of these, corrected for the two tests and for the number of terms.
        flagged: `q` is within the false discovery rate.
        share: The part of its occurrences that the natural model cannot account for; 0 unless
            it is flagged.
    """

    repeats_p: Floats
    repeats_q: Floats
    once_p: Floats
    once_q: Floats
    q: Floats
    flagged: Bools
    share: Floats


def judge_terms(matrix: Sparse, lengths: Ints, rate: float = 0.01) -> TermTests:
    """Test each column of a matrix of counts, whose rows are documents of these lengths."""
    histograms = Histograms(matrix)
    tested = histograms.cf >= _FEWEST_OCCURRENCES
    df, cf = histograms.df[tested], histograms.cf[tested]
    repeats_p, misplaced = repeats_test(histograms.df_at_least(LAST_K)[tested], cf, lengths)
    once_p, stamped = once_each_test(df, cf, lengths)
    repeats_q, once_q = q_values(repeats_p), q_values(once_p)
    q = q_values(2 * np.minimum(repeats_p, once_p))
    # The stronger test always has a say, and the other only if it flags the term by itself.
    share = np.maximum(
        misplaced * ((repeats_q <= rate) | (repeats_p < once_p)),
        stamped * ((once_q <= rate) | (once_p <= repeats_p)),
    )

    def widened(values: Floats, untested: float = 1) -> Floats:
        result = np.full(len(tested), untested, float)
        result[tested] = values
        return result

    return TermTests(
        widened(repeats_p),
        widened(repeats_q),
        widened(once_p),
        widened(once_q),
        widened(q),
        tested & (widened(q) <= rate),
        widened(share * (q <= rate), untested=0),
    )


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's q: the least false discovery rate at which each p is flagged."""
    falling = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[falling] = np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))
    return q.clip(max=1)
