"""All that the tests of single terms say of a corpus."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from docfreq_index.arrays import Floats, Ints, Sparse
from docfreq_index.counts import Counts
from docfreq_index.term_tests.topics import TopicModel
from docfreq_index.term_tests.verdicts import judge_terms


@dataclass(frozen=True)
class Verdict:
    """The tests that flag a term, its q-value, and the part of its occurrences that they blame."""

    tests: tuple[str, ...]
    q: float
    share: float


@dataclass(frozen=True)
class TermEvidence:
    """The flagged terms, and a mixture of the text that is not template."""

    verdicts: Mapping[str, Verdict]
    topics: TopicModel | None = None

    @classmethod
    def of(cls, counts: Counts, floor: int, rate: float) -> Self:
        """By the repeats and the once-each test, of the terms in `floor` documents or more."""
        columns = np.flatnonzero(counts.term_df >= floor)
        tests = judge_terms(counts.matrix[:, columns], counts.lengths, rate)
        fired = {
            "repeats": (tests.repeats_q <= rate) | (tests.repeats_p < tests.once_p),
            "once-each": (tests.once_q <= rate) | (tests.once_p <= tests.repeats_p),
        }
        verdicts = {
            counts.terms[columns[at]]: Verdict(
                tuple(name for name in fired if fired[name][at]),
                float(tests.q[at]),
                float(tests.share[at]),
            )
            for at in np.flatnonzero(tests.flagged)
        }
        return cls(verdicts)

    def with_topics(self, own: Sparse, terms: Collection[str], floor: int, rate: float) -> Self:
        """Also by the beyond-topic test, given the counts that are no template's."""
        topics = TopicModel.fit(own, list(terms), floor)
        verdicts = dict(self.verdicts)
        for term, q in topics.beyond(own, terms, rate).items() if topics else ():
            known = verdicts.get(term, Verdict((), q, 0))
            verdicts[term] = Verdict((*known.tests, "beyond-topic"), known.q, known.share)
        return type(self)(verdicts, topics)

    def shares(self, terms: Collection[str]) -> tuple[Floats, Floats]:
        """For each of these terms, the share that once-each blames, and that repeats does."""
        once_each, repeats = np.zeros((2, len(terms)))
        for at, verdict in enumerate(map(self.verdicts.get, terms)):
            if verdict:
                once_each[at] = verdict.share * ("once-each" in verdict.tests)
                repeats[at] = verdict.share * ("repeats" in verdict.tests)
        return once_each, repeats

    def topics_of(self, matrix: Sparse, terms: Collection[str]) -> Ints:
        """The topic of each row."""
        if self.topics is None:
            return np.zeros(matrix.shape[0], np.int64)
        return self.topics.labels(matrix, terms)
